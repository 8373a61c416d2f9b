//! A path into a call's arguments or its result, such as `payments.id` or `return.cards.*`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitStr, Path, Token};

use crate::tool::scope::Scope;

#[derive(Clone)]
pub(super) struct Place {
    /// A parameter's name in Rust, or `return`.
    pub root: Ident,
    /// The root, if it is a JSON name in quotes, as a flattened field's may have to be.
    quoted: Option<String>,
    /// JSON names, or `*`.
    steps: Vec<String>,
}

impl Parse for Place {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut quoted = None;
        let root = if input.peek(LitStr) {
            let name: LitStr = input.parse()?;
            quoted = Some(name.value());
            Ident::new("quoted", name.span())
        } else if input.peek(Token![return]) || input.peek(Ident) {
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
        Ok(Self {
            root,
            quoted,
            steps,
        })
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
        let mut names = vec![self.quoted.clone().unwrap_or(self.root.to_string())];
        names.extend(self.steps.clone());
        names.join(".")
    }

    /// The root, if the compiler can look for it among this tool's parameters.
    pub(super) fn parameter(&self) -> Option<&Ident> {
        (!self.is_result() && self.quoted.is_none()).then_some(&self.root)
    }

    /// The `Param` of the root, in this tool.
    pub(super) fn my_param(&self, scope: &Scope<'_>) -> TokenStream {
        match &self.quoted {
            Some(name) => scope.field(name, self.span()),
            None => scope.key(&self.root),
        }
    }

    /// The `Param` of the root, in the other `tool`. `Declared::Keys` explains the struct.
    pub(super) fn their_param(&self, tool: &Path, scope: &Scope<'_>) -> TokenStream {
        if let Some(name) = &self.quoted {
            return scope.field(name, self.span());
        }
        let private = &scope.private;
        let root = &self.root;
        let field = scope.field(&root.unraw().to_string(), root.span());
        quote! {{
            struct __Fields { #root: #private::Param<#private::Field> }
            <#tool as #private::Declared>::keys(__Fields { #root: #field }).#root
        }}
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
