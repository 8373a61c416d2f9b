//! Which of the filesystem server's tools are offered, and behind which guards.

use tool_runtime::guard::{CallPattern, Limit, Prerequisite};
use tool_runtime::mcp::client::Client;
use tool_runtime::serde_json::Value;
use tool_runtime::{Context, DynamicTool};

/// The server's tools as they were reviewed.
const SNAPSHOT: &str = include_str!("../snapshot.json");

/// `edit_file` and `create_directory` are left out, since they would write without these guards.
const TOOLS: [&str; 6] = [
    "list_allowed_directories",
    "list_directory",
    "search_files",
    "read_text_file",
    "write_file",
    "move_file",
];

const MAX_WRITES: u64 = 5;

pub fn apply(client: Client) -> Client {
    client
        .with_snapshot(SNAPSHOT)
        .only(TOOLS)
        .with_change("read_text_file", |tool| tool.file_path("path"))
        .with_change("write_file", guard_writing)
        .with_change("move_file", guard_moving)
}

fn guard_writing(tool: DynamicTool) -> DynamicTool {
    // A move can put another file at a path that was read, even by moving a folder above it.
    let fresh_read = Prerequisite::new("read_text_file")
        .with_key("path", "path")
        .once()
        .reset_by(CallPattern::new("move_file"));
    tool.description("Replaces the whole text of an existing file. It cannot create a file.")
        .file_path("path")
        .requires(fresh_read)
        .limit(Limit::successes(MAX_WRITES))
}

fn guard_moving(tool: DynamicTool) -> DynamicTool {
    tool.approval().question(ask_about_moving)
}

fn ask_about_moving(arguments: &Value, _: &Context) -> String {
    let source = &arguments["source"];
    let destination = &arguments["destination"];
    format!("Move {source} to {destination}?")
}
