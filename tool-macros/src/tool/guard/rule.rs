//! A `#[rule]` or a `#[question]` that a guard calls.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, Path};
use tool_syntax::name::fold;

use super::source::Source;
use crate::tokens::{assertion, nested};
use crate::tool::scope::Scope;

/// `RULE(param, ..)`: a function, and the tool's parameters that it is given.
pub(in crate::tool) struct RuleUse {
    pub rule: Path,
    pub parameters: Vec<Ident>,
    /// Whether the function is skipped when an optional argument that it needs is left out.
    pub may_be_skipped: bool,
}

impl RuleUse {
    pub(super) fn of(
        used: &tool_syntax::guard::RuleUse,
        may_be_skipped: bool,
        source: &Source,
    ) -> syn::Result<Self> {
        let mut parameters = Vec::new();
        for parameter in &used.parameters {
            parameters.push(source.parse(parameter.span)?);
        }
        Ok(Self {
            rule: source.parse(used.function.span)?,
            parameters,
            may_be_skipped,
        })
    }

    /// The calls that give the function to this `method` of the runtime's `Draft`.
    pub(super) fn draft_call(&self, method: &TokenStream, scope: &Scope<'_>) -> TokenStream {
        let lending = self.lending(scope);
        let rule = &self.rule;
        let names = scope.wire_names(&self.parameters);
        quote!(#lending .#method::<__S, (__M, __N), #rule>(#names))
    }

    /// Has rustc check that the parameters have the number, types and order that the rule takes.
    pub fn assertion(&self, scope: &Scope<'_>) -> TokenStream {
        let rule = &self.rule;
        let span = rule.span();
        let mut wants = quote_spanned!(span=> <#rule>::SUBJECTS);
        if !self.takes_a_field(scope) {
            let private = scope.private_at(span);
            let usage = self.usage(scope);
            let given = self.given(scope);
            wants = quote_spanned!(span=> #private::fits(#usage, #wants, #given));
        }
        let names = self
            .parameters
            .iter()
            .map(|ident| fold(&ident.unraw().to_string()));
        assertion(
            span,
            &quote_spanned!(span=> #wants.misplaced(&[#(#names),*])),
        )
    }

    /// Checks the types for a rule on a flattened field, which the draft must know of.
    fn lending(&self, scope: &Scope<'_>) -> TokenStream {
        if !self.takes_a_field(scope) {
            return TokenStream::new();
        }
        let rule = &self.rule;
        let given = self.given(scope);
        let usage = self.usage(scope);
        quote_spanned!(rule.span()=> .lend(#usage, <#rule>::SUBJECTS, #given))
    }

    fn usage(&self, scope: &Scope<'_>) -> TokenStream {
        let span = self.rule.span();
        let private = scope.private_at(span);
        if self.may_be_skipped {
            quote_spanned!(span=> #private::Skippable)
        } else {
            quote_spanned!(span=> #private::OnTheTool)
        }
    }

    fn takes_a_field(&self, scope: &Scope<'_>) -> bool {
        self.parameters
            .iter()
            .any(|ident| scope.argument(ident).is_none())
    }

    fn given(&self, scope: &Scope<'_>) -> TokenStream {
        let params = self.parameters.iter().map(|ident| scope.param(ident));
        nested(self.rule.span(), params)
    }
}
