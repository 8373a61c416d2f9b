//! Reads the keywords that the tree leaves to the `jsonschema` crate.

use serde_json::{Map, Value};

use super::loose_patterns::{respell, uncounted};
use super::parser::{Level, Parser, Source};
use crate::schema::constraint::{Constraint, compile_pattern};
use crate::schema::delegated::{self, Keyword, Operand};
use crate::schema::error::SchemaError;
use crate::schema::limits::bytes;
use crate::schema::node::Node;
use crate::schema::{backtracking, path};

impl<'v> Parser<'v> {
    fn can_delegate(&self) -> bool {
        cfg!(feature = "jsonschema") && self.source == Source::Foreign
    }

    /// Whether a pattern that our matcher refuses can go to the other one, and if so pays for it.
    fn may_backtrack(&self, pattern: &str) -> bool {
        self.can_delegate()
            && backtracking::cost(pattern).is_some_and(|cost| self.budget.spend(cost))
    }

    /// Makes what it can of a pattern that our matcher refused with `error`. It is added to `node`
    /// if another spelling compiles, and else it may be given back to be delegated.
    pub(super) fn loose_pattern(
        &self,
        node: &mut Node,
        source: &Value,
        error: SchemaError,
        place: &str,
    ) -> Result<Option<Keyword<Node>>, SchemaError> {
        let Some(source) = source
            .as_str()
            .filter(|text| text.len() <= backtracking::MAX_SOURCE_BYTES)
        else {
            return Err(error);
        };
        let mut pattern = respell(source);
        if let Some(shorter) = uncounted(&pattern) {
            pattern = shorter.pattern;
            bound_length(node, shorter.min_length, shorter.max_length);
        }
        if pattern != source
            && let Ok(compiled) = compile_pattern("pattern", &pattern, place, self.budget)
        {
            node.constraints.push(Constraint::Pattern(compiled));
            return Ok(None);
        }
        if !self.may_backtrack(&pattern) {
            return Err(error);
        }
        Ok(Some(Keyword {
            name: "pattern",
            operand: Operand::Data(pattern.into()),
        }))
    }

    /// Whether one of the patterns for keys needs the other matcher. The tree could then not tell
    /// which keys are additional either.
    pub(super) fn delegates_keys(
        &self,
        keywords: &Map<String, Value>,
        place: &str,
    ) -> Result<bool, SchemaError> {
        let Some(Value::Object(patterns)) = keywords.get("patternProperties") else {
            return Ok(false);
        };
        if !self.can_delegate() {
            return Ok(false);
        }
        let mut delegates = false;
        for source in patterns.keys() {
            self.spend(source.len(), place)?;
            if let Err(error) = compile_pattern("patternProperties", source, place, self.budget) {
                if !self.may_backtrack(source) {
                    return Err(error);
                }
                delegates = true;
            }
        }
        Ok(delegates)
    }

    pub(super) fn delegated_name(
        &self,
        keyword: &str,
        delegates_keys: bool,
    ) -> Option<&'static str> {
        match keyword {
            _ if !self.can_delegate() => None,
            "patternProperties" if delegates_keys => Some("patternProperties"),
            "additionalProperties" if delegates_keys => Some("additionalProperties"),
            _ => delegated::KEYWORDS
                .iter()
                .copied()
                .find(|name| *name == keyword),
        }
    }

    pub(super) fn delegate(
        &mut self,
        name: &'static str,
        value: &'v Value,
        place: &str,
    ) -> Result<Keyword<Node>, SchemaError> {
        let inner = path::below(place, name);
        let operand = match (name, value) {
            ("minContains" | "maxContains" | "dependentRequired", _) => {
                self.spend(bytes(value), place)?;
                Operand::Data(value.clone())
            }
            ("dependentSchemas" | "patternProperties", Value::Object(schemas)) => {
                let mut named = Vec::new();
                for (key, schema) in schemas {
                    self.spend(key.len(), place)?;
                    named.push((key.clone(), self.node(schema, &inner, Level::Nested)?));
                }
                Operand::Named(named)
            }
            ("dependentSchemas", _) => {
                return Err(SchemaError::wrong_value(place, name, "an object"));
            }
            _ => Operand::Schema(self.node(value, &inner, Level::Nested)?),
        };
        Ok(Keyword { name, operand })
    }
}

/// A node has each keyword once, so the tighter bound stays.
fn bound_length(node: &mut Node, mut min: usize, mut max: usize) {
    node.constraints.retain(|constraint| {
        match *constraint {
            Constraint::MinLength(own) => min = min.max(own),
            Constraint::MaxLength(own) => max = max.min(own),
            _ => return true,
        }
        false
    });
    node.constraints
        .extend([Constraint::MinLength(min), Constraint::MaxLength(max)]);
}
