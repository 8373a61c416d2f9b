//! A lossy view of a schema: what a provider cannot take moves into the description.

use serde_json::{Map, Value};

use super::facts::{AllowedKeywords, STRUCTURE};
use super::root;
use crate::messages::{Description, Language};
use crate::schema::constraint::Constraint;
use crate::schema::{Schema, subschemas};
use crate::util::budget::Budget;

pub(super) struct View {
    pub schema: Value,
    /// What the root lost, which belongs to the tool's own description.
    sentences: Vec<String>,
}

impl View {
    pub(super) fn whole(schema: &Schema, language: Language) -> Self {
        let mut schema = schema.to_json();
        let mut sentences = Vec::new();
        for (keyword, value) in root::flatten(&mut schema) {
            sentences.extend(sentence(keyword, &value, language));
        }
        Self { schema, sentences }
    }

    /// The whole schema, but for the patterns that Python cannot compile.
    pub(super) fn for_python(schema: &Schema, language: Language) -> Self {
        let mut view = Self::whole(schema, language);
        view.sentences
            .extend(move_foreign_patterns(&mut view.schema, language));
        view
    }

    pub(super) fn restricted(
        schema: &Schema,
        dialect: &AllowedKeywords,
        language: Language,
    ) -> Self {
        let Self {
            mut schema,
            mut sentences,
        } = Self::whole(schema, language);
        let lost_definitions = match schema["$defs"].as_object() {
            Some(definitions) if !dialect.keywords.contains(&"$ref") => definitions.clone(),
            _ => Map::new(),
        };
        sentences.extend(restrict(&mut schema, dialect, &lost_definitions, language));
        for (name, schema) in &lost_definitions {
            sentences.push(language.say(Description::Definition { name, schema }));
        }
        Self { schema, sentences }
    }

    /// The tool's description, with what the schema lost.
    pub(super) fn describe(&self, description: &str) -> String {
        append(description, &self.sentences)
    }
}

/// Gives the sentences for the keywords that `schema` itself lost.
fn restrict(
    schema: &mut Value,
    dialect: &AllowedKeywords,
    definitions: &Map<String, Value>,
    language: Language,
) -> Vec<String> {
    let Some(keywords) = schema.as_object_mut() else {
        return Vec::new();
    };
    let mut sentences = Vec::new();
    for (keyword, value) in keywords.clone() {
        if keeps(dialect, &keyword, &value) {
            continue;
        }
        keywords.shift_remove(&keyword);
        if keyword == "oneOf" && !keywords.contains_key("anyOf") {
            keywords.insert("anyOf".into(), value);
        } else if keyword == "$ref"
            && let Some(name) = value
                .as_str()
                .and_then(|target| target.strip_prefix("#/$defs/"))
        {
            let its_type = definitions
                .get(name)
                .and_then(|definition| definition.get("type"));
            keywords.insert("type".into(), its_type.cloned().unwrap_or("object".into()));
            sentences.push(language.say(Description::Reference { name }));
        } else {
            sentences.extend(sentence(&keyword, &value, language));
        }
    }
    for inner in subschemas(schema) {
        let moved = restrict(inner, dialect, definitions, language);
        describe(inner, &moved);
    }
    sentences
}

/// Gives the sentences for the keywords that `schema` itself lost.
fn move_foreign_patterns(schema: &mut Value, language: Language) -> Vec<String> {
    let mut lost = Vec::new();
    if !schema["pattern"].as_str().is_none_or(compiles_in_python) {
        lost.push("pattern");
    }
    if let Some(by_pattern) = schema["patternProperties"].as_object()
        && !by_pattern.keys().all(|pattern| compiles_in_python(pattern))
    {
        // Without the patterns, every key would count as additional.
        lost.extend(["patternProperties", "additionalProperties"]);
    }
    let mut sentences = Vec::new();
    for keyword in lost {
        if let Some(value) = schema
            .as_object_mut()
            .and_then(|own| own.shift_remove(keyword))
        {
            sentences.extend(sentence(keyword, &value, language));
        }
    }
    for inner in subschemas(schema) {
        let moved = move_foreign_patterns(inner, language);
        describe(inner, &moved);
    }
    sentences
}

fn describe(schema: &mut Value, sentences: &[String]) {
    if !sentences.is_empty() {
        let own = schema["description"].as_str().unwrap_or_default();
        schema["description"] = append(own, sentences).into();
    }
}

fn append(description: &str, sentences: &[String]) -> String {
    let added = sentences.join(" ");
    let separator = if description.is_empty() || added.is_empty() {
        ""
    } else if description.contains('\n') {
        // On the same line, they would seem to belong to the last item of a list.
        "\n"
    } else {
        " "
    };
    format!("{description}{separator}{added}")
}

fn keeps(dialect: &AllowedKeywords, keyword: &str, value: &Value) -> bool {
    let text = value.as_str().unwrap_or_default();
    let is_taken = |choice: &Value| match choice {
        Value::Array(_) | Value::Object(_) => false,
        Value::String(text) => dialect.any_choice || !text.contains(char::is_control),
        _ => true,
    };
    match keyword {
        "enum" => value
            .as_array()
            .is_some_and(|choices| choices.iter().all(is_taken)),
        _ if STRUCTURE.contains(&keyword) => true,
        _ if !dialect.keywords.contains(&keyword) => false,
        "format" => dialect.formats.contains(&text),
        "minItems" => value
            .as_u64()
            .is_some_and(|min| min <= dialect.max_min_items),
        "pattern" => compiles_in_python(text) && (dialect.any_pattern || is_simple(text)),
        _ => true,
    }
}

/// Whether a pattern is free of what only JavaScript has, such as `\p{L}` or `(?<name>..)`.
fn compiles_in_python(pattern: &str) -> bool {
    let escapes = pattern.replace(r"\\", "");
    let has_a_named_group = pattern
        .split("(?<")
        .skip(1)
        .any(|rest| !rest.starts_with(['=', '!']));
    let unknown = [r"\p", r"\P", r"\u{", r"\x{", r"\k", r"\c", r"\z"];
    !has_a_named_group && !unknown.iter().any(|escape| escapes.contains(escape))
}

/// Whether a pattern has no word boundary, and no count of three digits or more.
fn is_simple(pattern: &str) -> bool {
    if pattern.contains(r"\b") || pattern.contains(r"\B") {
        return false;
    }
    let after_braces = pattern.split('{').skip(1);
    let mut counts = after_braces.flat_map(|rest| rest.split([',', '}']).take(2));
    !counts.any(|count| count.len() > 2 && count.parse::<u32>().is_ok())
}

/// What a keyword says, in words.
pub(super) fn sentence(keyword: &str, value: &Value, language: Language) -> Option<String> {
    // The schema has been parsed once already, within its limits.
    let constraint = Constraint::parse(keyword, value, "", &Budget::new(usize::MAX));
    let description = match (keyword, &constraint) {
        ("enum", _) => Description::Choices { choices: value },
        (_, Ok(Some(constraint))) => Description::Must(constraint.requirement()),
        ("$defs", _) => return None,
        ("additionalProperties", _) if *value == false => return None,
        ("additionalProperties", _) => Description::AnyKeys { values: value },
        ("default", _) => Description::Default { value },
        ("examples", _) => Description::Examples { values: value },
        ("deprecated", _) => Description::Deprecated,
        ("uniqueItems", _) => Description::UniqueItems,
        ("prefixItems", _) => Description::Tuple { items: value },
        ("not", _) => Description::Not { schema: value },
        _ => Description::Keyword { keyword, value },
    };
    Some(language.say(description))
}
