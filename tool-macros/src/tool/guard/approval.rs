//! `approval` has a person approve each call, and `approval(unless = RULE(..))` exempts some calls.

use proc_macro2::TokenStream;
use quote::quote;

use super::rule::RuleUse;
use crate::errors::Errors;
use crate::opt::Opt;
use crate::options::Options;
use crate::tool::scope::Scope;

pub(super) struct Approval {
    pub unless: Option<RuleUse>,
}

impl Approval {
    pub(super) fn parse(option: &Opt, errors: &Errors) -> Self {
        let mut options = Options::new(option.nested(), errors);
        let unless = options.one("unless", |unless| RuleUse::parse(&unless.value_as()?));
        options.finish();
        Self { unless }
    }

    pub(super) fn draft_call(&self, scope: &Scope<'_>) -> TokenStream {
        let Some(unless) = &self.unless else {
            return quote!(.approval());
        };
        let rule = &unless.rule;
        let names = scope.wire_names(&unless.parameters);
        quote!(.approval_unless::<__S, (__M, __N), #rule>(#names))
    }
}
