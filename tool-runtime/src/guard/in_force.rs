//! The guards that hold for a call: its tool's own, and the dispatcher's defaults.

use std::collections::BTreeSet;

use tool_syntax::guard::Scope;

use super::kinds::{Guard, Guards};
use super::machinery::candidate::Candidate;
use super::machinery::claim::{Claim, GuardRefusal};
use super::machinery::kind::{Kind, Phase};
use super::machinery::values::Values;
use super::requires::said;
use crate::error::ToolError;
use crate::messages::Language;
use crate::output::Output;

#[derive(Clone, Copy)]
pub(crate) struct GuardsInForce<'a> {
    declared: &'a Guards,
    defaults: &'a Guards,
}

impl<'a> GuardsInForce<'a> {
    pub(crate) fn new(declared: &'a Guards, defaults: &'a Guards) -> Self {
        Self { declared, defaults }
    }

    /// A default holds unless the tool declares a guard of its kind.
    fn all(self) -> impl Iterator<Item = &'a Guard> {
        let defaults = self.defaults.as_slice().iter();
        let in_force = defaults.filter(move |default| !self.declared.overrides(default));
        self.declared.as_slice().iter().chain(in_force)
    }

    pub(crate) fn kinds(self) -> impl Iterator<Item = &'a dyn Kind> {
        self.all().map(Guard::kind)
    }

    /// The keyword of the first guard that cannot hold where there are no conversations.
    #[cfg(feature = "mcp")]
    pub(crate) fn needs_a_conversation(self) -> Option<&'static str> {
        self.all().find_map(|guard| match guard {
            Guard::MaxCalls(_) => Some("max_calls"),
            other => other.kind().needs_a_conversation(),
        })
    }

    /// Whether a limit has `scope = everyone`.
    pub(crate) fn count_for_everyone(self) -> bool {
        self.kinds()
            .any(|guard| Audience::of(guard) == Audience::Everyone)
    }

    /// Whether anything can keep a call from starting.
    pub(crate) fn can_refuse(self) -> bool {
        self.kinds().any(Kind::can_refuse)
    }

    pub(crate) fn reads_values(self) -> bool {
        self.kinds().any(Kind::reads_values)
    }

    pub(crate) fn listen_to_the_user(self) -> bool {
        self.kinds().any(|guard| !guard.heard().is_empty())
    }

    /// The texts of the values that a `said` names.
    pub(crate) fn to_be_said(self, values: Values<'_>) -> BTreeSet<String> {
        let paths = self.kinds().flat_map(Kind::heard);
        paths
            .flat_map(|path| said::texts_at(path, values))
            .collect()
    }

    pub(crate) fn time_limit_ms(self) -> Option<u64> {
        self.kinds().filter_map(Kind::time_limit_ms).min()
    }

    /// The declaration of the guard that has given a body's call the error `code`, if one has.
    pub(crate) fn behind(self, code: &str) -> Option<String> {
        let is_behind_it = |guard: &&Guard| match guard {
            Guard::Timeout(_) => code == "timeout",
            Guard::MaxOutput(_) => code == "output_too_large",
            _ => false,
        };
        Some(self.all().find(is_behind_it)?.kind().declaration())
    }

    pub(crate) fn screen(
        self,
        mut output: Output,
        is_repeatable: bool,
        language: Language,
    ) -> Result<Output, ToolError> {
        for guard in self.kinds() {
            output = guard.screen(output, is_repeatable, language)?;
        }
        Ok(output)
    }

    /// Whether the model will not get all of this result.
    pub(crate) fn withholds(self, output: &Output) -> bool {
        self.kinds().any(|guard| guard.withholds(output))
    }

    /// Adds what the guards up to the phase `last` ask of one ledger.
    pub(crate) fn add_demands(
        self,
        claim: &mut Claim<'a>,
        call: &'a Candidate<'a>,
        last: Phase,
        audience: Audience,
    ) -> Result<(), GuardRefusal> {
        let mut receipts = call.receipts.map(|sent| sent.iter().map(String::as_str));
        let is_asked =
            |guard: &&dyn Kind| guard.phase() <= last && Audience::of(*guard) == audience;
        for guard in self.kinds().filter(is_asked) {
            let receipt = match &mut receipts {
                // An empty receipt matches no lookup.
                Some(sent) if !guard.lookups().is_empty() => Some(sent.next().unwrap_or_default()),
                _ => None,
            };
            let demand = guard.demand(call, receipt);
            let mut demand = demand.map_err(|error| GuardRefusal::by(guard, error))?;
            // A call that a person has let through still counts.
            if guard.may_ask() && call.waived.contains(&guard.declaration()) {
                demand.checks.clear();
            }
            claim.add(Some(guard), demand);
        }
        Ok(())
    }
}

/// Which ledger a guard's demand is put to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    /// The session's own, which reaches its caller's scope too.
    Own,
    Everyone,
}

impl Audience {
    fn of(guard: &dyn Kind) -> Self {
        if guard.phase() == Phase::Count && guard.scope() == Scope::Everyone {
            Self::Everyone
        } else {
            Self::Own
        }
    }
}
