//! A parameter that the model fills in, with its `#[arg(..)]`.

use proc_macro2::Span;
use syn::{Expr, Ident, LitStr, Path, Type};

use super::limits::Limits;
use crate::doc_lines::DocLines;
use crate::errors::Errors;
use crate::function::parameter::{Origin, Parameter};
use crate::opt::Opt;
use crate::options::Options;

pub(super) struct Argument {
    pub ident: Ident,
    /// The name that the model sees.
    pub name: LitStr,
    pub docs: DocLines,
    pub declared: Type,
    pub owned: Type,
    pub limits: Limits,
    /// A bare `default` has no expression.
    pub default: Option<(Span, Option<Expr>)>,
    pub examples: Vec<Expr>,
    pub rules: Vec<Path>,
    pub sensitive: bool,
}

impl Argument {
    /// `None` for `#[state]` and `#[context]`.
    pub(super) fn parse(parameter: &Parameter, errors: &Errors) -> Option<Self> {
        let Origin::Model(decoded) = &parameter.origin else {
            return None;
        };
        let mut options = Options::of(&parameter.attributes, "arg", errors);
        let argument = Self {
            ident: parameter.ident.clone(),
            docs: DocLines::of(&parameter.attributes),
            declared: parameter.declared.clone(),
            owned: decoded.owned.clone(),
            limits: Limits::parse(&mut options),
            default: options.one("default", |option| {
                Ok((
                    option.span(),
                    if option.is_bare() {
                        None
                    } else {
                        Some(option.expr()?)
                    },
                ))
            }),
            examples: options.all("example", Opt::expr),
            name: options
                .one("rename", Opt::string)
                .unwrap_or_else(|| LitStr::new(&parameter.name(), parameter.ident.span())),
            rules: options.all("rule", Opt::list_as),
            sensitive: options.flag("sensitive").is_some(),
        };
        options.finish();
        Some(argument)
    }

    /// The default, if it is written out, and the examples.
    pub(super) fn samples(&self) -> impl Iterator<Item = &Expr> {
        self.default
            .iter()
            .filter_map(|(_, value)| value.as_ref())
            .chain(&self.examples)
    }
}
