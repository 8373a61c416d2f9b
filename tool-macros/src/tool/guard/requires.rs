//! `requires(TOOL(key, ..), ..)` refuses a call until another tool has succeeded with those keys.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;

use super::earlier::{Earlier, Head, Need};
use super::options::window_and_wording;
use crate::errors::{Errors, refuse};
use crate::opt::{Opt, parse_list};
use crate::options::Options;
use crate::tool::scope::Scope;

pub(super) struct Requires {
    /// Any of them will do.
    lookups: Vec<Earlier>,
    resets: Vec<Earlier>,
    /// The calls of the builder's other methods.
    options: TokenStream,
}

impl Requires {
    pub(super) fn parse(option: &Opt, errors: &Errors) -> syn::Result<Self> {
        let Head { calls, rest } = option.list_as()?;
        let mut list = parse_list(rest)?;
        for second in list.extract_if(.., |item| looks_like_a_tool(item)) {
            errors.at(
                &second.path,
                "`requires` names one tool; repeat it for each one that is needed",
            );
        }
        let mut options = Options::new(Ok(list), errors);
        let mut method_calls = TokenStream::new();
        if options.flag("once").is_some() {
            method_calls.extend(quote!(.once()));
        }
        method_calls.extend(window_and_wording(&mut options));
        let resets = options.all("reset_by", parse_resets);
        options.finish();
        Ok(Self {
            lookups: calls,
            resets: resets.into_iter().flatten().collect(),
            options: method_calls,
        })
    }

    /// `handle` is that of the tool which has this guard.
    pub(super) fn check(&self, handle: &Ident, errors: &Errors) {
        if self
            .lookups
            .iter()
            .all(|lookup| lookup.tool.is_ident(handle))
        {
            errors.at(
                &self.lookups[0].tool,
                "a tool cannot require itself, or it could never run",
            );
        }
        for lookup in &self.lookups {
            lookup.check("requires", errors);
        }
        for change in &self.resets {
            change.check("reset_by", errors);
        }
    }

    /// This tool's parameters among the keys.
    pub(super) fn parameters(&self) -> impl Iterator<Item = &Ident> {
        self.lookups
            .iter()
            .chain(&self.resets)
            .flat_map(Earlier::parameters)
    }

    pub(super) fn needs(&self, scope: &Scope<'_>) -> Vec<TokenStream> {
        let need = match self.lookups.len() {
            1 => Need::Lookup,
            _ => Need::OneOfTheLookups,
        };
        let lookups = self.lookups.iter().map(|lookup| lookup.needs(need, scope));
        let resets = self
            .resets
            .iter()
            .map(|change| change.needs(Need::Start, scope));
        lookups.chain(resets).collect()
    }

    pub(super) fn draft_call(&self, scope: &Scope<'_>) -> TokenStream {
        let runtime = scope.runtime;
        let first = self.lookups[0].pattern(scope);
        let others = self.lookups[1..].iter().map(|lookup| lookup.pattern(scope));
        let resets = self.resets.iter().map(|change| change.pattern(scope));
        let options = &self.options;
        quote! {
            .guard(#runtime::guard::Guard::Requires(
                #runtime::Prerequisite::matching(#first) #(.or(#others))* #(.reset_by(#resets))* #options
            ))
        }
    }
}

fn parse_resets(option: &Opt) -> syn::Result<Vec<Earlier>> {
    let Head { calls, rest } = option.list_as()?;
    if !rest.is_empty() {
        return refuse(rest, "`reset_by` names one tool; repeat it for each one");
    }
    Ok(calls)
}

/// Tells a second tool from a misspelt option. Only `reset_by` takes a list or has `_` or `::`.
fn looks_like_a_tool(item: &Opt) -> bool {
    let name = item.name();
    let is_reset_by = tool_syntax::name::nearest(&name, ["reset_by"]).is_some();
    !is_reset_by && (item.list().is_ok() || (item.is_bare() && name.contains(['_', ':'])))
}
