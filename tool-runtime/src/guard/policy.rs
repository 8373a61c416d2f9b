//! The guards that hold for a call: its tool's own, and the dispatcher's defaults.

use super::candidate::Candidate;
use super::kind::{Demand, Kind, Phase};
use super::kinds::{Guard, Guards};
use crate::error::ToolError;
use crate::output::Output;
use crate::store::Transaction;

#[derive(Clone, Copy)]
pub(crate) struct Policy<'a> {
    declared: &'a Guards,
    defaults: &'a Guards,
}

impl<'a> Policy<'a> {
    pub(crate) fn new(declared: &'a Guards, defaults: &'a Guards) -> Self {
        Self { declared, defaults }
    }

    /// A default holds unless the tool declares a guard of its kind.
    pub(crate) fn guards(self) -> impl Iterator<Item = &'a dyn Kind> {
        let defaults = self.defaults.as_slice().iter();
        let in_force = defaults.filter(move |default| !self.declared.has_one_like(default));
        self.declared.kinds().chain(in_force.map(Guard::kind))
    }

    pub(crate) fn in_phase(self, phase: Phase) -> impl Iterator<Item = &'a dyn Kind> {
        self.guards().filter(move |guard| guard.phase() == phase)
    }

    /// Whether anything can keep a call from starting.
    pub(crate) fn can_refuse(self) -> bool {
        self.guards().any(Kind::can_refuse)
    }

    pub(crate) fn reads_values(self) -> bool {
        self.guards().any(Kind::reads_values)
    }

    pub(crate) fn time_limit_ms(self) -> Option<u64> {
        self.guards().filter_map(Kind::time_limit_ms).min()
    }

    pub(crate) fn screen(
        self,
        mut output: Output,
        is_repeatable: bool,
    ) -> Result<Output, ToolError> {
        for guard in self.guards() {
            output = guard.screen(output, is_repeatable)?;
        }
        Ok(output)
    }

    /// What the guards of these phases ask of the store.
    pub(crate) fn claim(self, call: &'a Candidate<'a>, phases: &[Phase]) -> Claim<'a> {
        let mut receipts = call.receipts.map(|sent| sent.iter().map(String::as_str));
        let mut demands = Vec::new();
        for guard in self.guards() {
            let receipt = match (&mut receipts, guard.dependency()) {
                // An empty receipt matches no lookup.
                (Some(sent), Some(_)) => Some(sent.next().unwrap_or_default()),
                _ => None,
            };
            if phases.contains(&guard.phase()) {
                demands.extend(guard.demand(call, receipt));
            }
        }
        Claim { demands }
    }
}

/// What a call needs from the store. It is granted whole or not at all.
pub(crate) struct Claim<'a> {
    demands: Vec<Demand<'a>>,
}

impl<'a> Claim<'a> {
    /// Adds a demand that is judged before the others.
    pub(crate) fn put_first(&mut self, demand: Demand<'a>) {
        self.demands.insert(0, demand);
    }

    /// Asks, and uses nothing up.
    pub(crate) fn dry_run(&self) -> Transaction {
        let checks = self.demands.iter().map(|demand| demand.check.clone());
        Transaction {
            checks: checks.collect(),
            ..Transaction::default()
        }
    }

    pub(crate) fn transaction(&self) -> Transaction {
        let effects = self
            .demands
            .iter()
            .filter_map(|demand| demand.effect.clone());
        Transaction {
            effects: effects.collect(),
            ..self.dry_run()
        }
    }

    /// For the check that the store found not to hold.
    pub(crate) fn refusal(&self, check: usize) -> ToolError {
        (self.demands[check].refusal)()
    }
}
