//! `rule(..)`: a function of the application must accept some of the arguments.

use std::fmt::{self, Debug};

use serde::{Deserialize, Serialize};

use super::candidate::Candidate;
use super::kind::{Difference, Judgement, Kind, Phase, Stored};
use crate::arguments::Ready;
use crate::context::{Context, Erased};
use crate::error::{INTERNAL, ToolError};
use crate::messages::Description;
use crate::messages::english::list;
use crate::schema::Schema;
use crate::sync::BoxFuture;

type Function =
    for<'a> fn(&'a Erased, &'a Context, Subjects<'a>) -> BoxFuture<'a, Result<(), Halt>>;

/// One use of a [`#[rule]`](macro@crate::rule) function.
#[derive(Clone)]
pub struct Rule {
    name: String,
    parameters: Vec<String>,
    /// Its doc comment.
    pub(super) sentence: String,
    phase: Phase,
    /// `None` for a rule that a catalog file names.
    function: Option<Function>,
    /// Whether it belongs off the executor.
    blocks: bool,
}

impl Rule {
    pub(crate) fn new(
        name: &str,
        parameters: &[&str],
        sentence: String,
        function: Function,
    ) -> Self {
        Self {
            name: name.to_owned(),
            parameters: parameters.iter().map(|&name| name.to_owned()).collect(),
            sentence,
            phase: Phase::Rule,
            function: Some(function),
            blocks: false,
        }
    }

    pub(crate) fn blocking_if(self, blocks: bool) -> Self {
        Self { blocks, ..self }
    }

    /// It is declared in `#[arg(..)]`, so its failure is a problem of that argument.
    pub(crate) fn on_an_argument(self) -> Self {
        Self {
            phase: Phase::Argument,
            ..self
        }
    }

    /// The function's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of the tool's parameters that it takes.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(String::as_str)
    }

    pub(super) async fn run(&self, call: &Candidate<'_>) -> Result<(), Halt> {
        let Some(function) = self.function else {
            return Err(Halt::Failed(ToolError::internal(
                "a rule from a catalog file cannot run",
            )));
        };
        if self.blocks
            && let Some(pool) = call.pool
        {
            let mut job = pool.submit(call.caller, || true, self.as_work(function, call));
            let dropped = || Err(Halt::Failed(ToolError::internal("the pool dropped a rule")));
            return job.result().await.unwrap_or_else(dropped);
        }
        let subjects = Subjects {
            parameters: &self.parameters,
            schema: call.values.schema,
            ready: &***call.ready,
        };
        function(&**call.state, call.context, subjects).await
    }

    /// The same as a closure that owns all it needs.
    fn as_work(
        &self,
        function: Function,
        call: &Candidate<'_>,
    ) -> impl FnOnce() -> Result<(), Halt> + Send + use<> {
        let parameters = self.parameters.clone();
        let schema = call.values.schema.clone();
        let ready = call.ready.clone();
        let state = call.state.clone();
        let context = call.context.clone();
        move || {
            let subjects = Subjects {
                parameters: &parameters,
                schema: &schema,
                ready: &**ready,
            };
            pollster::block_on(function(&*state, &context, subjects))
        }
    }

    /// What tells one use of a rule from another.
    pub(super) fn signature(&self) -> String {
        format!("{}({})", self.name, list(&self.parameters))
    }
}

impl Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rule").field(&self.signature()).finish()
    }
}

impl Kind for Rule {
    fn phase(&self) -> Phase {
        self.phase
    }

    fn sentence(&self) -> Description<'_> {
        match self.phase {
            Phase::Argument => Description::RuleOnParameters {
                parameters: &self.parameters,
                rule: &self.sentence,
            },
            _ => Description::Rule {
                rule: &self.sentence,
            },
        }
    }

    fn fault(&self) -> Option<String> {
        self.sentence
            .is_empty()
            .then(|| format!("its rule `{}` has no doc comment", self.name))
    }

    fn argument(&self) -> Option<&str> {
        let first = self.parameters.first()?;
        (self.phase == Phase::Argument).then_some(first)
    }

    fn judge<'a>(&'a self, call: &'a Candidate<'a>) -> Option<BoxFuture<'a, Judgement>> {
        Some(Box::pin(async move {
            match self.run(call).await {
                Ok(()) | Err(Halt::Absent) => Judgement::Pass,
                Err(Halt::Failed(error))
                    if self.phase == Phase::Argument && error.code() != INTERNAL =>
                {
                    Judgement::RefuseArgument(error)
                }
                Err(Halt::Failed(error)) => Judgement::Refuse(error),
            }
        }))
    }

    #[cfg(feature = "tooling")]
    fn covers(&self, parameter: &str) -> bool {
        self.parameters.iter().any(|own| own == parameter)
    }
}

/// Why a rule did not pass.
pub enum Halt {
    /// One of its arguments is optional and was left out.
    Absent,
    /// It refused.
    Failed(ToolError),
}

/// The decoded arguments that a rule is about.
pub struct Subjects<'a> {
    parameters: &'a [String],
    schema: &'a Schema,
    ready: &'a dyn Ready,
}

impl<'a> Subjects<'a> {
    /// The rule's argument number `index`.
    ///
    /// # Errors
    /// If it is optional and absent.
    pub fn get<T: 'static>(&self, index: usize) -> Result<&'a T, Halt> {
        let mismatch = || Halt::Failed(ToolError::internal("a rule's argument has another type"));
        let value = self.erased(index).ok_or_else(mismatch)?;
        match value.downcast_ref::<Option<T>>() {
            Some(optional) => optional.as_ref().ok_or(Halt::Absent),
            None => value.downcast_ref().ok_or_else(mismatch),
        }
    }

    fn erased(&self, index: usize) -> Option<&'a Erased> {
        let position = self.schema.root().position(self.parameters.get(index)?)?;
        self.ready.value(position)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Form {
    name: String,
    parameters: Vec<String>,
}

impl Stored for Rule {
    const KEY: &str = "rules";
    const REPEATS: bool = true;

    type Form = Form;

    fn to_form(&self) -> Form {
        Form {
            name: self.name.clone(),
            parameters: self.parameters.clone(),
        }
    }

    fn from_form(Form { name, parameters }: Form) -> Self {
        Self {
            name,
            parameters,
            sentence: String::new(),
            phase: Phase::Rule,
            function: None,
            blocks: false,
        }
    }

    fn compare(old: &[&Self], new: &[&Self]) -> Vec<Difference> {
        let old: Vec<String> = old.iter().map(|rule| rule.signature()).collect();
        let new: Vec<String> = new.iter().map(|rule| rule.signature()).collect();
        let mut differences = Vec::new();
        for rule in new.iter().filter(|rule| !old.contains(rule)) {
            differences.push(Difference::breaking(format!("the rule `{rule}` was added")));
        }
        for rule in old.iter().filter(|rule| !new.contains(rule)) {
            differences.push(Difference::harmless(format!(
                "the rule `{rule}` was removed"
            )));
        }
        differences
    }
}
