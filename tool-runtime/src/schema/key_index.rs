//! The keys that one node names, found by any spelling that a lenient decoder would match.

use serde_json::Value;

use super::delegated::Operand;
use super::node::{NamedKey, Node};

/// `key` without separators and case.
///
/// Go's decoder ignores case by Unicode's rules, under which the Kelvin sign is a `k` and the long
/// `ſ` is an `s`. Protobuf's takes `orderId` for `order_id`.
pub(super) fn fold(key: &str) -> String {
    key.chars()
        .filter(|character| !matches!(character, '_' | '-' | ' '))
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .collect()
}

impl Node {
    /// The keys that the node names and that [`fold`] to `folded`.
    pub(super) fn keys_that_fold_to<'s>(&'s self, folded: &str) -> impl Iterator<Item = &'s str> {
        let index = self.key_index.get_or_init(|| index_of(self));
        let first = index.partition_point(|key| key.folded.as_str() < folded);
        let alike = index[first..]
            .iter()
            .take_while(move |key| key.folded == folded);
        alike.map(|key| key.name.as_str())
    }
}

fn index_of(node: &Node) -> Box<[NamedKey]> {
    let mut index = Vec::new();
    for name in named_keys(node) {
        index.push(NamedKey {
            folded: fold(name),
            name: name.to_owned(),
        });
    }
    index.sort_unstable();
    index.dedup();
    index.into()
}

fn named_keys(node: &Node) -> Vec<&str> {
    let mut names: Vec<&str> = node.required.iter().map(String::as_str).collect();
    names.extend(
        node.properties
            .iter()
            .map(|property| property.name.as_str()),
    );
    for keyword in node.delegated_keywords() {
        match (keyword.name, &keyword.operand) {
            ("dependentSchemas", Operand::Named(schemas)) => {
                names.extend(schemas.iter().map(|(name, _)| name.as_str()));
            }
            ("dependentRequired", Operand::Data(Value::Object(needs))) => {
                for (name, needed) in needs {
                    names.push(name);
                    names.extend(
                        needed
                            .as_array()
                            .into_iter()
                            .flatten()
                            .filter_map(Value::as_str),
                    );
                }
            }
            _ => {}
        }
    }
    names
}
