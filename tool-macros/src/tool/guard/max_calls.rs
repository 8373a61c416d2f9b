//! `max_calls = N` caps the calls of a tool in one conversation.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

use super::quantity::check_not_zero;
use crate::errors::Errors;
use crate::opt::Opt;

pub(super) struct MaxCalls {
    calls: Expr,
}

impl MaxCalls {
    pub(super) fn parse(option: &Opt) -> syn::Result<Self> {
        let calls = option.expr()?;
        Ok(Self { calls })
    }

    pub(super) fn check(&self, errors: &Errors) {
        check_not_zero(&self.calls, errors);
    }

    pub(super) fn draft_call(&self) -> TokenStream {
        let calls = &self.calls;
        quote!(.max_calls(#calls))
    }
}
