//! The airline's command line. It reads its records from the folder in `AIRLINE_DATA`, if set.

use std::env;
use std::path::Path;
use std::process::ExitCode;

use airline::backend::{Copies, LoadError, Records};
use tool_runtime::CatalogError;
use tool_runtime::cli::App;

fn main() -> Result<ExitCode, CatalogError> {
    let app = App::new(airline::catalog()?, open).with_system(airline::SYSTEM_PROMPT);
    Ok(app.run())
}

fn open() -> Result<Copies, LoadError> {
    let records = match env::var_os("AIRLINE_DATA") {
        Some(folder) => Records::load(Path::new(&folder))?,
        None => Records::sample(),
    };
    Ok(Copies::new(records))
}
