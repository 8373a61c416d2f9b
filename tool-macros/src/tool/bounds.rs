//! Holds the two ends of a `range(..)` or a `length(..)`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Expr;
use tool_syntax::options::Named;

use crate::errors::{Errors, refuse};
use crate::opt::{Opt, parse_list};
use crate::options::Options;
use crate::tokens::optional;

pub(super) struct Bounds {
    pub span: Span,
    min: Option<Expr>,
    max: Option<Expr>,
}

impl Bounds {
    pub(super) fn parse(option: &Opt, errors: &Errors) -> syn::Result<Self> {
        let Ok(list) = option.list().and_then(parse_list) else {
            let name = option.name();
            return refuse(
                &option.path,
                format!("write `{name}(min = .., max = ..)`; either may be left out"),
            );
        };
        let mut options = Options::new(Ok(list), errors);
        let min = options.one("min", Opt::expr);
        let max = options.one("max", Opt::expr);
        let equal = options.one("equal", Opt::expr);
        options.finish();

        let span = option.span();
        let Some(equal) = equal else {
            return Ok(Self { span, min, max });
        };
        if min.is_some() || max.is_some() {
            return refuse(equal, "`equal` stands alone; remove `min` and `max`");
        }
        Ok(Self {
            span,
            min: Some(equal.clone()),
            max: Some(equal),
        })
    }

    /// The two ends as `Option`s with a comma between, each written by `emit_end`.
    pub(super) fn ends(&self, emit_end: impl Fn(&Expr) -> TokenStream) -> TokenStream {
        let min = optional(self.min.as_ref().map(&emit_end));
        let max = optional(self.max.as_ref().map(&emit_end));
        quote!(#min, #max)
    }
}
