//! Collects an item's doc comment, to check it now and to hand it to the runtime as written.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, Meta};
use tool_syntax::docs::Docs;

use crate::literal;

/// The values of `#[doc = ..]` attributes, each an expression that gives a `&str`.
pub(crate) struct DocLines {
    pub lines: Vec<Expr>,
}

impl DocLines {
    pub(crate) fn of(attributes: &[Attribute]) -> Self {
        let mut lines = Vec::new();
        for attribute in attributes {
            if let Meta::NameValue(pair) = &attribute.meta
                && pair.path.is_ident("doc")
            {
                lines.push(pair.value.clone());
            }
        }
        Self { lines }
    }

    /// `None` if some line is a macro call, which only the catalog's build can read.
    pub(crate) fn parse(&self) -> Option<Docs> {
        let mut texts = Vec::new();
        for line in &self.lines {
            texts.push(literal::string(line)?.value());
        }
        Some(Docs::parse(&texts))
    }

    /// Whether the summary is known to be missing. Lines that cannot be read yet may hold one.
    pub(crate) fn lack_a_summary(&self) -> bool {
        self.parse().is_some_and(|docs| docs.summary.is_empty())
    }
}

impl ToTokens for DocLines {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let lines = &self.lines;
        tokens.extend(quote!(&[#(#lines),*]));
    }
}
