//! Spells what generated code refers to: the runtime, the tool's handle and its arguments.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Ident, Path};

use super::argument::{self, Argument};
use crate::tokens::respan;

pub(super) struct Scope<'a> {
    /// The path to the runtime's `__private`.
    pub private: TokenStream,
    pub runtime: &'a Path,
    pub handle: &'a Ident,
    arguments: &'a [Argument],
}

impl<'a> Scope<'a> {
    pub(super) fn new(runtime: &'a Path, handle: &'a Ident, arguments: &'a [Argument]) -> Self {
        Self {
            private: quote!(#runtime::__private),
            runtime,
            handle,
            arguments,
        }
    }

    /// The path to `__private` as if the user had written it at `span`, so that errors show there.
    pub(super) fn private_at(&self, span: Span) -> TokenStream {
        respan(&self.private, span)
    }

    /// The handle's typed `Param` for the argument `ident`.
    pub(super) fn param(&self, ident: &Ident) -> TokenStream {
        let private = self.private_at(ident.span());
        let handle = respan(self.handle, ident.span());
        quote_spanned!(ident.span()=> <#handle as #private::Declared>::PARAMS.#ident)
    }

    /// A slice of the names that the model sees for the arguments `idents`.
    pub(super) fn wire_names(&self, idents: &[Ident]) -> TokenStream {
        let names = idents
            .iter()
            .filter_map(|ident| argument::find(self.arguments, ident))
            .map(|argument| &argument.wire_name);
        quote!(&[#(#names),*])
    }
}
