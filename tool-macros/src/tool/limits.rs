//! The constraints of `#[arg(..)]`: parsed, checked against the type, and handed to the runtime.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Expr, Lit, LitStr, Path};
use tool_syntax::format::Format;
use tool_syntax::pattern::Pattern;

use crate::errors::{Errors, suggest};
use crate::literal::{self, is_literal, ungroup, widened};
use crate::opt::{Opt, parse_list};
use crate::options::Options;
use crate::tokens::{assertion, optional};

#[derive(Default)]
pub(super) struct Limits {
    range: Option<Bounds>,
    length: Option<Bounds>,
    /// The compiled form is there for a literal.
    pattern: Option<(Span, Expr, Option<Pattern>)>,
    format: Option<(Span, &'static Format)>,
    inner: Option<(Span, Box<Limits>)>,
}

struct Bounds {
    span: Span,
    ends: [Option<Expr>; 2],
}

impl Limits {
    pub(super) fn parse(options: &mut Options<'_>) -> Self {
        let errors = options.errors;
        let range = options.one("range", |option| Bounds::parse(option, errors));
        let length = options.one("length", |option| Bounds::parse(option, errors));
        let pattern = options.one("pattern", |option| {
            let source: Expr = option.list_as()?;
            let compiled = literal::string(&source).map(|text| {
                Pattern::new(&text.value()).map_err(|why| syn::Error::new_spanned(text, why))
            });
            Ok((option.span(), source, compiled.transpose()?))
        });
        let named = |name: &'static str| move |flag: Path| LitStr::new(name, flag.span());
        let formats = [
            options.flag("email").map(named("email")),
            options.flag("url").map(named("uri")),
            options.one("format", Opt::string),
        ];
        let mut formats = formats.into_iter().flatten();
        let format = formats.next().and_then(|name| {
            let format = Format::named(&name.value());
            if format.is_none() {
                let known: Vec<&str> = Format::names().collect();
                errors.at(
                    &name,
                    format!(
                        "this format is not enforced; {}",
                        suggest(&name.value(), known)
                    ),
                );
            }
            Some((name.span(), format?))
        });
        formats.for_each(|second| errors.at(second, "a string has one format; remove one"));
        let inner = options.one("inner", |option| {
            let mut options = Options::new(parse_list(option.list()?), errors);
            let inner = Self::parse(&mut options);
            options.finish();
            Ok((option.span(), Box::new(inner)))
        });
        Self {
            range,
            length,
            pattern,
            format,
            inner,
        }
    }

    /// What can be said of a literal default or example without knowing the type.
    pub(super) fn check_sample(&self, sample: &Expr, errors: &Errors) {
        if let (Expr::Array(array), Some((_, inner))) = (sample, &self.inner) {
            array
                .elems
                .iter()
                .for_each(|item| inner.check_sample(item, errors));
        }
        let Some(text) = literal::string(sample) else {
            return;
        };
        if self
            .pattern
            .iter()
            .filter_map(|(_, _, compiled)| compiled.as_ref())
            .any(|pattern| !pattern.is_match(&text.value()))
        {
            errors.at(
                sample,
                "this value does not match the parameter's own `pattern`",
            );
        } else if let Some((_, format)) = self
            .format
            .filter(|(_, format)| !format.accepts(&text.value()))
        {
            errors.at(
                sample,
                format!(
                    "by the parameter's own format, this value must be {}",
                    format.form
                ),
            );
        }
    }

    /// Constants that fail to evaluate if the constraints do not suit `shape` or each other.
    pub(super) fn deferred_checks(
        &self,
        private: &TokenStream,
        shape: &TokenStream,
        inner_shape: &TokenStream,
    ) -> TokenStream {
        let mut checks = TokenStream::new();
        for (bounds, method) in [(&self.range, quote!(range)), (&self.length, quote!(length))] {
            let ends = Bounds::ends(bounds.as_ref(), private);
            checks.extend(
                bounds
                    .iter()
                    .map(|bounds| assertion(bounds.span, &quote!(#shape.#method(#ends)))),
            );
        }
        let for_text = self
            .pattern
            .iter()
            .map(|(span, ..)| *span)
            .chain(self.format.map(|(span, _)| span));
        checks.extend(for_text.map(|span| assertion(span, &quote!(#shape.text()))));
        if let Some((span, inner)) = &self.inner {
            checks.extend(assertion(*span, &quote!(#shape.collection())));
            checks.extend(inner.deferred_checks(
                private,
                inner_shape,
                &quote!(#private::Shape::Unknown),
            ));
        }
        checks
    }

    pub(super) fn deferred_sample_check(
        &self,
        private: &TokenStream,
        shape: &TokenStream,
        sample: &Expr,
    ) -> Option<TokenStream> {
        let size = |size: usize| bound(&syn::parse_quote!(#size), private);
        let (kind, value) = match ungroup(sample) {
            _ if !is_literal(sample) => return None,
            Expr::Array(array) => (quote!(List), Some(size(array.elems.len()))),
            Expr::Lit(syn::ExprLit {
                lit: Lit::Str(text),
                ..
            }) => (quote!(Text), Some(size(text.value().chars().count()))),
            Expr::Lit(syn::ExprLit {
                lit: Lit::Char(_), ..
            }) => (quote!(Text), Some(size(1))),
            Expr::Lit(syn::ExprLit {
                lit: Lit::Bool(_), ..
            }) => (quote!(Bool), None),
            number => (quote!(Number), Some(bound(number, private))),
        };
        let value = value.map(|value| quote!((#value)));
        let (range, length) = (
            Bounds::ends(self.range.as_ref(), private),
            Bounds::ends(self.length.as_ref(), private),
        );
        Some(assertion(
            sample.span(),
            &quote!(#shape.literal(#private::Literal::#kind #value, [#range], [#length])),
        ))
    }

    /// A runtime `Limit` for each constraint.
    pub(super) fn emit(&self, private: &TokenStream) -> Vec<TokenStream> {
        let mut all = Vec::new();
        all.extend(self.range.iter().map(|bounds| {
            (
                quote!(Range),
                Bounds::each(Some(bounds), |end| {
                    let end = widened(end);
                    quote!(#private::sample(#end).unwrap_or_default())
                }),
            )
        }));
        all.extend(self.length.iter().map(|bounds| {
            (
                quote!(Length),
                Bounds::each(Some(bounds), |end| {
                    let end = widened(end);
                    quote!((#end) as usize)
                }),
            )
        }));
        all.extend(
            self.pattern
                .iter()
                .map(|(_, source, _)| (quote!(Pattern), source.to_token_stream())),
        );
        all.extend(
            self.format
                .map(|(_, format)| (quote!(Format), format.name.to_token_stream())),
        );
        all.extend(self.inner.iter().map(|(_, inner)| {
            let inner = inner.emit(private);
            (quote!(Inner), quote!(::std::vec![#(#inner),*]))
        }));
        all.into_iter()
            .map(|(variant, fields)| quote!(#private::Limit::#variant(#fields)))
            .collect()
    }
}

impl Bounds {
    fn parse(option: &Opt, errors: &Errors) -> syn::Result<Self> {
        let usage = format!(
            "write `{}(min = .., max = ..)`; either may be left out",
            option.name()
        );
        let all = option
            .list()
            .and_then(parse_list)
            .map_err(|_| syn::Error::new_spanned(&option.path, usage))?;
        let mut options = Options::new(Ok(all), errors);
        let (min, max, equal) = (
            options.one("min", Opt::expr),
            options.one("max", Opt::expr),
            options.one("equal", Opt::expr),
        );
        options.finish();
        match equal {
            Some(equal) if min.is_some() || max.is_some() => Err(syn::Error::new_spanned(
                equal,
                "`equal` stands alone; remove `min` and `max`",
            )),
            Some(equal) => Ok(Self {
                span: option.span(),
                ends: [Some(equal.clone()), Some(equal)],
            }),
            None => Ok(Self {
                span: option.span(),
                ends: [min, max],
            }),
        }
    }

    /// The two ends as `Option`s, with a comma between.
    fn each(bounds: Option<&Self>, emit: impl Fn(&Expr) -> TokenStream) -> TokenStream {
        let ends = [0, 1].map(|end| {
            optional(
                bounds
                    .and_then(|bounds| bounds.ends[end].as_ref())
                    .map(&emit),
            )
        });
        quote!(#(#ends),*)
    }

    fn ends(bounds: Option<&Self>, private: &TokenStream) -> TokenStream {
        Self::each(bounds, |end| bound(end, private))
    }
}

fn bound(number: &Expr, private: &TokenStream) -> TokenStream {
    let number = widened(number);
    quote!(#private::Bound((#number) as i128, (#number) as f64))
}
