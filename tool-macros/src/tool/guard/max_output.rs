//! `max_output = BYTES` caps the size of a result.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

use super::quantity::check_not_zero;
use crate::errors::Errors;
use crate::opt::Opt;

pub(super) struct MaxOutput {
    bytes: Expr,
}

impl MaxOutput {
    pub(super) fn parse(option: &Opt) -> syn::Result<Self> {
        let bytes = option.expr()?;
        Ok(Self { bytes })
    }

    pub(super) fn check(&self, errors: &Errors) {
        check_not_zero(&self.bytes, errors);
    }

    pub(super) fn draft_call(&self) -> TokenStream {
        let bytes = &self.bytes;
        quote!(.max_output(#bytes))
    }
}
