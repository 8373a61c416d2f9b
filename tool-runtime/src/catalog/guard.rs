//! The guards that a tool declares. `dispatch` enforces them and `describe` words them.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::tool::{Ready, Tool};
use super::{CatalogError, Tools};
use crate::context::{Context, Erased};
use crate::error::ToolError;
use crate::sync::BoxFuture;

/// The serialised form goes into MCP's `_meta` and so into snapshots: add to it, and change nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Guards {
    #[serde(skip_serializing_if = "Vec::is_empty", with = "stored")]
    pub requires: Vec<Prerequisite>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<Approval>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_calls: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_output: Option<usize>,
}

/// A tool that must have been called first: `requires(..)` for a [`DynamicTool`](crate::DynamicTool).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prerequisite {
    pub(crate) tool: String,
    /// Each parameter of that tool, and the parameter of this one that must have had its value.
    pub(crate) keys: BTreeMap<String, String>,
    pub(crate) once: bool,
    pub(crate) within_ms: Option<u64>,
    pub(crate) error: Option<Cow<'static, str>>,
    pub(crate) message: Option<String>,
}

impl Prerequisite {
    /// A successful call of `tool`, with any arguments.
    pub fn new(tool: impl Into<String>) -> Self {
        Self {
            tool: tool.into(),
            keys: BTreeMap::new(),
            once: false,
            within_ms: None,
            error: None,
            message: None,
        }
    }

    /// That call's parameter `theirs` must have had the value of this call's `mine`.
    #[must_use]
    pub fn with_key(mut self, theirs: impl Into<String>, mine: impl Into<String>) -> Self {
        self.keys.insert(theirs.into(), mine.into());
        self
    }

    /// Running this tool uses that call up.
    #[must_use]
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// That call must be this recent.
    #[must_use]
    pub fn within(self, age: Duration) -> Self {
        Self {
            within_ms: Some(millis(age)),
            ..self
        }
    }

    /// The refusal's code, in place of `precondition_failed`.
    #[must_use]
    pub fn with_error(self, code: impl Into<Cow<'static, str>>) -> Self {
        Self {
            error: Some(code.into()),
            ..self
        }
    }

    /// The refusal's message, in place of the one that names the call to make.
    #[must_use]
    pub fn with_message(self, message: impl Into<String>) -> Self {
        Self {
            message: Some(message.into()),
            ..self
        }
    }
}

/// Keeps the stored form out of the public type.
mod stored {
    use serde::{Deserializer, Serializer};

    use super::{BTreeMap, Deserialize, Prerequisite, Serialize};

    #[derive(Serialize, Deserialize)]
    struct Stored {
        tool: String,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        keys: BTreeMap<String, String>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        once: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        within_ms: Option<u64>,
    }

    pub(super) fn serialize<S: Serializer>(
        all: &[Prerequisite],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(all.iter().cloned().map(
            |Prerequisite {
                 tool,
                 keys,
                 once,
                 within_ms,
                 ..
             }| Stored {
                tool,
                keys,
                once,
                within_ms,
            },
        ))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<Prerequisite>, D::Error> {
        let all = Vec::<Stored>::deserialize(deserializer)?.into_iter();
        Ok(all
            .map(
                |Stored {
                     tool,
                     keys,
                     once,
                     within_ms,
                 }| Prerequisite {
                    keys,
                    once,
                    within_ms,
                    ..Prerequisite::new(tool)
                },
            )
            .collect())
    }
}

pub(crate) fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Approval {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unless: Option<Rule>,
}

/// One use of a `#[rule]`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Rule {
    pub name: String,
    pub parameters: Vec<String>,
    #[serde(skip)]
    pub sentence: String,
    /// Declared in `#[arg(..)]`, so that its failure is a problem of that argument.
    #[serde(skip)]
    pub on_argument: bool,
    #[serde(skip)]
    pub check: Option<RuleFn>,
}

pub(crate) type RuleFn =
    for<'a> fn(&'a Erased, &'a Context, Subjects<'a>) -> BoxFuture<'a, Result<(), Halt>>;

/// Why a rule did not pass.
pub enum Halt {
    /// One of its arguments is optional and was left out.
    Absent,
    /// It refused.
    Failed(ToolError),
}

/// The decoded arguments that a rule is about.
pub struct Subjects<'a> {
    pub(crate) tool: &'a Tool,
    pub(crate) rule: &'a Rule,
    pub(crate) ready: &'a dyn Ready,
}

impl<'a> Subjects<'a> {
    /// The rule's argument number `index`.
    ///
    /// # Errors
    /// If it is optional and absent.
    pub fn get<T: 'static>(&self, index: usize) -> Result<&'a T, Halt> {
        let value = self
            .rule
            .parameters
            .get(index)
            .and_then(|name| self.ready.argument(self.tool.input.root().position(name)?));
        if let Some(optional) = value.and_then(|value| value.downcast_ref::<Option<T>>()) {
            return optional.as_ref().ok_or(Halt::Absent);
        }
        value
            .and_then(|value| value.downcast_ref())
            .ok_or_else(|| Halt::Failed(ToolError::internal("a rule's argument has another type")))
    }
}

/// What `catalog!` asserts at compile time, for catalogs that are merged or added to at run time.
pub(super) fn check_prerequisites(tools: &Tools, scope: &str) -> Result<(), CatalogError> {
    for tool in tools.iter() {
        for prerequisite in &tool.guards.requires {
            let refuse = |reason: String| Err(CatalogError::in_tool(&tool.name, reason));
            let Some(lookup) = tools.get(&prerequisite.tool) else {
                return refuse(format!(
                    "it requires `{}`, which is not in {scope}",
                    prerequisite.tool
                ));
            };
            for (theirs, mine) in &prerequisite.keys {
                match (
                    lookup.tool.input.root().property(theirs),
                    tool.input.root().property(mine),
                ) {
                    (None, _) => {
                        return refuse(format!(
                            "`{}` has no parameter `{theirs}`",
                            prerequisite.tool
                        ));
                    }
                    (_, None) => return refuse(format!("it has no parameter `{mine}`")),
                    (Some(a), Some(b)) if !a.node.types.overlaps(b.node.types) => {
                        return refuse(format!(
                            "`{mine}` and the `{theirs}` of `{}` have different types",
                            prerequisite.tool
                        ));
                    }
                    _ => {}
                }
            }
        }
    }
    let mut finished = HashMap::new();
    match tools
        .iter()
        .find(|tool| reaches_a_cycle(tools, tool, &mut finished))
    {
        Some(tool) => Err(CatalogError::in_tool(
            &tool.name,
            "its prerequisites form a cycle, so it could never run",
        )),
        None => Ok(()),
    }
}

fn reaches_a_cycle<'t>(
    tools: &'t Tools,
    tool: &'t Tool,
    finished: &mut HashMap<&'t str, bool>,
) -> bool {
    if let Some(&finished) = finished.get(tool.name()) {
        return !finished;
    }
    finished.insert(tool.name(), false);
    let mut lookups = tool
        .guards
        .requires
        .iter()
        .filter_map(|prerequisite| tools.get(&prerequisite.tool));
    let found = lookups.any(|lookup| reaches_a_cycle(tools, &lookup.tool, finished));
    finished.insert(tool.name(), true);
    found
}
