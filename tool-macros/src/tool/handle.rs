//! Generates a tool's handle: the hidden struct through which other items refer to the tool.
//!
//! A struct with braces lives among types and a function among values, so the two can share a name
//! and one `use` imports both. The handle has a typed field for each argument, which makes a wrong
//! key in `requires(..)` a type error.

use proc_macro2::TokenStream;
use quote::quote;

use super::model::Tool;
use crate::tokens::allow_lints;

/// The parts of a handle that differ between a working tool and its fallback.
pub(super) struct Contents {
    /// A `Needs` for each prerequisite.
    pub needs: Vec<TokenStream>,
    /// The `where` predicates on the state `__S`.
    pub predicates: TokenStream,
    /// The body of `Runs::build`.
    pub build: TokenStream,
    pub assertions: TokenStream,
}

pub(super) fn define(tool: &Tool<'_>, contents: Contents) -> TokenStream {
    let Contents {
        needs,
        predicates,
        build,
        assertions,
    } = contents;
    let runtime = &tool.runtime;
    let handle = &tool.handle;
    let name = &tool.name;
    let visibility = &tool.function.visibility;
    let private = quote!(#runtime::__private);
    let allow = allow_lints();

    let mut fields = Vec::new();
    let mut params = Vec::new();
    for argument in &tool.arguments {
        let ident = &argument.ident;
        let owned = &argument.owned;
        let wire_name = &argument.wire_name;
        fields.push(quote!(pub #ident: #private::Param<#owned>));
        params.push(quote!(#ident: #private::Param::new(#wire_name)));
    }

    // Two tools may share a name, so the ID also covers where each is declared.
    let identity = format!("::{handle}::{}", name.value());
    let id = quote! {
        #private::hash(::core::concat!(::core::module_path!(), #identity, ::core::line!()))
    };
    quote! {
        #[doc(hidden)]
        #allow
        #visibility struct #handle { #(#fields,)* }

        #allow
        const _: () = {
            use #private::prelude::*;

            impl #private::Declared for #handle {
                const NAME: &'static str = #name;
                const ID: u64 = #id;
                const PARAMS: Self = Self { #(#params,)* };
                const NEEDS: &'static [#private::Needs] = &[#(#needs),*];
            }

            impl<__S> #private::Runs<__S> for #handle where #predicates {
                fn build() -> ::core::result::Result<#runtime::Tool, #runtime::CatalogError> {
                    #build
                }
            }

            #assertions
        };
    }
}
