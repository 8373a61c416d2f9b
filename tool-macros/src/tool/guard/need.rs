//! Another tool that a guard names, which `catalog!` checks is in the catalog.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Path;

use crate::tool::scope::Scope;

/// How a guard depends on the other tool.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// The other tool must have succeeded first.
    Lookup,
    /// The other tool, or one of its alternatives, must have succeeded first.
    OneOfTheLookups,
    /// The other tool's start is watched.
    Start,
}

impl Need {
    /// The runtime's `Needs`. Its errors are worded here, since a constant cannot format text.
    pub(super) fn of(self, tool: &Path, scope: &Scope<'_>) -> TokenStream {
        let Scope {
            private, handle, ..
        } = scope;
        let shown = tool
            .segments
            .last()
            .map(|last| last.ident.to_string())
            .unwrap_or_default();
        let is_a_lookup = self != Self::Start;
        let comes_first = self == Self::Lookup;
        let verb = if is_a_lookup {
            "requires"
        } else {
            "has a guard on"
        };
        let missing = ["catalog", "role"].map(|place| {
            format!("`{handle}` {verb} `{shown}`, which is not in this {place}; add it")
        });
        quote! {
            #private::Needs {
                id: <#tool as #private::Declared>::ID,
                is_a_lookup: #is_a_lookup,
                comes_first: #comes_first,
                missing: [#(#missing),*],
            }
        }
    }
}
