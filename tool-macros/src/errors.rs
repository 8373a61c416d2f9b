//! Gathers mistakes, so that all of them are reported together.

use std::cell::RefCell;
use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;
use tool_syntax::options::Report;

/// The mistakes so far. It is a `RefCell` because nested lists of options add to it at once.
#[derive(Default)]
pub(crate) struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    /// Records a mistake, which rustc shows at `tokens`.
    pub(crate) fn at(&self, tokens: impl ToTokens, message: impl Display) {
        self.report(syn::Error::new_spanned(tokens, message));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }
}

impl Report for Errors {
    type Mistake = syn::Error;

    fn report(&self, error: syn::Error) {
        self.0.borrow_mut().push(error);
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for error in self.0.borrow().iter() {
            tokens.extend(error.to_compile_error());
        }
    }
}

/// Fails with one mistake, which rustc shows at `tokens`.
pub(crate) fn refuse<T>(tokens: impl ToTokens, message: impl Display) -> syn::Result<T> {
    Err(syn::Error::new_spanned(tokens, message))
}
