//! The research assistant's command line. `README.md` beside this crate lists its environment
//! variables.

use std::env;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use research::Library;
use tool_runtime::cli::App;
use url::Url;

const SYSTEM_PROMPT: &str = "You are a research assistant. State only what the documents say.";
const SAMPLE_DOCUMENTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/documents");

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let app = App::new(research::catalog()?, open_library)
        .with_system(SYSTEM_PROMPT)
        .with_first_tool(research::FIRST_TOOL);
    Ok(app.run())
}

fn open_library() -> Result<Library, Box<dyn Error>> {
    let root = match env::var_os("RESEARCH_ROOT") {
        Some(root) => PathBuf::from(root),
        None => PathBuf::from(SAMPLE_DOCUMENTS),
    };
    let mut sites = Vec::new();
    for site in env::var("RESEARCH_SITES").unwrap_or_default().split(',') {
        if !site.is_empty() {
            sites.push(Url::parse(site)?);
        }
    }
    Library::open(&root, &sites)
}
