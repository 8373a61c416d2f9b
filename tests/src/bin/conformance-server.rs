//! The tools that MCP's conformance suite calls, served like any application's.

use std::process::ExitCode;

use tool_runtime::{Content, Context, Progress, catalog, tool};

/// Returns text.
#[tool]
fn test_simple_text() -> &'static str {
    println!("A stray line, which must not reach a client on stdio.");
    "This is a simple text response for testing."
}

/// Returns the start of a PNG file.
#[tool]
fn test_image_content() -> Content {
    Content::image("image/png", *b"\x89PNG\r\n\x1a\n")
}

/// Returns the start of a WAV file.
#[tool]
fn test_audio_content() -> Content {
    Content::audio("audio/wav", *b"RIFF\x04\0\0\0WAVE")
}

/// Returns a document.
#[tool]
fn test_embedded_resource() -> Content {
    Content::resource("test://embedded-resource", "text/plain", "A document.")
}

/// Returns text, an image and a document.
#[tool]
fn test_multiple_content_types() -> Vec<Content> {
    vec![
        Content::text("Three parts."),
        test_image_content(),
        test_embedded_resource(),
    ]
}

/// Fails.
#[tool]
fn test_error_handling() -> Result<(), &'static str> {
    Err("This tool always fails.")
}

/// Reports progress.
#[tool]
async fn test_tool_with_progress(#[context] cx: &Context) {
    for done in [0, 50, 100] {
        cx.progress(Progress::new(done).of(100));
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
}

/// Asks for an approval.
#[tool(approval)]
fn test_streaming_elicitation() {}

/// Logs nothing.
#[tool]
fn test_logging_tool() {}

fn main() -> ExitCode {
    let catalog = catalog![
        test_simple_text,
        test_image_content,
        test_audio_content,
        test_embedded_resource,
        test_multiple_content_types,
        test_error_handling,
        test_tool_with_progress,
        test_streaming_elicitation,
        test_logging_tool,
    ];
    tool_runtime::cli::run(catalog.unwrap())
}
