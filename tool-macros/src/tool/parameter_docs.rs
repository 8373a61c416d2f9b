//! Checks that each argument is documented once, on the parameter or under `# Arguments`.

use syn::{Expr, Ident};
use tool_syntax::docs::Docs;
use tool_syntax::name::nearest;
use tool_syntax::name::suggest;
use tool_syntax::prose::list_item;

use super::argument::{self, Argument};
use super::model::Tool;
use crate::doc_lines::DocLines;
use crate::errors::Errors;
use crate::literal;

struct Undocumented<'a> {
    name: String,
    ident: &'a Ident,
}

pub(super) fn check(tool: &Tool<'_>, errors: &Errors) {
    let Some(mut docs) = tool.docs.parse() else {
        return;
    };
    let lacks_a_doc = |argument: &Argument| {
        argument.arg.flatten.is_none() && times_documented(argument, &docs) == 0
    };
    if tool.arguments.iter().any(lacks_a_doc) {
        docs.take_portuguese_arguments();
    }

    let mut undocumented = Vec::new();
    for argument in &tool.arguments {
        let name = argument.rust_name();
        let ident = &argument.ident;
        match times_documented(argument, &docs) {
            0 if argument.arg.flatten.is_some() => {}
            0 => undocumented.push(Undocumented { name, ident }),
            1 => {}
            _ => errors.at(
                ident,
                format!(
                    "`{name}` is documented twice; \
                     keep the doc on the parameter or one entry in `# Arguments`"
                ),
            ),
        }
    }

    for (listed, _) in &docs.arguments {
        if has_parameter(tool, listed) {
            continue;
        }
        let candidates = undocumented.iter().map(|argument| argument.name.as_str());
        let hint = suggest(listed, candidates);
        errors.at(
            line_that_lists(listed, &tool.docs),
            format!("`# Arguments` lists `{listed}`, which is no parameter; {hint}"),
        );
        // A misspelt entry is one mistake, so the argument that it meant is not reported too.
        undocumented.retain(|argument| nearest(listed, [argument.name.as_str()]).is_none());
    }

    for Undocumented { name, ident } in undocumented {
        let is_lent =
            argument::find(&tool.arguments, ident).is_some_and(Argument::looks_like_state);
        let otherwise = if is_lent {
            ", unless you mark it `#[state]` or `#[context]`"
        } else {
            ""
        };
        errors.at(
            ident,
            format!(
                "`{name}` needs a doc comment, on the parameter or in an `# Arguments` list; \
                 the model needs that comment to fill it in{otherwise}"
            ),
        );
    }
}

fn times_documented(argument: &Argument, docs: &Docs) -> usize {
    let names = [argument.rust_name(), argument.wire_name.value()];
    let mut times = 0;
    if !argument.docs.lack_a_summary() {
        times += 1;
    }
    for (listed, text) in &docs.arguments {
        if names.contains(listed) && !text.is_empty() {
            times += 1;
        }
    }
    times
}

/// Whether `name` is a parameter's name, in Rust or to the model. A hidden one may be listed too.
fn has_parameter(tool: &Tool<'_>, name: &str) -> bool {
    let mut parameters = tool.parameters.iter();
    let mut arguments = tool.arguments.iter();
    parameters.any(|parameter| parameter.name() == name)
        || arguments.any(|argument| argument.wire_name.value() == name)
}

/// The line at which to show an error about the entry `name`, or else the first line.
fn line_that_lists<'a>(name: &str, docs: &'a DocLines) -> Option<&'a Expr> {
    // From the end, since a list in the summary may start an item with the same word.
    let found = docs.lines.iter().rfind(|line| lists(line, name));
    found.or(docs.lines.first())
}

fn lists(doc: &Expr, name: &str) -> bool {
    let Some(text) = literal::string(doc) else {
        return false;
    };
    // A block comment is one attribute with several lines.
    text.value()
        .lines()
        .filter_map(|line| list_item(line.trim()))
        .any(|item| item.trim_start_matches(['`', '*']).starts_with(name))
}
