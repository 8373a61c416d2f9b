//! Hands out the options of a list by name, and reports those that are unknown or repeated.

use syn::{Attribute, Ident, Meta, Path, parse_quote};

use crate::errors::{Errors, suggest};
use crate::opt::{Opt, parse_list};

/// A list of options that is being read.
///
/// Whatever was never asked for is unknown, so no separate list of keywords has to be kept.
pub(crate) struct Options<'e> {
    unread: Vec<Opt>,
    /// The names that were asked for, in the order in which a message offers them.
    known: Vec<&'static str>,
    pub errors: &'e Errors,
}

impl<'e> Options<'e> {
    /// A list that did not parse is reported, and then read as an empty one.
    pub(crate) fn new(options: syn::Result<Vec<Opt>>, errors: &'e Errors) -> Self {
        Self {
            unread: errors.ok(options).unwrap_or_default(),
            known: Vec::new(),
            errors,
        }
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

    /// An option that may be repeated.
    pub(crate) fn all<T>(
        &mut self,
        name: &'static str,
        read: impl Fn(&Opt) -> syn::Result<T>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        for option in self.take(name) {
            if let Some(value) = self.errors.ok(read(&option)) {
                values.push(value);
            }
        }
        values
    }

    /// An option that may be given once.
    pub(crate) fn one<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&Opt) -> syn::Result<T>,
    ) -> Option<T> {
        let found = self.take(name);
        let (first, repeats) = found.split_first()?;
        for repeat in repeats {
            let message = format!("`{name}` is given twice; remove one");
            self.errors.at(&repeat.path, message);
        }
        self.errors.ok(read(first))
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

    /// Reports each unread option that is not among `allowed`, and drops it.
    pub(crate) fn refuse_all_but(&mut self, allowed: &[&str], message: &str) {
        let is_refused = |option: &mut Opt| !allowed.iter().any(|name| option.path.is_ident(name));
        for option in self.unread.extract_if(.., is_refused) {
            self.errors.at(&option.path, message);
        }
    }

    /// Reports the options that nothing asked for.
    pub(crate) fn finish(self) {
        for option in self.unread {
            let name = option.name();
            let hint = suggest(&name, self.known.iter().copied());
            let message = format!("unknown option `{name}`; {hint}");
            self.errors.at(&option.path, message);
        }
    }

    fn take(&mut self, name: &'static str) -> Vec<Opt> {
        self.known.push(name);
        self.unread
            .extract_if(.., |option| option.path.is_ident(name))
            .collect()
    }
}
