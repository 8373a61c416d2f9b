//! Spells what generated code refers to: the runtime, the tool's handle and its arguments.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Ident, Path};

use super::argument::{self, Argument};
use crate::tokens::respan;

pub(super) struct Scope<'a> {
    /// The path to the runtime's `__private`.
    pub private: TokenStream,
    pub handle: &'a Ident,
    arguments: &'a [Argument],
}

impl<'a> Scope<'a> {
    pub(super) fn new(runtime: &Path, handle: &'a Ident, arguments: &'a [Argument]) -> Self {
        Self {
            private: quote!(#runtime::__private),
            handle,
            arguments,
        }
    }

    /// The path to `__private` as if the user had written it at `span`, so that errors show there.
    pub(super) fn private_at(&self, span: Span) -> TokenStream {
        respan(&self.private, span)
    }

    pub(super) fn argument(&self, ident: &Ident) -> Option<&'a Argument> {
        argument::find(self.arguments, ident)
    }

    /// The typed `Param` for the argument `ident`, or else for the flattened field of that name.
    pub(super) fn param(&self, ident: &Ident) -> TokenStream {
        let private = self.private_at(ident.span());
        match self.argument(ident) {
            None => self.field(&ident.unraw().to_string(), ident.span()),
            Some(Argument {
                flatten: Some(_),
                owned,
                wire_name,
                ..
            }) => {
                quote_spanned!(ident.span()=> #private::Param::<#owned>::new(#wire_name))
            }
            Some(_) => {
                let handle = respan(self.handle, ident.span());
                quote_spanned!(ident.span()=> <#handle as #private::Declared>::PARAMS.#ident)
            }
        }
    }

    /// The `Param` that a key names. A flattened struct is no key, so its name means a field.
    pub(super) fn key(&self, ident: &Ident) -> TokenStream {
        match self.argument(ident) {
            Some(argument) if argument.flatten.is_none() => self.param(ident),
            _ => self.field(&ident.unraw().to_string(), ident.span()),
        }
    }

    /// The `Param` for a name that is checked only when the catalog is built.
    pub(super) fn field(&self, name: &str, span: Span) -> TokenStream {
        let private = self.private_at(span);
        quote_spanned!(span=> #private::Param::<#private::Field>::new(#name))
    }

    /// A slice of the names that the model sees for the arguments `idents`.
    pub(super) fn wire_names(&self, idents: &[Ident]) -> TokenStream {
        let names = idents.iter().map(|ident| match self.argument(ident) {
            Some(argument) => argument.wire_name.value(),
            None => ident.unraw().to_string(),
        });
        quote!(&[#(#names),*])
    }
}
