//! `requires(TOOL(key, ..), ..)` refuses a call until another tool has succeeded with those keys.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Ident, LitStr, Path};
use tool_syntax::name;

use super::quantity::milliseconds;
use crate::errors::Errors;
use crate::opt::{Opt, parse_list};
use crate::options::Options;
use crate::tokens::optional;
use crate::tool::scope::Scope;

pub(super) struct Requires {
    /// The tool that must succeed first.
    prerequisite: Path,
    keys: Vec<Key>,
    once: bool,
    within_ms: Option<u64>,
    error: Option<LitStr>,
    message: Option<LitStr>,
}

/// `theirs = mine`: a parameter of the prerequisite, and the one of this tool that must equal it.
struct Key {
    theirs: Ident,
    mine: Ident,
}

impl Requires {
    pub(super) fn parse(option: &Opt, errors: &Errors) -> syn::Result<Self> {
        // `list` refuses `requires()`, so there is a first item.
        let mut list = parse_list(option.list()?)?;
        let prerequisite = list.remove(0);
        for second in list.extract_if(.., |item| looks_like_a_tool(item)) {
            errors.at(
                &second.path,
                "`requires` names one tool; repeat it for each one that is needed",
            );
        }
        let mut keys = Vec::new();
        for key in prerequisite.nested()? {
            keys.push(Key::parse(&key)?);
        }

        let mut options = Options::new(Ok(list), errors);
        let requires = Self {
            prerequisite: prerequisite.path,
            keys,
            once: options.flag("once").is_some(),
            within_ms: options.one("within", milliseconds),
            error: options.one("error", Opt::string),
            message: options.one("message", Opt::string),
        };
        options.finish();
        Ok(requires)
    }

    /// `handle` is that of the tool which has this guard.
    pub(super) fn check(&self, handle: &Ident, errors: &Errors) {
        if self.prerequisite.is_ident(handle) {
            errors.at(
                &self.prerequisite,
                "a tool cannot require itself, or it could never run",
            );
        }
        let mut seen = Vec::new();
        for Key { theirs, .. } in &self.keys {
            if seen.contains(&theirs) {
                errors.at(
                    theirs,
                    format!(
                        "the key `{theirs}` is given twice; \
                         use a second `requires` for a second lookup"
                    ),
                );
            }
            seen.push(theirs);
        }
        if let Some(code) = &self.error
            && !name::is_valid(&code.value())
        {
            errors.at(
                code,
                "`error` is a short code such as \"order_not_checked\"; \
                 put the sentence in `message`",
            );
        }
    }

    /// This tool's parameters among the keys.
    pub(super) fn parameters(&self) -> impl Iterator<Item = &Ident> {
        self.keys.iter().map(|key| &key.mine)
    }

    /// The runtime's `Needs` for this guard.
    pub(super) fn needs(&self, scope: &Scope<'_>) -> TokenStream {
        let private = &scope.private;
        let prerequisite = &self.prerequisite;
        let declared = quote!(<#prerequisite as #private::Declared>);
        let links = self.keys.iter().map(|key| key.link(&declared, scope));
        let once = self.once;
        let within_ms = optional(self.within_ms);
        let error = optional(self.error.as_ref());
        let message = optional(self.message.as_ref());
        let not_in_catalog = self.missing_from("catalog", scope.handle);
        let not_in_role = self.missing_from("role", scope.handle);
        quote! {
            #private::Needs {
                name: #declared::NAME,
                id: #declared::ID,
                links: &[#(#links),*],
                once: #once,
                within_ms: #within_ms,
                error: #error,
                message: #message,
                missing: [#not_in_catalog, #not_in_role],
            }
        }
    }

    /// An error for `catalog!` to give. It is worded here, since a constant cannot format text.
    fn missing_from(&self, place: &str, handle: &Ident) -> String {
        let shown = match self.prerequisite.segments.last() {
            Some(last) => last.ident.to_string(),
            None => String::new(),
        };
        format!("`{handle}` requires `{shown}`, which is not in this {place}; add it")
    }
}

impl Key {
    fn parse(key: &Opt) -> syn::Result<Self> {
        let theirs = key.path.require_ident()?.clone();
        let mine = if key.is_bare() {
            theirs.clone()
        } else {
            key.value_as()?
        };
        Ok(Self { theirs, mine })
    }

    /// The runtime's `Link`, which has rustc compare the types of the two parameters.
    fn link(&self, declared: &TokenStream, scope: &Scope<'_>) -> TokenStream {
        let private = scope.private_at(self.mine.span());
        let theirs = &self.theirs;
        let mine = scope.param(&self.mine);
        quote_spanned!(self.mine.span()=> #private::Link::new(#declared::PARAMS.#theirs, #mine))
    }
}

/// Tells a second tool from a misspelt option. No option here takes a list or has `_` or `::`.
fn looks_like_a_tool(item: &Opt) -> bool {
    item.list().is_ok() || (item.is_bare() && item.name().contains(['_', ':']))
}
