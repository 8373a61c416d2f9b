//! A `#[rule]` or a `#[question]` that a guard calls.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, Path};

use super::source::Source;
use crate::tokens::nested;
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

    /// Has rustc check that the parameters have the number and the types that the rule takes.
    pub fn assertion(&self, scope: &Scope<'_>) -> TokenStream {
        if self.takes_a_field(scope) {
            return TokenStream::new();
        }
        let rule = &self.rule;
        let private = scope.private_at(rule.span());
        let given = self.given(scope);
        let usage = self.usage(scope);
        quote_spanned!(rule.span()=> const _: () = #private::fits(#usage, <#rule>::SUBJECTS, #given);)
    }

    /// Takes the assertion's place for a rule on a flattened field, which the draft must know of.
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
