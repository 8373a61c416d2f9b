//! Cleans the file paths that guards read, so that the body gets the path that was judged.

use super::path::{EACH, Path};
use crate::arguments::invalid_arguments;
use crate::error::ToolError;
use crate::json::Json;
use crate::messages::{Language, Setback};
use crate::schema::interpreter::Interpreter;
use crate::schema::path::ValuePath;
use crate::schema::{Problems, Schema};

/// Cleans each file path in the `arguments` of `tool` that lies at or below one of the places
/// `read`. It says whether any changed, and refuses one that is relative.
pub(crate) fn clean_file_paths<'p>(
    tool: &str,
    schema: &Schema,
    arguments: &mut Json<'_>,
    read: impl Iterator<Item = &'p Path>,
    language: Language,
) -> Result<bool, ToolError> {
    let mut seen = Vec::new();
    let mut has_changed = false;
    for path in read.filter(|path| !path.is_result()) {
        if seen.contains(&path) {
            continue;
        }
        seen.push(path);
        let mut steps = vec![path.parameter.as_deref()];
        steps.extend(
            path.steps
                .iter()
                .map(|step| (step != EACH).then_some(&**step)),
        );

        let budget = Interpreter::budget_for(arguments);
        let mut interpreter = Interpreter::new(schema, &budget);
        let root = interpreter.root(arguments);
        let mut problems = Problems::new(language);
        has_changed |=
            interpreter.clean_paths(&root, arguments, &steps, &ValuePath::ROOT, &mut problems);
        if !interpreter.finish() {
            let error = ToolError::setback("arguments_too_large", Setback::ArgumentsTooIntricate);
            return Err(error.retryable());
        }
        if !problems.listed.is_empty() {
            return Err(invalid_arguments(tool, problems));
        }
    }
    Ok(has_changed)
}
