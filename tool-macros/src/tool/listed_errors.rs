//! `errors(Enum::Variant, ..)`, with which a tool lists only some codes of its error type.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Path, Type};

use super::scope::Scope;
use crate::derive_error::snake_case;
use crate::errors::refuse;
use crate::opt::Opt;

pub(super) struct ListedErrors {
    option: Path,
    variants: Vec<Path>,
}

impl ListedErrors {
    pub(super) fn parse(option: &Opt) -> syn::Result<Self> {
        const FORM: &str = "list the variants with their enum, as in `errors(ShopError::Closed)`";
        if option.is_bare() {
            return refuse(&option.path, FORM);
        }
        let mut variants = Vec::new();
        for variant in option.nested()? {
            if !variant.is_bare() || variant.path.segments.len() < 2 {
                return refuse(&variant.path, FORM);
            }
            variants.push(variant.path);
        }
        Ok(Self {
            option: option.path.clone(),
            variants,
        })
    }

    /// A call on the draft. Its closure makes rustc check that the error type has each variant.
    pub(super) fn draft_call(&self, returned: &Type, scope: &Scope<'_>) -> TokenStream {
        let variants = &self.variants;
        let names = variants
            .iter()
            .filter_map(|variant| variant.segments.last());
        let codes = names.map(|name| snake_case(&name.ident.unraw().to_string()));
        let private = scope.private_at(self.option.span());
        let can_fail = quote_spanned!(self.option.span()=> #private::can_fail::<#returned, _>);
        let check = quote!(|__error| { #(_ = ::core::matches!(__error, #variants { .. });)* });
        quote!(.errors(&[#(#codes),*], #can_fail(#check)))
    }
}
