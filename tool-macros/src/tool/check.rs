//! The mistakes that show in a tool's own tokens, with one function for each kind.

use syn::ext::IdentExt;
use syn::{Expr, Ident, LitStr};
use tool_syntax::name;

use super::model::Tool;
use crate::errors::{Errors, suggest};
use crate::literal;

pub(super) fn check(tool: &Tool<'_>, errors: &Errors) {
    summary(tool, errors);
    names(tool, errors);
    effects(tool, errors);
    samples(tool, errors);
    limits(tool, errors);
    prerequisites(tool, errors);
    // A parameter that was refused would be missed here, and so reported twice.
    if tool.parameters.len() == tool.function.signature.inputs.len() {
        parameter_docs(tool, errors);
        guard_parameters(tool, errors);
    }
}

fn summary(tool: &Tool<'_>, errors: &Errors) {
    if tool.docs.lack_a_summary() {
        errors.at(
            &tool.function.signature.ident,
            "a tool needs a doc comment that starts by saying what it does; the model chooses by it",
        );
    }
}

fn parameter_docs(tool: &Tool<'_>, errors: &Errors) {
    let Some(docs) = tool.docs.parse() else {
        return;
    };
    let line_of = |name: &str| {
        let lists = |line: &&Expr| {
            let text = literal::string(line)
                .map(|text| text.value())
                .unwrap_or_default();
            text.lines()
                .filter_map(|line| tool_syntax::prose::list_item(line.trim()))
                .any(|item| item.trim_start_matches(['`', '*']).starts_with(name))
        };
        tool.docs
            .lines
            .iter()
            .rfind(lists)
            .or(tool.docs.lines.first())
    };
    let mut undocumented: Vec<(String, &Ident)> = Vec::new();
    for argument in &tool.arguments {
        let name = argument.ident.unraw().to_string();
        let listed = docs.arguments.iter().filter(|(listed, text)| {
            (*listed == name || *listed == argument.name.value()) && !text.is_empty()
        });
        match listed.count() + usize::from(!argument.docs.lack_a_summary()) {
            0 => undocumented.push((name, &argument.ident)),
            1 => {}
            _ => errors.at(
                &argument.ident,
                format!("`{name}` is documented twice; keep the doc on the parameter or one entry in `# Arguments`"),
            ),
        }
    }
    let known: Vec<String> = tool
        .parameters
        .iter()
        .map(|one| one.name())
        .chain(tool.arguments.iter().map(|one| one.name.value()))
        .collect();
    for (listed, _) in docs
        .arguments
        .iter()
        .filter(|(listed, _)| !known.contains(listed))
    {
        let hint = suggest(listed, undocumented.iter().map(|(name, _)| name.as_str()));
        errors.at(
            line_of(listed),
            format!("`# Arguments` lists `{listed}`, which is no parameter; {hint}"),
        );
        undocumented.retain(|(name, _)| name::nearest(listed, [name.as_str()]).is_none());
    }
    for (name, ident) in undocumented {
        errors.at(ident, format!("`{name}` needs a doc comment, on the parameter or in an `# Arguments` list; the model fills it in by that"));
    }
}

fn names(tool: &Tool<'_>, errors: &Errors) {
    let check = |name: &LitStr, mend: &str| {
        if !name::is_valid(&name.value()) {
            errors.at(
                name,
                format!(
                    "providers accept only names that match {}; set one with `{mend}`",
                    name::RULE
                ),
            );
        }
    };
    check(&tool.name, "#[tool(name = \"..\")]");
    for (index, argument) in tool.arguments.iter().enumerate() {
        check(&argument.name, "#[arg(rename = \"..\")]");
        if tool.arguments[..index]
            .iter()
            .any(|earlier| earlier.name.value() == argument.name.value())
        {
            errors.at(
                &argument.name,
                format!(
                    "two parameters are both called `{}` to the model; rename one",
                    argument.name.value()
                ),
            );
        }
    }
}

fn effects(tool: &Tool<'_>, errors: &Errors) {
    if let (Some(_), Some(destructive)) = (&tool.read_only, &tool.destructive) {
        errors.at(
            destructive,
            "a tool cannot be both `read_only` and `destructive`; remove one",
        );
    }
}

fn samples(tool: &Tool<'_>, errors: &Errors) {
    for argument in &tool.arguments {
        argument
            .samples()
            .for_each(|sample| argument.limits.check_sample(sample, errors));
    }
}

fn limits(tool: &Tool<'_>, errors: &Errors) {
    if let (Some((timeout, _)), None) = (&tool.timeout, tool.function.signature.asyncness) {
        errors.at(
            timeout,
            "a timeout cannot stop a sync body; make the function `async` or remove `timeout`",
        );
    }
    for limit in tool.max_calls.iter().chain(&tool.max_output) {
        if matches!(limit, Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(int), .. }) if int.base10_digits() == "0")
        {
            errors.at(
                limit,
                "a limit of 0 lets nothing through; raise it, or leave the tool out of the catalog",
            );
        }
    }
}

fn prerequisites(tool: &Tool<'_>, errors: &Errors) {
    for requires in &tool.requires {
        if requires.tool.is_ident(&tool.handle) {
            errors.at(
                &requires.tool,
                "a tool cannot require itself, or it could never run",
            );
        }
        for (index, (theirs, _)) in requires.keys.iter().enumerate() {
            if requires.keys[..index]
                .iter()
                .any(|(earlier, _)| earlier == theirs)
            {
                errors.at(
                    theirs,
                    format!("the key `{theirs}` is given twice; use a second `requires` for a second lookup"),
                );
            }
        }
        if let Some(code) = requires
            .error
            .as_ref()
            .filter(|code| !name::is_valid(&code.value()))
        {
            errors.at(code, "`error` is a short code such as \"order_not_checked\"; put the sentence in `message`");
        }
    }
}

fn guard_parameters(tool: &Tool<'_>, errors: &Errors) {
    let known: Vec<String> = tool
        .arguments
        .iter()
        .map(|argument| argument.ident.unraw().to_string())
        .collect();
    let keys = tool
        .requires
        .iter()
        .flat_map(|requires| &requires.keys)
        .map(|(_, mine)| mine);
    for ident in keys
        .chain(tool.rule_uses().flat_map(|rule| &rule.parameters))
        .filter(|ident| tool.argument(ident).is_none())
    {
        let name = ident.unraw().to_string();
        errors.at(
            ident,
            format!(
                "this tool has no parameter `{name}` that the model fills in; {}",
                suggest(&name, known.iter().map(String::as_str))
            ),
        );
    }
}
