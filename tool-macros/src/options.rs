//! Reads the options of an attribute by name, with those that all of the macros share.

use std::ops::{Deref, DerefMut};

use syn::{Attribute, Ident, Meta, Path, parse_quote};
use tool_syntax::options::Report;

use crate::errors::Errors;
use crate::opt::{Opt, parse_list};

type List<'e> = tool_syntax::options::Options<'e, Opt, Errors>;

/// A list of options that is being read.
pub(crate) struct Options<'e>(List<'e>);

impl<'e> Deref for Options<'e> {
    type Target = List<'e>;

    fn deref(&self) -> &List<'e> {
        &self.0
    }
}

impl DerefMut for Options<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<'e> Options<'e> {
    /// A list that did not parse is reported, and then read as an empty one.
    pub(crate) fn new(options: syn::Result<Vec<Opt>>, errors: &'e Errors) -> Self {
        Self(List::new(options, errors))
    }

    /// The options of every `#[name(..)]` among `attributes`.
    pub(crate) fn of(attributes: &[Attribute], name: &str, errors: &'e Errors) -> Self {
        let mut all = Vec::new();
        for attribute in attributes {
            if !attribute.path().is_ident(name) {
                continue;
            }
            let Meta::List(list) = &attribute.meta else {
                errors.at(attribute, format!("write `#[{name}(..)]`"));
                continue;
            };
            if let Some(options) = errors.ok(parse_list(list.tokens.clone())) {
                all.extend(options);
            }
        }
        Self::new(Ok(all), errors)
    }

    /// An option with no value. It is returned as written, so that an error can point at it.
    pub(crate) fn flag(&mut self, name: &'static str) -> Option<Path> {
        self.one(name, Opt::bare)
    }

    /// Where the runtime is: `crate = path`, for a dependency that was renamed.
    pub(crate) fn runtime(&mut self) -> Path {
        self.runtime_or(parse_quote!(::tool_runtime))
    }

    pub(crate) fn runtime_or(&mut self, default: Path) -> Path {
        // The path may be in quotes, as serde's is.
        let given = self.one("crate", |option| match option.string() {
            Ok(quoted) => quoted.parse(),
            Err(_) => option.value_as(),
        });
        given.unwrap_or(default)
    }

    /// The name of the struct that stands for `function`: `handle = Name`, or the function's own.
    pub(crate) fn handle(&mut self, function: &Ident) -> Ident {
        self.one("handle", Opt::value_as)
            .unwrap_or_else(|| function.clone())
    }

    /// Reports the options that nothing asked for.
    pub(crate) fn finish(self) {
        self.0.finish();
    }
}
