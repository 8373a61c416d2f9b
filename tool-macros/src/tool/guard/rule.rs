//! `rule(RULE(param, ..))` refuses a call unless a `#[rule]` function accepts its arguments.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, Path};

use crate::errors::refuse;
use crate::opt::Opt;
use crate::tokens::nested;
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
    pub(super) fn on_argument(rule: &Path, argument: &Ident) -> Self {
        Self {
            used: RuleUse {
                rule: rule.clone(),
                parameters: vec![argument.clone()],
            },
            is_on_argument: true,
        }
    }

    pub(super) fn draft_call(&self, scope: &Scope<'_>) -> TokenStream {
        let rule = &self.used.rule;
        let names = scope.wire_names(&self.used.parameters);
        let is_on_argument = self.is_on_argument;
        quote!(.rule::<__S, #rule>(#names, #is_on_argument))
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
        let rule = &self.rule;
        let private = scope.private_at(rule.span());
        let params = self.parameters.iter().map(|ident| scope.param(ident));
        let given = nested(rule.span(), params);
        quote_spanned!(rule.span()=> const _: () = #private::fits(<#rule>::SUBJECTS, #given);)
    }
}
