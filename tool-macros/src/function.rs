//! The function under `#[tool]` or `#[rule]`: its docs, its parameters and how to call it.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{
    Attribute, Expr, FnArg, Ident, Meta, Pat, PatType, Path, ReturnType, Safety, Signature, Type,
    Visibility, parse_quote,
};
use tool_syntax::docs::Docs;

use crate::errors::Errors;
use crate::options;

pub(crate) struct Function {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    /// Never parsed, so that a half-typed body costs nothing but rustc's own error.
    body: TokenStream,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let signature = input
            .parse()
            .map_err(|error| syn::Error::new(error.span(), "this attribute goes on a function"))?;
        Ok(Self {
            attributes,
            visibility,
            signature,
            body: input.parse()?,
        })
    }
}

/// The function as written, less what rustc does not allow on parameters.
impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            attributes,
            visibility,
            body,
            ..
        } = self;
        let mut signature = self.signature.clone();
        for input in &mut signature.inputs {
            let (FnArg::Typed(PatType { attrs, .. })
            | FnArg::Receiver(syn::Receiver { attrs, .. })) = input;
            attrs.retain(|attribute| {
                !["doc", "arg", "state", "context"]
                    .iter()
                    .any(|name| attribute.path().is_ident(name))
            });
        }
        tokens.extend(quote!(#(#attributes)* #visibility #signature #body));
    }
}

pub(crate) struct Parameter {
    pub ident: Ident,
    pub attributes: Vec<Attribute>,
    pub declared: Type,
    pub source: Source,
}

/// Where a parameter's value comes from.
pub(crate) enum Source {
    /// From the model, decoded as this owned type.
    Model(Box<Type>, Passing),
    State(Box<Type>),
    Context,
}

/// How the owned value becomes the declared type.
#[derive(Clone, Copy)]
pub(crate) enum Passing {
    Value,
    Reference,
    OptionDeref,
    OptionReference,
}

impl Passing {
    pub(crate) fn lend(self, owned: &TokenStream) -> TokenStream {
        match self {
            Self::Value => owned.clone(),
            Self::Reference => quote!(&#owned),
            Self::OptionDeref => quote!(#owned.as_deref()),
            Self::OptionReference => quote!(#owned.as_ref()),
        }
    }
}

impl Parameter {
    pub(crate) fn name(&self) -> String {
        self.ident.unraw().to_string()
    }
}

impl Function {
    /// The parameters that are fit to use. `kind` is "tool" or "rule".
    pub(crate) fn parameters(&self, kind: &str, errors: &Errors) -> Vec<Parameter> {
        let signature = &self.signature;
        if let Safety::Unsafe(token) = &signature.safety {
            errors.at(
                token,
                format!("a {kind} cannot be `unsafe`, since a model chooses its arguments"),
            );
        }
        if let ReturnType::Type(_, returned) = &signature.output
            && mentions(returned, &|token| token == "impl")
        {
            errors.at(
                returned,
                format!("a {kind} cannot return `impl Trait`; name the type, or write `async fn`"),
            );
        }
        let parameter = |input: &FnArg| match input {
            FnArg::Typed(typed) => errors.ok(parameter(typed, kind)),
            FnArg::Receiver(receiver) => {
                errors.at(
                    receiver,
                    format!(
                        "a {kind} is a free function; replace `self` with a `#[state]` parameter"
                    ),
                );
                None
            }
        };
        if !signature.generics.params.is_empty() {
            errors.at(
                &signature.generics,
                format!("a {kind} cannot be generic, since it has one schema; use concrete types and elide lifetimes"),
            );
            return Vec::new();
        }
        signature.inputs.iter().filter_map(parameter).collect()
    }

    pub(crate) fn returned(&self) -> Type {
        match &self.signature.output {
            ReturnType::Type(_, returned) => (**returned).clone(),
            ReturnType::Default => parse_quote!(()),
        }
    }

    /// Calls the function, with `from_model` giving the expression for each of the model's arguments.
    pub(crate) fn call(
        &self,
        parameters: &[Parameter],
        runtime: &Path,
        from_model: impl Fn(usize, &Type, Passing) -> TokenStream,
    ) -> TokenStream {
        let mut indexes = 0..;
        let arguments = parameters.iter().map(|parameter| match &parameter.source {
            Source::Model(owned, passing) => {
                from_model(indexes.next().unwrap_or_default(), owned, *passing)
            }
            Source::State(lent) => quote!(<__S as #runtime::Provides<#lent>>::provide(__state)),
            Source::Context => Ident::new(
                "__context",
                Span::call_site().located_at(parameter.declared.span()),
            )
            .into_token_stream(),
        });
        let name = &self.signature.ident;
        let wait = self.signature.asyncness.map(|_| quote!(.await));
        quote!(#name(#(#arguments),*) #wait)
    }

    /// Boxes `body` as a future, with the function's name as the place of a "not `Send`" error.
    pub(crate) fn boxed(&self, runtime: &Path, body: &TokenStream) -> TokenStream {
        let span = self.signature.ident.span();
        let runtime = respan(runtime, span);
        quote_spanned!(span=> #runtime::__private::boxed(async move { #body }))
    }
}

fn parameter(typed: &PatType, kind: &str) -> syn::Result<Parameter> {
    let refuse =
        |tokens: &dyn ToTokens, message: &str| Err(syn::Error::new_spanned(tokens, message));
    let find = |name: &str| {
        typed
            .attrs
            .iter()
            .find(|attribute| attribute.path().is_ident(name))
    };
    let declared = plain(&typed.ty);
    if let Some(cfg) = find("cfg") {
        return refuse(
            cfg,
            &format!("a parameter cannot have `#[cfg]`; put it on the whole {kind}"),
        );
    }
    if mentions(declared, &|token| token == "impl") {
        return refuse(
            declared,
            "a parameter cannot be `impl Trait`; name the type",
        );
    }
    let source = match (find("state"), find("context"), declared) {
        (Some(_), Some(context), _) => {
            return refuse(
                context,
                "a parameter is `#[state]` or `#[context]`; remove one",
            );
        }
        (Some(hidden), None, _) | (None, Some(hidden), _)
            if !matches!(hidden.meta, Meta::Path(_)) =>
        {
            return refuse(hidden, "this attribute takes no options");
        }
        (_, _, Type::Reference(reference)) if reference.mutability.is_some() => {
            return refuse(
                declared,
                "a parameter cannot be `&mut`; take a value, or put a lock in the state",
            );
        }
        (Some(_), _, Type::Reference(reference)) => Source::State(reference.elem.clone()),
        (Some(_), _, _) => {
            return refuse(
                declared,
                "state is shared between calls; take it by reference, as `&T`",
            );
        }
        (_, Some(_), Type::Reference(_)) => Source::Context,
        (_, Some(_), _) => {
            return refuse(declared, "a `#[context]` parameter has the type `&Context`");
        }
        (None, None, _) => {
            let (owned, passing) = owned(declared);
            if mentions(&owned, &|token| token == "&" || token == "_") {
                return refuse(
                    declared,
                    "only `&T`, `&str`, `&[T]` and an `Option` of one may borrow; use an owned type inside",
                );
            }
            Source::Model(Box::new(owned), passing)
        }
    };
    let is_hidden = !matches!(source, Source::Model(..));
    if let Some(arg) = find("arg").filter(|_| is_hidden || kind == "rule") {
        return refuse(
            arg,
            "`#[arg]` is for a tool's parameters that the model fills in; remove it",
        );
    }
    let ident = match &*typed.pat {
        Pat::Ident(name) if name.subpat.is_none() && name.by_ref.is_none() => name.ident.clone(),
        Pat::Wild(_) if is_hidden => format_ident!("_hidden"),
        pattern => {
            return refuse(
                pattern,
                "a parameter needs a plain name, which the model sees; take the value apart in the body",
            );
        }
    };
    Ok(Parameter {
        ident,
        attributes: typed.attrs.clone(),
        declared: declared.clone(),
        source,
    })
}

fn plain(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => plain(&group.elem),
        Type::Paren(paren) => plain(&paren.elem),
        _ => ty,
    }
}

/// Only borrowing is told by spelling. Whether a parameter is optional is asked of the type itself.
fn owned(declared: &Type) -> (Type, Passing) {
    if let Type::Reference(reference) = declared {
        return (
            unsized_owner(&reference.elem).unwrap_or_else(|| (*reference.elem).clone()),
            Passing::Reference,
        );
    }
    if let Type::Path(path) = declared
        && let Some(last) = path
            .path
            .segments
            .last()
            .filter(|last| last.ident == "Option")
        && let syn::PathArguments::AngleBracketed(generics) = &last.arguments
        && let Some(syn::GenericArgument::Type(inner)) = generics.args.first()
        && let Type::Reference(syn::TypeReference {
            elem,
            mutability: None,
            ..
        }) = plain(inner)
    {
        return match unsized_owner(elem) {
            Some(owner) => (
                parse_quote!(::core::option::Option<#owner>),
                Passing::OptionDeref,
            ),
            None => (
                parse_quote!(::core::option::Option<#elem>),
                Passing::OptionReference,
            ),
        };
    }
    (declared.clone(), Passing::Value)
}

fn unsized_owner(lent: &Type) -> Option<Type> {
    match plain(lent) {
        Type::Slice(syn::TypeSlice { elem, .. }) => {
            Some(syn::parse_quote_spanned!(lent.span()=> ::std::vec::Vec<#elem>))
        }
        Type::Path(path) if path.path.is_ident("str") => Some(parse_quote!(::std::string::String)),
        Type::Path(path) if path.path.segments.last()?.ident == "Path" => {
            Some(parse_quote!(<#lent as ::std::borrow::ToOwned>::Owned))
        }
        _ => None,
    }
}

fn mentions(tokens: &dyn ToTokens, is_wanted: &dyn Fn(&str) -> bool) -> bool {
    tokens
        .to_token_stream()
        .into_iter()
        .any(|token| match token {
            TokenTree::Group(group) => mentions(&group.stream(), is_wanted),
            token => is_wanted(&token.to_string()),
        })
}

/// The same tokens, with errors about them shown at `span`.
pub(crate) fn respan(tokens: &dyn ToTokens, span: Span) -> TokenStream {
    let moved = |mut token: TokenTree| {
        token.set_span(if token.to_string() == "$crate" {
            token.span().located_at(span)
        } else {
            span
        });
        token
    };
    tokens.to_token_stream().into_iter().map(moved).collect()
}

/// The values of `#[doc = ..]` attributes, each an expression that gives a `&str`.
pub(crate) struct DocLines(pub Vec<Expr>);

impl DocLines {
    pub(crate) fn of(attributes: &[Attribute]) -> Self {
        let value = |attribute: &Attribute| match &attribute.meta {
            Meta::NameValue(pair) if pair.path.is_ident("doc") => Some(pair.value.clone()),
            _ => None,
        };
        Self(attributes.iter().filter_map(value).collect())
    }

    /// `None` if some line is a macro call, which only the catalog's build can read.
    pub(crate) fn parse(&self) -> Option<Docs> {
        let lines: Option<Vec<String>> = self
            .0
            .iter()
            .map(|line| Some(options::string(line)?.value()))
            .collect();
        Some(Docs::parse(&lines?))
    }

    pub(crate) fn lack_a_summary(&self) -> bool {
        self.parse().is_some_and(|docs| docs.summary.is_empty())
    }
}

impl ToTokens for DocLines {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let lines = &self.0;
        tokens.extend(quote!(&[#(#lines),*]));
    }
}

/// `(a, (b, ()))`, as a type, a value or a pattern.
pub(crate) fn nested<T: ToTokens>(
    span: Span,
    items: impl DoubleEndedIterator<Item = T>,
) -> TokenStream {
    items.rfold(
        quote_spanned!(span=> ()),
        |rest, item| quote_spanned!(span=> (#item, #rest)),
    )
}

/// The `where` bounds that make the state `__S` provide what `parameters` take.
pub(crate) fn state_bounds(parameters: &[Parameter], runtime: &Path) -> TokenStream {
    let lent = parameters
        .iter()
        .filter_map(|parameter| match &parameter.source {
            Source::State(lent) => Some(lent),
            _ => None,
        });
    quote!(__S: ::core::marker::Send + ::core::marker::Sync + 'static #(+ #runtime::Provides<#lent>)*,)
}

/// Keeps the user's lint levels from applying to generated items.
pub(crate) fn allow_lints() -> TokenStream {
    quote! {
        #[allow(
            dead_code, deprecated, missing_copy_implementations, missing_debug_implementations, non_camel_case_types,
            non_snake_case, private_bounds, private_interfaces, trivial_numeric_casts, unreachable_pub, unused_imports,
            unused_qualifications, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction
        )]
    }
}
