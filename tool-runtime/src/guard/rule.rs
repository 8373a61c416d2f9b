//! `rule(..)`: a function of the application must accept some of the arguments.

use std::fmt::{self, Debug};

use serde::{Deserialize, Serialize};

use super::callback::{Callback, Halt};
use super::candidate::{Candidate, Others};
use super::kind::{Difference, Judgement, Kind, Phase, Stored};
use super::reach::Signature;
use super::renaming::Renaming;
use crate::error::{INTERNAL, ToolError};
use crate::messages::Description;
use crate::messages::english::list;
use crate::sync::BoxFuture;

/// One use of a [`#[rule]`](macro@crate::rule) function.
#[derive(Clone)]
pub struct Rule {
    name: String,
    /// Its doc comment.
    pub(super) sentence: String,
    phase: Phase,
    callback: Callback<()>,
}

impl Rule {
    pub(crate) fn new(name: &str, sentence: String, callback: Callback<()>) -> Self {
        Self {
            name: name.to_owned(),
            sentence,
            phase: Phase::Rule,
            callback,
        }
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
        self.callback.parameters.iter().map(String::as_str)
    }

    pub(super) async fn run(&self, call: &Candidate<'_>) -> Result<(), Halt> {
        self.callback.run(call).await
    }

    /// What tells one use of a rule from another.
    pub(super) fn signature(&self) -> String {
        format!("{}({})", self.name, list(&self.callback.parameters))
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

    fn declaration(&self) -> String {
        format!("rule({})", self.signature())
    }

    fn sentence(&self) -> Description<'_> {
        match self.phase {
            Phase::Argument => Description::RuleOnParameters {
                parameters: &self.callback.parameters,
                rule: &self.sentence,
            },
            _ => Description::Rule {
                rule: &self.sentence,
            },
        }
    }

    fn check(&self, _: Signature<'_>, _: &dyn Others) -> Result<(), String> {
        if self.sentence.is_empty() {
            return Err(format!("its rule `{}` has no doc comment", self.name));
        }
        Ok(())
    }

    fn rename(&mut self, renaming: &Renaming<'_>) {
        self.sentence = renaming.text(&self.sentence);
    }

    fn argument(&self) -> Option<&str> {
        let first = self.callback.parameters.first()?;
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
        self.callback.parameters.iter().any(|own| own == parameter)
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
            parameters: self.callback.parameters.clone(),
        }
    }

    fn from_form(Form { name, parameters }: Form) -> Self {
        let callback = Callback {
            parameters,
            function: |_, _, _| {
                let error = ToolError::internal("a rule from a catalog file cannot run");
                Box::pin(std::future::ready(Err(Halt::Failed(error))))
            },
            blocks: false,
        };
        Self::new(&name, String::new(), callback)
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
