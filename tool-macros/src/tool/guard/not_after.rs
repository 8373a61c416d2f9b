//! `not_after(TOOL(key, ..), ..)` refuses a call once another tool has started with those keys.

use proc_macro2::TokenStream;
use quote::quote;

use super::earlier::{Earlier, Head};
use super::options::Restriction;
use crate::errors::{Errors, refuse};
use crate::opt::{Opt, parse_list};
use crate::options::Options;
use crate::tool::scope::Scope;

pub(super) struct NotAfter {
    pub earlier: Earlier,
    pub restriction: Restriction,
}

impl NotAfter {
    pub(super) fn parse(option: &Opt, errors: &Errors) -> syn::Result<Self> {
        let Head { mut calls, rest } = option.list_as()?;
        if let Some(second) = calls.get(1) {
            return refuse(
                &second.tool,
                "`not_after` names one tool; repeat it for each one",
            );
        }
        let mut options = Options::new(parse_list(rest), errors);
        let restriction = Restriction::parse(&mut options);
        options.finish();
        Ok(Self {
            earlier: calls.remove(0),
            restriction,
        })
    }

    pub(super) fn draft_call(&self, scope: &Scope<'_>) -> TokenStream {
        let runtime = scope.runtime;
        let pattern = self.earlier.pattern(scope);
        let options = &self.restriction.calls;
        quote!(.guard(#runtime::guard::Guard::NotAfter(#runtime::guard::NotAfter::new(#pattern) #options)))
    }
}
