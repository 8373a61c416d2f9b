//! Gathers mistakes, so that all of them are reported together.

use std::cell::RefCell;
use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

/// The mistakes so far. It is a `RefCell` because nested lists of options add to it at once.
#[derive(Default)]
pub(crate) struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    /// Records a mistake, which rustc shows at `tokens`.
    pub(crate) fn at(&self, tokens: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }

    /// Like `Result::ok`, but records the error.
    pub(crate) fn ok<T>(&self, result: syn::Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.push(error);
                None
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    fn push(&self, error: syn::Error) {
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

/// The end of a message about a misspelt name.
pub(crate) fn suggest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(near) = tool_syntax::name::nearest(given, known.iter().copied()) {
        format!("did you mean `{near}`?")
    } else if known.is_empty() {
        "remove it".to_owned()
    } else {
        format!("use one of `{}`", known.join("`, `"))
    }
}
