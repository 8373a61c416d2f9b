//! An outcome as MCP's result of a call.

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock, ProtocolVersion};
use serde_json::{Value, json};

use super::foreign;
use super::listing::receipt_key;
use crate::catalog::Tool;
use crate::dispatch::{ErrorForm, Outcome, Session};
use crate::error::ToolError;
use crate::messages::Language;
use crate::output::{Content, Output};
use crate::provider::mcp::is_wrapped;

pub(super) fn result(
    tool: &Tool,
    outcome: &Outcome,
    receipt: Option<&str>,
    revision: &str,
    has_layers: bool,
) -> CallToolResult {
    let output = match &outcome.result {
        Ok(output) => output,
        Err(error) if let Some(sent) = error.as_sent() => {
            return foreign::result(sent, revision, outcome.language);
        }
        Err(_) => return CallToolResult::error(vec![ContentBlock::text(outcome.to_text())]),
    };
    let Some(schema) = tool.output_schema() else {
        let mut result = unchecked(tool, output, revision, outcome.language);
        if let Some(receipt) = receipt {
            let key = receipt_key(tool.name());
            result
                .content
                .push(ContentBlock::text(format!("{key}: {receipt}")));
            if let Some(Value::Object(fields)) = &mut result.structured_content {
                fields.insert(key, receipt.into());
            }
        }
        return result;
    };
    let mut structured = if has_layers {
        // A layer may have changed the result since it was checked.
        match tool.conform(as_json(output)) {
            Ok(output) => output.to_json(),
            Err(error) => return refused(error, outcome.language, outcome.error_form),
        }
    } else {
        output.to_json()
    };
    if is_wrapped(schema) {
        structured = json!({"result": structured});
    }
    // Some clients show the model only the text, and others only the structure. This goes into both.
    if let (Some(receipt), Value::Object(fields)) = (receipt, &mut structured) {
        fields.insert(receipt_key(tool.name()), receipt.into());
    }
    CallToolResult::structured(structured)
}

/// The result of a tool that has no output schema of ours.
fn unchecked(tool: &Tool, output: &Output, revision: &str, language: Language) -> CallToolResult {
    if let Some(sent) = output.as_sent() {
        return foreign::result(sent, revision, language);
    }
    // A layer has replaced the result, and clients expect the structure that the tool lists.
    if foreign::lists_their_output(tool)
        && let Ok(structure @ Value::Object(_)) = serde_json::from_str(&output.to_text())
    {
        return CallToolResult::structured(structure);
    }
    let knows_audio = revision >= ProtocolVersion::V_2025_03_26.as_str();
    CallToolResult::success(blocks(output, knows_audio, language))
}

/// A layer that edits a result as text gives JSON back as text.
fn as_json(output: &Output) -> Result<Output, ToolError> {
    match serde_json::from_str::<Value>(&output.to_text()) {
        Ok(value) => Output::json(&value),
        Err(_) => Output::json(output),
    }
}

pub(super) fn refused(error: ToolError, language: Language, form: ErrorForm) -> CallToolResult {
    let outcome = Outcome::of(Err(error), language).in_form(form);
    CallToolResult::error(vec![ContentBlock::text(outcome.to_text())])
}

/// A refusal that MCP makes an error of the protocol. Its data is the error as JSON.
pub(super) fn invalid_params(error: &ToolError, session: &Session) -> ErrorData {
    let message = match session.dispatcher().settings.error_form {
        ErrorForm::Json => error.message().to_owned(),
        form => form.text(error, session.language()),
    };
    ErrorData::invalid_params(message, Some(json!(error)))
}

fn blocks(output: &Output, knows_audio: bool, language: Language) -> Vec<ContentBlock> {
    match output.content() {
        [] => vec![ContentBlock::text(output.to_text())],
        parts => parts
            .iter()
            .map(|part| block(part, knows_audio, language))
            .collect(),
    }
}

fn block(part: &Content, knows_audio: bool, language: Language) -> ContentBlock {
    let is_understood = knows_audio || !matches!(part, Content::Audio { .. });
    if is_understood && let Ok(block) = serde_json::from_value(part.to_json()) {
        return block;
    }
    ContentBlock::text(part.text_in(language))
}
