//! A path into a call's arguments or its result, such as `payments.id` or `return.cards.*`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitStr, Token};

#[derive(Clone)]
pub(super) struct Place {
    /// A parameter's name in Rust, or `return`.
    pub root: Ident,
    /// JSON names, or `*`.
    steps: Vec<String>,
}

impl Parse for Place {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let root = if input.peek(Token![return]) || input.peek(Ident) {
            input.call(Ident::parse_any)?
        } else {
            return Err(input.error("expected a parameter's name, or a path such as `return.id`"));
        };
        let mut steps = Vec::new();
        while input.parse::<Option<Token![.]>>()?.is_some() {
            if input.parse::<Option<Token![*]>>()?.is_some() {
                steps.push("*".to_owned());
            } else if input.peek(LitStr) {
                steps.push(input.parse::<LitStr>()?.value());
            } else if input.peek(Ident::peek_any) {
                steps.push(input.call(Ident::parse_any)?.unraw().to_string());
            } else {
                return Err(
                    input.error("expected a JSON name or `*`; a path crosses lists by itself")
                );
            }
        }
        Ok(Self { root, steps })
    }
}

impl Place {
    pub(super) fn is_result(&self) -> bool {
        self.root == "return"
    }

    pub(super) fn is_a_bare_parameter(&self) -> bool {
        self.steps.is_empty() && !self.is_result()
    }

    pub(super) fn span(&self) -> Span {
        self.root.span()
    }

    pub(super) fn text(&self) -> String {
        let mut names = vec![self.root.to_string()];
        names.extend(self.steps.clone());
        names.join(".")
    }

    /// The runtime's `Spelt`. `param` is the expression for the root, if that is a parameter.
    pub(super) fn spelt(&self, param: &dyn ToTokens, private: &TokenStream) -> TokenStream {
        let steps = &self.steps;
        if self.is_result() {
            quote!(#private::Spelt::result(&[#(#steps),*]))
        } else {
            quote!(#private::Spelt::parameter(#param, &[#(#steps),*]))
        }
    }
}
