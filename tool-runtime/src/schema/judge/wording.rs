//! Turns the crate's errors into our problems. Its own sentences are never shown, since they repeat
//! values that may be sensitive.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::paths::LocationSegment;
use serde_json::Value;

use crate::error::Problem;
use crate::json::Json;
use crate::messages::{Expected, Fault, Language, Requirement};
use crate::schema::constraint::Constraint;
use crate::schema::explain;
use crate::schema::node::Node;
use crate::schema::path::ValuePath;
use crate::schema::problems::Problems;
use crate::schema::tree::Schema;
use crate::schema::types::Types;
use crate::util::budget::Budget;

pub(super) struct Rewording<'w> {
    pub schema: &'w Schema,
    /// What the crate compiled.
    pub document: &'w Value,
    pub problems: &'w mut Problems,
}

impl Rewording<'_> {
    /// `node` and `path` are those of the value that the crate was given.
    pub(super) fn add(&mut self, error: &ValidationError<'_>, node: &Node, path: &ValuePath<'_>) {
        let steps: Vec<LocationSegment<'_>> = error.instance_path().into_iter().collect();
        self.follow(error, &steps, Some(node), path);
    }

    /// Walks to the faulty value, and along the tree for as far as the tree declares the way.
    fn follow(
        &mut self,
        error: &ValidationError<'_>,
        steps: &[LocationSegment<'_>],
        node: Option<&Node>,
        path: &ValuePath<'_>,
    ) {
        let node = node.map(|node| self.schema.resolve(node));
        match steps {
            [] => self.report(error, node, path),
            [LocationSegment::Index(index), rest @ ..] => {
                let child = node.and_then(|node| node.for_item(*index));
                self.follow(error, rest, child, &path.index(*index));
            }
            [LocationSegment::Property(key), rest @ ..] => {
                let declared = node.and_then(|node| node.property(key));
                let mut path = match node {
                    Some(node) => node.path_of(key, path),
                    None => path.key(key),
                };
                // The node may be a part of the root that does not know what the root hides.
                let parameter = self.schema.parameter(key);
                path.secret |= parameter.is_some_and(|parameter| parameter.node.sensitive);
                self.follow(error, rest, declared.map(|one| &one.node), &path);
            }
        }
    }

    fn report(&mut self, error: &ValidationError<'_>, node: Option<&Node>, path: &ValuePath<'_>) {
        let schema = self.schema;
        match error.kind() {
            Kind::Required { property } => {
                let name = property.as_str().unwrap_or_default();
                self.problems.add(|language| {
                    let fault = match node {
                        Some(node) => explain::missing(schema, node, name),
                        None => Fault::Missing {
                            expected: Expected::Anything,
                        },
                    };
                    Problem::of_kind(
                        "missing",
                        path.property(name, false).render(),
                        fault,
                        language,
                    )
                });
            }
            Kind::AdditionalProperties { unexpected }
            | Kind::UnevaluatedProperties { unexpected } => {
                for key in unexpected {
                    self.problems.add(|language| {
                        Problem::of_kind(
                            "unknown_key",
                            path.key(key).render(),
                            Fault::NotAllowed,
                            language,
                        )
                    });
                }
            }
            _ => self
                .problems
                .add(|language| broken_keyword(schema, self.document, error, path, language)),
        }
    }
}

fn broken_keyword(
    schema: &Schema,
    document: &Value,
    error: &ValidationError<'_>,
    path: &ValuePath<'_>,
    language: Language,
) -> Problem {
    let location = error.schema_path().as_str();
    let (parent, keyword) = location.rsplit_once('/').unwrap_or_default();
    let parent = document.pointer(parent).unwrap_or(&Value::Null);
    let operand = &parent[keyword];
    let value = Json::from(&**error.instance());
    let problem = |kind, fault| Problem::of_kind(kind, path.render(), fault, language);
    let got = explain::got(&value, path);
    match error.kind() {
        Kind::FalseSchema => return problem("type", Fault::NotAllowed),
        Kind::Not { schema } if schema.as_object().is_some_and(|not| not.is_empty()) => {
            return problem("type", Fault::NotAllowed);
        }
        Kind::Pattern { pattern } => {
            let requirement = Requirement::Pattern(operand.as_str().unwrap_or(pattern));
            return problem("pattern", Fault::Unmet { requirement, got });
        }
        Kind::Contains | Kind::MinContains { .. } | Kind::MaxContains { .. } => {
            let fault = Fault::MatchingItems {
                schema: &parent["contains"],
                min: parent["minContains"].as_u64().unwrap_or(1),
                max: parent["maxContains"].as_u64(),
            };
            return problem("contains", fault);
        }
        Kind::UnevaluatedItems { .. } => return problem("items", Fault::UnexpectedItems),
        _ => {}
    }
    if keyword == "type"
        && let Some(types) = operand.as_str().and_then(Types::named)
    {
        let node = Node {
            types,
            ..Node::default()
        };
        let fault = explain::wrong_type(schema, &node, &value, path);
        return Problem::of_kind("type", path.render(), fault, language);
    }
    // The schema has been parsed once already, within its limits.
    match Constraint::parse(keyword, operand, "", &Budget::new(usize::MAX)) {
        Ok(Some(constraint)) => {
            let fault = explain::unmet(&constraint, &value, path);
            Problem::of_kind(constraint.name(), path.render(), fault, language)
        }
        _ => problem(
            "schema",
            Fault::Unmatched {
                keyword,
                operand,
                got,
            },
        ),
    }
}
