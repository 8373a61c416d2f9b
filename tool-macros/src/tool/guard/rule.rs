//! `rule(RULE(param, ..))` refuses a call unless a `#[rule]` function accepts its arguments.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, Path};

use crate::errors::refuse;
use crate::opt::Opt;
use crate::tokens::nested;
use crate::tool::argument::Argument;
use crate::tool::scope::Scope;

pub(super) struct RuleGuard {
    pub used: RuleUse,
    /// Whether it is written in `#[arg(..)]`, so that the description names the argument with it.
    is_on_argument: bool,
}

/// `RULE(param, ..)`: a rule, and the tool's parameters that it is given.
pub(in crate::tool) struct RuleUse {
    pub rule: Path,
    pub parameters: Vec<Ident>,
}

impl RuleGuard {
    pub(super) fn parse(option: &Opt) -> syn::Result<Self> {
        Ok(Self {
            used: RuleUse::parse(&option.list_as()?)?,
            is_on_argument: false,
        })
    }

    /// The guard for `#[arg(rule(RULE))]` on `argument`.
    pub(super) fn on_argument(rule: &Path, argument: &Argument) -> Self {
        Self {
            used: RuleUse {
                rule: rule.clone(),
                parameters: vec![argument.ident.clone()],
            },
            // The model does not know a flattened parameter by its name.
            is_on_argument: argument.flatten.is_none(),
        }
    }

    pub(super) fn draft_call(&self, scope: &Scope<'_>) -> TokenStream {
        let rule = &self.used.rule;
        let names = scope.wire_names(&self.used.parameters);
        let is_on_argument = self.is_on_argument;
        quote!(.rule::<__S, (__M, __N), #rule>(#names, #is_on_argument))
    }
}

impl RuleUse {
    pub(super) fn parse(call: &Opt) -> syn::Result<Self> {
        let mut parameters = Vec::new();
        for parameter in call.nested()? {
            if parameter.is_bare()
                && let Some(ident) = parameter.path.get_ident()
            {
                parameters.push(ident.clone());
            } else {
                return refuse(
                    &parameter.path,
                    "a rule takes the names of this tool's parameters",
                );
            }
        }
        Ok(Self {
            rule: call.path.clone(),
            parameters,
        })
    }

    /// Has rustc check that the parameters have the number and the types that the rule takes.
    pub fn assertion(&self, scope: &Scope<'_>) -> TokenStream {
        if self.takes_a_field(scope) {
            return TokenStream::new();
        }
        let rule = &self.rule;
        let private = scope.private_at(rule.span());
        let given = self.given(scope);
        quote_spanned!(rule.span()=> const _: () = #private::fits(<#rule>::SUBJECTS, #given);)
    }

    /// Takes the assertion's place for a rule on a flattened field, which the draft must know of.
    pub(super) fn lending(&self, scope: &Scope<'_>) -> TokenStream {
        if !self.takes_a_field(scope) {
            return TokenStream::new();
        }
        let rule = &self.rule;
        let given = self.given(scope);
        quote_spanned!(rule.span()=> .lend(<#rule>::SUBJECTS, #given))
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
