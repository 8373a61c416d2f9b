//! A tool as its attributes declare it.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::{Expr, Ident, LitStr, Path};

use super::argument::Argument;
use crate::doc_lines::DocLines;
use crate::errors::Errors;
use crate::function::item::Function;
use crate::function::kind::Kind;
use crate::function::parameter::Parameter;
use crate::function::signature;
use crate::opt::{Opt, parse_list};
use crate::options::Options;

pub(super) struct Tool<'f> {
    pub function: &'f Function,
    pub runtime: Path,
    pub handle: Ident,
    pub name: LitStr,
    pub title: Option<LitStr>,
    pub docs: DocLines,
    pub parameters: Vec<Parameter>,
    pub arguments: Vec<Argument>,

    pub read_only: Option<Path>,
    pub idempotent: Option<Path>,
    pub destructive: Option<Path>,

    pub requires: Vec<Requires>,
    pub rules: Vec<RuleUse>,
    /// `Some(None)` is a bare `approval`.
    pub approval: Option<Option<RuleUse>>,
    pub max_calls: Option<Expr>,
    pub timeout: Option<(LitStr, u64)>,
    pub max_output: Option<Expr>,
}

pub(super) struct Requires {
    pub tool: Path,
    /// Their parameter and ours.
    pub keys: Vec<(Ident, Ident)>,
    pub once: bool,
    pub within: Option<u64>,
    pub error: Option<LitStr>,
    pub message: Option<LitStr>,
}

pub(super) struct RuleUse {
    pub rule: Path,
    pub parameters: Vec<Ident>,
}

impl<'f> Tool<'f> {
    pub(super) fn parse(options: TokenStream, function: &'f Function, errors: &Errors) -> Self {
        let ident = &function.signature.ident;
        let parameters = signature::parameters(&function.signature, Kind::Tool, errors);
        let mut options = Options::new(parse_list(options), errors);
        let tool = Self {
            function,
            name: options
                .one("name", Opt::string)
                .unwrap_or_else(|| LitStr::new(&ident.unraw().to_string(), ident.span())),
            title: options.one("title", Opt::string),
            read_only: options.flag("read_only"),
            idempotent: options.flag("idempotent"),
            destructive: options.flag("destructive"),
            requires: options.all("requires", |option| Requires::parse(option, errors)),
            rules: options.all("rule", |option| RuleUse::parse(&option.list_as()?)),
            approval: options.one("approval", |option| approval(option, errors)),
            max_calls: options.one("max_calls", Opt::expr),
            timeout: options.one("timeout", |option| {
                Ok((option.string()?, milliseconds(option)?))
            }),
            max_output: options.one("max_output", Opt::expr),
            handle: options.handle(ident),
            runtime: options.runtime(),
            docs: DocLines::of(&function.attributes),
            arguments: parameters
                .iter()
                .filter_map(|parameter| Argument::parse(parameter, errors))
                .collect(),
            parameters,
        };
        options.finish();
        tool
    }

    pub(super) fn argument(&self, ident: &Ident) -> Option<&Argument> {
        self.arguments
            .iter()
            .find(|argument| argument.ident.unraw() == ident.unraw())
    }

    /// The rules named in `#[tool(..)]`.
    pub(super) fn rule_uses(&self) -> impl Iterator<Item = &RuleUse> {
        self.rules.iter().chain(self.approval.iter().flatten())
    }
}

impl Requires {
    fn parse(option: &Opt, errors: &Errors) -> syn::Result<Self> {
        let mut all = parse_list(option.list()?)?;
        let tool = all.remove(0);
        let key = |key: &Opt| {
            let theirs = key.path.require_ident()?.clone();
            Ok((
                theirs.clone(),
                if key.is_bare() {
                    theirs
                } else {
                    key.value_as()?
                },
            ))
        };
        for second in all.extract_if(.., |option| {
            option.list().is_ok() || (option.is_bare() && option.name().contains(['_', ':']))
        }) {
            errors.at(
                &second.path,
                "`requires` names one tool; repeat it for each one that is needed",
            );
        }
        let mut options = Options::new(Ok(all), errors);
        let requires = Self {
            keys: tool.nested()?.iter().map(key).collect::<syn::Result<_>>()?,
            tool: tool.path,
            once: options.flag("once").is_some(),
            within: options.one("within", milliseconds),
            error: options.one("error", Opt::string),
            message: options.one("message", Opt::string),
        };
        options.finish();
        Ok(requires)
    }
}

impl RuleUse {
    fn parse(call: &Opt) -> syn::Result<Self> {
        let name = |parameter: &Opt| match parameter.path.get_ident() {
            Some(ident) if parameter.is_bare() => Ok(ident.clone()),
            _ => Err(syn::Error::new_spanned(
                &parameter.path,
                "a rule takes the names of this tool's parameters",
            )),
        };
        Ok(Self {
            rule: call.path.clone(),
            parameters: call
                .nested()?
                .iter()
                .map(name)
                .collect::<syn::Result<_>>()?,
        })
    }
}

fn approval(option: &Opt, errors: &Errors) -> syn::Result<Option<RuleUse>> {
    let mut options = Options::new(option.nested(), errors);
    let unless = options.one("unless", |unless| RuleUse::parse(&unless.value_as()?));
    options.finish();
    Ok(unless)
}

fn milliseconds(option: &Opt) -> syn::Result<u64> {
    const UNITS: [(&str, u64); 5] = [
        ("ms", 1),
        ("s", 1000),
        ("m", 60_000),
        ("h", 3_600_000),
        ("d", 86_400_000),
    ];
    let literal = option.string()?;
    let text = literal.value();
    let parsed = UNITS.iter().find_map(|(unit, size)| {
        text.strip_suffix(unit)?
            .parse::<u64>()
            .ok()?
            .checked_mul(*size)
    });
    parsed.filter(|&length| length > 0).ok_or_else(|| {
        syn::Error::new_spanned(
            literal,
            "a duration is a whole number above zero and one of ms, s, m, h or d, such as \"5s\"",
        )
    })
}
