//! `limit(..)` caps the calls, the successes, a sum or the number of different values.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, Token};

use super::options::Restriction;
use super::place::Place;
use super::quantity::check_not_zero;
use crate::errors::{Errors, refuse};
use crate::opt::{Opt, parse_list};
use crate::options::Options;
use crate::tool::scope::Scope;

pub(super) struct Limit {
    measure: Measure,
    max: Expr,
    per: Vec<Place>,
    name: Option<syn::LitStr>,
    pub restriction: Restriction,
}

enum Measure {
    Calls,
    Successes,
    Sum(Place),
    Distinct(Place),
}

impl Limit {
    /// `None` if a mistake in it has been reported.
    pub(super) fn parse(option: &Opt, errors: &Errors) -> syn::Result<Option<Self>> {
        let earlier_errors = errors.len();
        let mut options = Options::new(Ok(parse_list(option.list()?)?), errors);
        let measures = [
            options.one("calls", |calls| Ok((Measure::Calls, calls.expr()?))),
            options.one("successes", |successes| {
                Ok((Measure::Successes, successes.expr()?))
            }),
            options.one("sum", |sum| of_a_path(sum, Measure::Sum)),
            options.one("distinct", |distinct| {
                of_a_path(distinct, Measure::Distinct)
            }),
        ];
        let per = options.one("per", |per| {
            Punctuated::<Place, Token![,]>::parse_terminated.parse2(per.list()?)
        });
        let name = options.one("name", Opt::string);
        let restriction = Restriction::parse(&mut options);
        options.finish();

        let mut measures = measures.into_iter().flatten();
        let Some((measure, max)) = measures.next() else {
            if errors.len() > earlier_errors {
                return Ok(None);
            }
            let message =
                "a limit needs `calls = N`, `successes = N`, `sum(..) = N` or `distinct(..) = N`";
            return refuse(&option.path, message);
        };
        if let Some((_, second)) = measures.next() {
            return refuse(
                second,
                "a limit counts one thing; write another `limit(..)` for this",
            );
        }
        Ok(Some(Self {
            measure,
            max,
            per: per.into_iter().flatten().collect(),
            name,
            restriction,
        }))
    }

    fn places(&self) -> impl Iterator<Item = &Place> {
        let measured = match &self.measure {
            Measure::Calls | Measure::Successes => None,
            Measure::Sum(place) | Measure::Distinct(place) => Some(place),
        };
        self.per.iter().chain(measured)
    }

    pub(super) fn check(&self, errors: &Errors) {
        // With `else = approval`, a limit of 0 asks about every call.
        if !self.restriction.asks {
            check_not_zero(&self.max, errors);
        }
        for place in self.places().filter(|place| place.is_result()) {
            errors.at(
                &place.root,
                "a limit is judged before the call, so it cannot name `return`",
            );
        }
    }

    pub(super) fn parameters(&self) -> impl Iterator<Item = &Ident> {
        self.places().filter_map(Place::parameter)
    }

    /// The parameter that it adds up, if that is a bare one.
    pub(super) fn summed(&self) -> Option<&Ident> {
        match &self.measure {
            Measure::Sum(place) if place.is_a_bare_parameter() => place.parameter(),
            _ => None,
        }
    }

    pub(super) fn draft_call(&self, scope: &Scope<'_>) -> TokenStream {
        let runtime = scope.runtime;
        let spelt = |place: &Place| place.spelt(&place.my_param(scope), &scope.private);
        let max = &self.max;
        let mut limit = match &self.measure {
            Measure::Calls => quote!(#runtime::guard::Limit::calls(#max)),
            Measure::Successes => quote!(#runtime::guard::Limit::successes(#max)),
            Measure::Sum(place) => {
                let place = spelt(place);
                quote!(#place.sum(#max))
            }
            Measure::Distinct(place) => {
                let place = spelt(place);
                quote!(#place.distinct(#max))
            }
        };
        for place in self.per.iter().map(spelt) {
            limit = quote!(#place.divides(#limit));
        }
        if let Some(name) = &self.name {
            limit.extend(quote!(.named(#name)));
        }
        let options = &self.restriction.calls;
        quote!(.guard(#runtime::guard::Guard::Limit(#limit #options)))
    }
}

fn of_a_path(option: &Opt, measure: fn(Place) -> Measure) -> syn::Result<(Measure, Expr)> {
    let (place, max) = option.list_and_value()?;
    Ok((measure(place), max))
}
