//! `timeout = "5s"` stops a call that takes too long.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{LitStr, Signature};

use super::quantity::milliseconds;
use crate::errors::Errors;
use crate::opt::Opt;

pub(super) struct Timeout {
    /// The duration as written, for an error to point at.
    written: LitStr,
    milliseconds: u64,
}

impl Timeout {
    pub(super) fn parse(option: &Opt) -> syn::Result<Self> {
        Ok(Self {
            written: option.string()?,
            milliseconds: milliseconds(option)?,
        })
    }

    pub(super) fn check(&self, signature: &Signature, errors: &Errors) {
        if signature.asyncness.is_none() {
            errors.at(
                &self.written,
                "a timeout cannot stop a sync body; make the function `async` or remove `timeout`",
            );
        }
    }

    pub(super) fn draft_call(&self) -> TokenStream {
        let milliseconds = self.milliseconds;
        quote!(.timeout(#milliseconds))
    }
}
