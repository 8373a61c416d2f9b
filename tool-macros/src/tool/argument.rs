//! Parses an argument: a parameter that the model fills in, with its `#[arg(..)]`.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Expr, Ident, LitStr, Path, Type};

use super::constraints::Constraints;
use crate::doc_lines::DocLines;
use crate::errors::Errors;
use crate::function::parameter::Parameter;
use crate::opt::Opt;
use crate::options::Options;

pub(super) struct Argument {
    pub ident: Ident,
    /// The name that the model sees.
    pub wire_name: LitStr,
    pub docs: DocLines,
    /// The type in the signature, such as `&str`.
    pub declared: Type,
    /// The type that is decoded, such as `String`.
    pub owned: Type,
    pub constraints: Constraints,
    pub default: Option<DefaultValue>,
    pub examples: Vec<Expr>,
    pub rules: Vec<Path>,
    pub sensitive: bool,
    /// The option as written, if its fields stand at the top level of the arguments.
    pub flatten: Option<Path>,
}

pub(super) enum DefaultValue {
    /// A bare `default`, written at this span, which asks the type for its `Default`.
    OfTheType(Span),
    /// `default = EXPR`.
    Written(Box<Expr>),
}

impl Argument {
    pub(super) fn parse(parameter: &Parameter, owned: &Type, errors: &Errors) -> Self {
        let mut options = Options::of(&parameter.attributes, "arg", errors);
        let flatten = options.flag("flatten");
        if flatten.is_some() {
            options.refuse(
                |option| !option.path.is_ident("rule") && !option.path.is_ident("sensitive"),
                "a flattened struct's fields have their own names, defaults and constraints; \
                 put this on a field, with `#[serde(..)]` or `#[schemars(..)]`",
            );
        }
        let constraints = Constraints::parse(&mut options);
        let default = options.one("default", DefaultValue::parse);
        let examples = options.all("example", Opt::expr);
        let wire_name = options
            .one("rename", Opt::string)
            .unwrap_or_else(|| LitStr::new(&parameter.name(), parameter.ident.span()));
        let rules = options.all("rule", Opt::list_as);
        let sensitive = options.flag("sensitive").is_some();
        options.finish();
        Self {
            ident: parameter.ident.clone(),
            wire_name,
            docs: DocLines::of(&parameter.attributes),
            declared: parameter.declared.clone(),
            owned: owned.clone(),
            constraints,
            default,
            examples,
            rules,
            sensitive,
            flatten,
        }
    }

    /// The name in Rust, without `r#`.
    pub(super) fn rust_name(&self) -> String {
        self.ident.unraw().to_string()
    }

    /// The values that the user wrote for this argument: its default and its examples.
    pub(super) fn samples(&self) -> Vec<&Expr> {
        let mut samples = Vec::new();
        if let Some(DefaultValue::Written(value)) = &self.default {
            samples.push(value.as_ref());
        }
        samples.extend(&self.examples);
        samples
    }
}

impl DefaultValue {
    fn parse(option: &Opt) -> syn::Result<Self> {
        if option.is_bare() {
            Ok(Self::OfTheType(option.span()))
        } else {
            Ok(Self::Written(Box::new(option.expr()?)))
        }
    }
}

/// The argument whose name in Rust is `ident`.
pub(super) fn find<'a>(arguments: &'a [Argument], ident: &Ident) -> Option<&'a Argument> {
    arguments
        .iter()
        .find(|argument| argument.ident.unraw() == ident.unraw())
}
