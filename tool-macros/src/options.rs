//! Reads a list of options such as `read_only, timeout = "5s", requires(..)`.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Ident, Lit, LitStr, Meta, Path, Token, parse_quote};

use crate::errors::{Errors, suggest};

/// `name`, `name = value` or `name(list)`.
pub(crate) struct Opt {
    pub path: Path,
    value: Option<Expr>,
    list: Option<TokenStream>,
}

impl Parse for Opt {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut option = Self {
            path: input.parse()?,
            value: None,
            list: None,
        };
        if input.parse::<Option<Token![=]>>()?.is_some() {
            option.value = Some(ungroup(input.parse()?));
        } else if input.peek(syn::token::Paren) {
            let list;
            syn::parenthesized!(list in input);
            option.list = Some(list.parse()?);
        }
        Ok(option)
    }
}

/// `macro_rules!` wraps what it substitutes in invisible groups.
pub(crate) fn ungroup(expr: Expr) -> Expr {
    match expr {
        Expr::Group(group) => ungroup(*group.expr),
        other => other,
    }
}

impl Opt {
    pub(crate) fn name(&self) -> String {
        self.path.to_token_stream().to_string()
    }

    pub(crate) fn span(&self) -> Span {
        self.path.span()
    }

    pub(crate) fn is_bare(&self) -> bool {
        self.value.is_none() && self.list.is_none()
    }

    fn misspelt<T>(&self, rest: &str) -> syn::Result<T> {
        Err(syn::Error::new_spanned(
            &self.path,
            format!("write `{}{rest}`", self.name()),
        ))
    }

    pub(crate) fn expr(&self) -> syn::Result<Expr> {
        self.value
            .clone()
            .map_or_else(|| self.misspelt(" = .."), Ok)
    }

    pub(crate) fn string(&self) -> syn::Result<LitStr> {
        self.value
            .as_ref()
            .and_then(string)
            .map_or_else(|| self.misspelt(" = \"..\""), Ok)
    }

    pub(crate) fn value_as<T: Parse>(&self) -> syn::Result<T> {
        syn::parse2(self.expr()?.to_token_stream())
    }

    pub(crate) fn list(&self) -> syn::Result<TokenStream> {
        self.list
            .clone()
            .filter(|list| !list.is_empty())
            .map_or_else(|| self.misspelt("(..)"), Ok)
    }

    pub(crate) fn list_as<T: Parse>(&self) -> syn::Result<T> {
        syn::parse2(self.list()?)
    }

    /// The options inside `name(..)`, and none for a bare `name`.
    pub(crate) fn nested(&self) -> syn::Result<Vec<Opt>> {
        if self.value.is_some() {
            self.misspelt("(..)")
        } else {
            parse_list(self.list.clone().unwrap_or_default())
        }
    }
}

pub(crate) fn string(expr: &Expr) -> Option<LitStr> {
    match ungroup(expr.clone()) {
        Expr::Lit(syn::ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Some(text),
        _ => None,
    }
}

pub(crate) fn parse_list(tokens: TokenStream) -> syn::Result<Vec<Opt>> {
    Ok(Punctuated::<Opt, Token![,]>::parse_terminated
        .parse2(tokens)?
        .into_iter()
        .collect())
}

/// Hands out options by name. Whatever was never asked for is unknown, so each keyword is written once.
pub(crate) struct Options<'e> {
    left: Vec<Opt>,
    known: Vec<&'static str>,
    pub errors: &'e Errors,
}

impl<'e> Options<'e> {
    pub(crate) fn new(options: syn::Result<Vec<Opt>>, errors: &'e Errors) -> Self {
        Self {
            left: errors.ok(options).unwrap_or_default(),
            known: Vec::new(),
            errors,
        }
    }

    /// The options of every `#[name(..)]` among `attributes`.
    pub(crate) fn of(attributes: &[Attribute], name: &str, errors: &'e Errors) -> Self {
        let options = |attribute: &Attribute| match &attribute.meta {
            Meta::List(list) => parse_list(list.tokens.clone()),
            _ => Err(syn::Error::new_spanned(
                attribute,
                format!("write `#[{name}(..)]`"),
            )),
        };
        let own = attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident(name));
        Self::new(
            Ok(own
                .filter_map(|attribute| errors.ok(options(attribute)))
                .flatten()
                .collect()),
            errors,
        )
    }

    /// An option that may be repeated.
    pub(crate) fn all<T>(
        &mut self,
        name: &'static str,
        read: impl Fn(&Opt) -> syn::Result<T>,
    ) -> Vec<T> {
        self.known.push(name);
        self.left
            .extract_if(.., |option| option.path.is_ident(name))
            .filter_map(|option| self.errors.ok(read(&option)))
            .collect()
    }

    pub(crate) fn one<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&Opt) -> syn::Result<T>,
    ) -> Option<T> {
        self.known.push(name);
        let found: Vec<Opt> = self
            .left
            .extract_if(.., |option| option.path.is_ident(name))
            .collect();
        found.iter().skip(1).for_each(|again| {
            self.errors
                .at(&again.path, format!("`{name}` is given twice; remove one"))
        });
        self.errors.ok(read(found.first()?))
    }

    pub(crate) fn flag(&mut self, name: &'static str) -> Option<Path> {
        self.one(name, |option| {
            if option.is_bare() {
                Ok(option.path.clone())
            } else {
                option.misspelt("` alone, with no `= ..` or `(..)")
            }
        })
    }

    /// Where the runtime is: `crate = path`, for a dependency that was renamed.
    pub(crate) fn runtime(&mut self) -> Path {
        let read = |option: &Opt| {
            option
                .string()
                .map_or_else(|_| option.value_as(), |text| text.parse())
        };
        self.one("crate", read)
            .unwrap_or_else(|| parse_quote!(::tool_runtime))
    }

    pub(crate) fn handle(&mut self, function: &Ident) -> Ident {
        self.one("handle", Opt::value_as)
            .unwrap_or_else(|| function.clone())
    }

    pub(crate) fn finish(self) {
        for option in self.left {
            let name = option.name();
            self.errors.at(
                &option.path,
                format!(
                    "unknown option `{name}`; {}",
                    suggest(&name, self.known.iter().copied())
                ),
            );
        }
    }
}
