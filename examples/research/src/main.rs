//! The research assistant's command line. `README.md` beside this crate lists its environment variables.

use std::env;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use research::Library;
use tool_runtime::cli::App;
use url::Url;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let open = || -> Result<Library, Box<dyn Error>> {
        let root = env::var_os("RESEARCH_ROOT").map_or_else(
            || concat!(env!("CARGO_MANIFEST_DIR"), "/documents").into(),
            PathBuf::from,
        );
        let sites = env::var("RESEARCH_SITES").unwrap_or_default();
        let sites: Vec<Url> = sites
            .split(',')
            .filter(|site| !site.is_empty())
            .map(str::parse)
            .collect::<Result<_, _>>()?;
        Library::open(&root, &sites)
    };
    let app = App::new(research::catalog()?, open)
        .with_system("You are a research assistant. State only what the documents say.");
    Ok(app.with_first_tool(research::FIRST_TOOL).run())
}
