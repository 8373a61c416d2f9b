//! Writes a tool's description: its docs, its errors, and a sentence for each guard.

use tool_syntax::docs::Docs;

use crate::guard::Guards;
use crate::messages::Description;

/// `errors` has each code of the tool's error type, with the lines of its doc comment.
pub(crate) fn description(mut docs: Docs, errors: &[(&str, &[&str])], guards: &Guards) -> String {
    let mut listed_errors = Vec::new();
    for &(code, doc) in errors {
        let summary = Docs::parse(doc).summary;
        listed_errors.push(
            Description::Error {
                code,
                summary: &summary,
            }
            .to_string(),
        );
    }
    append(&mut docs, Description::ErrorsHeading, &listed_errors);

    let sentences: Vec<String> = guards
        .kinds()
        .map(|guard| guard.sentence().to_string())
        .collect();
    append(&mut docs, Description::RulesHeading, &sentences);
    docs.render()
}

/// Adds a list to the section with this heading, which the doc comment may already have.
fn append(docs: &mut Docs, heading: Description<'_>, items: &[String]) {
    if items.is_empty() {
        return;
    }
    let heading = heading.to_string();
    let items = format!("- {}", items.join("\n- "));
    match docs
        .sections
        .iter_mut()
        .find(|(own, _)| own.eq_ignore_ascii_case(&heading))
    {
        Some((_, body)) => body.extend(["\n", &items]),
        None => docs.sections.push((heading, items)),
    }
}

/// A description without its section of rules. A catalog file holds only the finished text, so
/// lint cannot get the author's own words in any other way.
#[cfg(feature = "tooling")]
pub(crate) fn without_rules(description: &str) -> &str {
    let heading = format!("\n\n{}:\n", Description::RulesHeading);
    description
        .split_once(&heading)
        .map_or(description, |(own_words, _)| own_words)
}
