//! Lints, compares, exports, prices, checks and evaluates a catalog file from any source.

fn main() -> std::process::ExitCode {
    tool_runtime::cli::run_for_files()
}
