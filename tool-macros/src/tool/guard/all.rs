//! Lists the kinds of guard, and takes a tool's guards through each stage of the macro.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Ident, Signature};

use super::approval::Approval;
use super::earlier::Need;
use super::limit::Limit;
use super::max_calls::MaxCalls;
use super::max_output::MaxOutput;
use super::not_after::NotAfter;
use super::requires::Requires;
use super::rule::{RuleGuard, RuleUse};
use super::timeout::Timeout;
use crate::errors::Errors;
use crate::options::Options;
use crate::tool::argument::Argument;
use crate::tool::scope::Scope;

pub(in crate::tool) struct Guards {
    requires: Vec<Requires>,
    not_after: Vec<NotAfter>,
    limits: Vec<Limit>,
    rules: Vec<RuleGuard>,
    pub question: Option<RuleUse>,
    approval: Option<Approval>,
    max_calls: Option<MaxCalls>,
    timeout: Option<Timeout>,
    max_output: Option<MaxOutput>,
}

impl Guards {
    pub fn parse(options: &mut Options<'_>) -> Self {
        let errors = options.errors;
        Self {
            requires: options.all("requires", |option| Requires::parse(option, errors)),
            not_after: options.all("not_after", |option| NotAfter::parse(option, errors)),
            limits: options
                .all("limit", |option| Limit::parse(option, errors))
                .into_iter()
                .flatten()
                .collect(),
            rules: options.all("rule", RuleGuard::parse),
            question: options.one("question", |option| RuleUse::parse(&option.value_as()?)),
            approval: options.one("approval", |option| Ok(Approval::parse(option, errors))),
            max_calls: options.one("max_calls", MaxCalls::parse),
            timeout: options.one("timeout", Timeout::parse),
            max_output: options.one("max_output", MaxOutput::parse),
        }
    }

    /// Adds the rules from `#[arg(rule(..))]`, which run before those on the whole tool.
    pub fn add_rules_of(&mut self, arguments: &[Argument]) {
        let mut rules = Vec::new();
        for argument in arguments {
            for rule in &argument.rules {
                rules.push(RuleGuard::on_argument(rule, argument));
            }
        }
        rules.append(&mut self.rules);
        self.rules = rules;
    }

    /// Reports the mistakes that show in the guards of the tool with this signature and handle.
    pub fn check(&self, signature: &Signature, handle: &Ident, errors: &Errors) {
        if let Some(timeout) = &self.timeout {
            timeout.check(signature, errors);
        }
        if let Some(max_calls) = &self.max_calls {
            max_calls.check(errors);
        }
        if let Some(max_output) = &self.max_output {
            max_output.check(errors);
        }
        for requires in &self.requires {
            requires.check(handle, errors);
        }
        for guard in &self.not_after {
            guard.earlier.check("not_after", errors);
        }
        for limit in &self.limits {
            limit.check(errors);
        }
        // A guard that would ask may be what an earlier error is about.
        if let Some(question) = &self.question
            && !self.may_ask()
            && errors.is_empty()
        {
            errors.at(
                &question.rule,
                "nothing asks this question; add `approval`, or `else = approval` to a guard",
            );
        }
    }

    fn may_ask(&self) -> bool {
        self.approval.is_some()
            || self.not_after.iter().any(|guard| guard.restriction.asks)
            || self.limits.iter().any(|limit| limit.restriction.asks)
    }

    /// The bare parameters that a limit adds up.
    pub fn summed(&self) -> impl Iterator<Item = &Ident> {
        self.limits.iter().filter_map(Limit::summed)
    }

    /// Each mention of one of the tool's own parameters, which must be an argument.
    pub fn parameters(&self) -> Vec<&Ident> {
        let mut parameters = Vec::new();
        for requires in &self.requires {
            parameters.extend(requires.parameters());
        }
        for guard in &self.not_after {
            parameters.extend(guard.earlier.parameters());
        }
        for limit in &self.limits {
            parameters.extend(limit.parameters());
        }
        for used in self.rule_uses().into_iter().chain(&self.question) {
            parameters.extend(&used.parameters);
        }
        parameters
    }

    /// Each `#[rule]` that a guard calls, which must fit the tool's arguments and its state.
    pub fn rule_uses(&self) -> Vec<&RuleUse> {
        let mut uses = Vec::new();
        for rule in &self.rules {
            uses.push(&rule.used);
        }
        if let Some(approval) = &self.approval
            && let Some(unless) = &approval.unless
        {
            uses.push(unless);
        }
        uses
    }

    /// The other tools that are named. They are constants, so that `catalog!` can check them.
    pub fn needs(&self, scope: &Scope<'_>) -> Vec<TokenStream> {
        let mut needs = Vec::new();
        for requires in &self.requires {
            needs.extend(requires.needs(scope));
        }
        for guard in &self.not_after {
            needs.push(guard.earlier.needs(Need::Start, scope));
        }
        needs
    }

    /// The method calls that put the guards on the runtime's `Draft`.
    pub fn draft_calls(&self, scope: &Scope<'_>) -> TokenStream {
        let mut calls = TokenStream::new();
        for requires in &self.requires {
            calls.extend(requires.draft_call(scope));
        }
        for guard in &self.not_after {
            calls.extend(guard.draft_call(scope));
        }
        for limit in &self.limits {
            calls.extend(limit.draft_call(scope));
        }
        for used in self.rule_uses().into_iter().chain(&self.question) {
            calls.extend(used.lending(scope));
        }
        if let Some(RuleUse { rule, parameters }) = &self.question {
            let names = scope.wire_names(parameters);
            calls.extend(quote!(.question::<__S, (__M, __N), #rule>(#names)));
        }
        for rule in &self.rules {
            calls.extend(rule.draft_call(scope));
        }
        if let Some(approval) = &self.approval {
            calls.extend(approval.draft_call(scope));
        }
        if let Some(max_calls) = &self.max_calls {
            calls.extend(max_calls.draft_call());
        }
        if let Some(timeout) = &self.timeout {
            calls.extend(timeout.draft_call());
        }
        if let Some(max_output) = &self.max_output {
            calls.extend(max_output.draft_call());
        }
        calls
    }
}
