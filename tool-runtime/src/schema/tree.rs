//! A whole schema: its root and its recursive definitions.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use super::meaning::Meaning;
use super::misspelling::Misspelling;
use super::node::{Node, Property};
use super::path::ValuePath;

/// A JSON Schema of which every constraint is enforced.
///
/// ```
/// use tool_runtime::Schema;
/// use tool_runtime::serde_json::json;
///
/// let schema = Schema::parse(&json!({"type": "integer", "maximum": 5}))?;
/// assert_eq!(schema.problems(&json!(9))[0].message(), "must be at most 5; got 9");
/// assert!(Schema::parse(&json!({"$ref": "other.json"})).is_err());
/// # Ok::<(), tool_runtime::SchemaError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schema(Arc<Tree>);

#[derive(Debug)]
struct Tree {
    root: Node,
    definitions: Vec<RecursiveDefinition>,
    #[cfg_attr(not(any(feature = "tooling", feature = "policy")), expect(dead_code))]
    size: usize,
    misspellings: Vec<Misspelling>,
    traits: OnceLock<Traits>,
}

/// What each call asks of the whole tree.
#[derive(Debug, Default)]
pub(super) struct Traits {
    pub has_file_paths: bool,
    /// Whether some node has a default other than `null`.
    pub has_defaults: bool,
    pub has_secrets: bool,
    /// The parameters that are `sensitive`, or have a part that is.
    pub holders_of_secrets: HashSet<String>,
    /// Whether a constraint that holds for the JSON may not hold for the decoded value.
    pub changes_when_received: bool,
}

/// A recursive definition. All others are inlined.
#[derive(Clone, Debug)]
pub(super) struct RecursiveDefinition {
    pub name: String,
    pub node: Node,
    /// The bytes that parsing it took.
    #[cfg_attr(not(feature = "jsonschema"), expect(dead_code))]
    pub cost: usize,
}

impl Schema {
    pub(super) fn new(root: Node, definitions: Vec<RecursiveDefinition>, size: usize) -> Self {
        Self(Arc::new(Tree {
            root,
            definitions,
            size,
            misspellings: Vec::new(),
            traits: OnceLock::new(),
        }))
    }

    #[cfg(feature = "policy")]
    pub(super) fn with_another_root(&self, root: Node) -> Self {
        Self::new(root, self.0.definitions.clone(), self.0.size)
    }

    /// For a schema that has just been parsed and has no clone yet.
    pub(super) fn with_misspellings(mut self, misspellings: Vec<Misspelling>) -> Self {
        if let Some(tree) = Arc::get_mut(&mut self.0) {
            tree.misspellings = misspellings;
        }
        self
    }

    /// The first few keywords and formats that were ignored, and are nearly known ones.
    pub(crate) fn misspellings(&self) -> &[Misspelling] {
        &self.0.misspellings
    }

    /// In nodes, with text and patterns counted as the nodes that would take their room.
    #[cfg(feature = "tooling")]
    pub(crate) fn size(&self) -> usize {
        self.0.size
    }

    pub(crate) fn root(&self) -> &Node {
        &self.0.root
    }

    /// A property of the root, which for a tool's input is one of its parameters.
    pub(crate) fn parameter(&self, name: &str) -> Option<&Property> {
        self.root().property(name)
    }

    /// Marks a parameter as sensitive, in a schema that has just been parsed and has no clone yet.
    /// It gives `None` if there is no such parameter.
    pub(crate) fn with_secret(mut self, parameter: &str) -> Option<Self> {
        self.parameter_mut(parameter)?.sensitive = true;
        Some(self)
    }

    /// It is `None` too if the schema has a clone.
    pub(super) fn parameter_mut(&mut self, name: &str) -> Option<&mut Node> {
        let tree = Arc::get_mut(&mut self.0)?;
        tree.traits.take();
        let mut properties = tree.root.properties.iter_mut();
        Some(&mut properties.find(|own| own.name == name)?.node)
    }

    pub(super) fn traits(&self) -> &Traits {
        self.0.traits.get_or_init(|| {
            let mut traits = Traits::default();
            self.visit(&mut |_, node| {
                traits.has_file_paths |= node.meaning() == Some(Meaning::Path);
                traits.has_secrets |= node.sensitive;
                traits.has_defaults |= node.default.as_ref().is_some_and(|own| !own.is_null());
                traits.changes_when_received |=
                    node.has_distinct_items || node.may_round_to_a_bound();
            });
            for parameter in self.root().properties.iter().filter(|_| traits.has_secrets) {
                let mut holds_one = self.root().sensitive;
                self.visit_below(&parameter.node, "", &mut |_, node| {
                    holds_one |= node.sensitive
                });
                if holds_one {
                    traits.holders_of_secrets.insert(parameter.name.clone());
                }
            }
            traits
        })
    }

    /// The path of the whole value.
    pub(crate) fn root_path(&self) -> ValuePath<'static> {
        let mut root = ValuePath::ROOT;
        root.is_near_a_secret = self.traits().has_secrets;
        root
    }

    pub(super) fn definitions(&self) -> &[RecursiveDefinition] {
        &self.0.definitions
    }

    pub(super) fn definition(&self, index: usize) -> &Node {
        &self.0.definitions[index].node
    }

    /// The definition that `node` stands for, if it is nothing but a reference.
    #[inline]
    pub(crate) fn resolve<'s>(&'s self, node: &'s Node) -> &'s Node {
        match node.reference {
            Some(index) => self.definition(index),
            None => node,
        }
    }

    pub(super) fn has_unevaluated_items(&self) -> bool {
        fn is_in(node: &Node) -> bool {
            let mut found = false;
            node.visit("", &mut |_, inner| {
                for keyword in inner.delegated_keywords() {
                    found |= keyword.name == "unevaluatedItems"
                        || keyword.schemas().into_iter().any(is_in);
                }
            });
            found
        }
        is_in(self.root())
            || self
                .definitions()
                .iter()
                .any(|definition| is_in(&definition.node))
    }

    /// Visits `node`, which is at `place`, and all that it can reach. A recursive definition is
    /// visited once, in the place of the first reference to it.
    pub(crate) fn visit_below<'s>(
        &'s self,
        node: &'s Node,
        place: &str,
        visitor: &mut dyn FnMut(&str, &'s Node),
    ) {
        let mut left = vec![(place.to_owned(), node)];
        let mut followed = HashSet::new();
        while let Some((place, node)) = left.pop() {
            node.visit(&place, &mut |place, inner| {
                visitor(place, inner);
                if let Some(index) = inner.reference.filter(|index| followed.insert(*index)) {
                    left.push((place.to_owned(), self.definition(index)));
                }
            });
        }
    }

    /// Visits every node, with its place in the schema.
    pub(crate) fn visit<'s>(&'s self, visitor: &mut dyn FnMut(&str, &'s Node)) {
        self.root().visit("", visitor);
        for definition in self.definitions() {
            definition.node.visit(&definition.name, visitor);
        }
    }
}
