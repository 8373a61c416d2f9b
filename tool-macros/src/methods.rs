//! Expands `#[tools]`, which lets the functions of an `impl` block be tools, rules and questions.
//!
//! Only those functions are parsed. Every other token of the block is copied as it stands.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Ident, ItemImpl, Meta, Signature, Type, Visibility};

use crate::errors::{Errors, refuse};
use crate::expansion;
use crate::function::item::{Function, Owner};
use crate::function::kind::Kind;
use crate::opt::parse_list;
use crate::options::Options;

/// An `impl` block, with its inside left as tokens.
struct Block {
    header: TokenStream,
    inside: Group,
}

enum Piece {
    Untouched(TokenStream),
    Method(Box<Method>),
}

struct Method {
    kind: Kind,
    options: TokenStream,
    function: Function,
}

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let Some(Block { header, inside }) = errors.ok(syn::parse2(item.clone())) else {
        return quote!(#item #errors);
    };
    let mut options = Options::new(parse_list(options), &errors);
    let runtime = options.runtime();
    options.finish();
    let owner = errors
        .ok(self_type(&header))
        .map(|ty| Owner { ty, runtime });
    let read = |input: ParseStream<'_>| pieces(input, &errors);
    let Some(pieces) = errors.ok(read.parse2(inside.stream())) else {
        return quote!(#item #errors);
    };

    let names = method_names(&pieces);
    let mut kept = TokenStream::new();
    let mut beside = TokenStream::new();
    for piece in pieces {
        match piece {
            Piece::Untouched(tokens) => kept.extend(tokens),
            Piece::Method(mut method) => {
                beside.extend(errors.ok(method.items(owner.as_ref(), &names)));
                method.function.document_parameters(method.kind);
                method.function.to_tokens(&mut kept);
            }
        }
    }
    let mut kept = Group::new(Delimiter::Brace, kept);
    kept.set_span(inside.span());
    quote!(#header #kept #beside #errors)
}

impl Parse for Block {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let item: TokenStream = input.parse()?;
        let mut tokens: Vec<TokenTree> = item.clone().into_iter().collect();
        let is_an_impl = tokens
            .iter()
            .any(|token| matches!(token, TokenTree::Ident(word) if word == "impl"));
        match tokens.pop() {
            Some(TokenTree::Group(inside)) if is_an_impl => Ok(Self {
                header: tokens.into_iter().collect(),
                inside,
            }),
            _ => Err(syn::Error::new(proc_macro2::Span::call_site(), NOT_AN_IMPL)),
        }
    }
}

const NOT_AN_IMPL: &str =
    "`#[tools]` goes on an `impl` block; a free function needs only `#[tool]`";

fn self_type(header: &TokenStream) -> syn::Result<Type> {
    let Ok(block) = syn::parse2::<ItemImpl>(quote!(#header {})) else {
        return refuse(header, NOT_AN_IMPL);
    };
    if !block.generics.params.is_empty() {
        return refuse(
            &block.generics,
            "a block of tools cannot be generic, since each tool has one schema and one state; \
             name the types, or keep a trait object in the struct",
        );
    }
    if let Some((name, _)) = &block.trait_ {
        return refuse(
            name,
            "`#[tools]` goes on a type's own `impl` block; call the trait from a method there",
        );
    }
    Ok(*block.self_ty)
}

fn pieces(input: ParseStream<'_>, errors: &Errors) -> syn::Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    while !input.is_empty() {
        let starts_an_attribute = input.peek(syn::Token![#]) && input.peek2(syn::token::Bracket);
        if starts_an_attribute {
            pieces.push(after_attributes(input, errors)?);
        } else {
            pieces.push(Piece::Untouched(input.parse::<TokenTree>()?.into()));
        }
    }
    Ok(pieces)
}

/// Reads a run of attributes, and the function after them if one of them is ours.
fn after_attributes(input: ParseStream<'_>, errors: &Errors) -> syn::Result<Piece> {
    let mut attributes = input.call(Attribute::parse_outer)?;
    let ours: Vec<Attribute> = attributes
        .extract_if(.., |one| Kind::of(one).is_some())
        .collect();
    let untouched = |attributes: &[Attribute]| Piece::Untouched(quote!(#(#attributes)*));
    let Some((first, kind)) = ours
        .first()
        .and_then(|first| Some((first, Kind::of(first)?)))
    else {
        return Ok(untouched(&attributes));
    };
    if let Some(second) = ours.get(1) {
        errors.at(
            second,
            format!("this function is already a {kind}; remove one attribute"),
        );
    }
    let ahead = input.fork();
    if ahead
        .parse::<Visibility>()
        .and_then(|_| ahead.parse::<Signature>())
        .is_err()
    {
        errors.at(first, "this attribute goes on a function");
        return Ok(untouched(&attributes));
    }
    let options = match &first.meta {
        Meta::List(list) => list.tokens.clone(),
        Meta::Path(_) => TokenStream::new(),
        Meta::NameValue(_) => {
            errors.at(first, format!("write `#[{kind}(..)]`"));
            TokenStream::new()
        }
    };
    let visibility: Visibility = input.parse()?;
    let signature: Signature = input.parse()?;
    let body: Option<TokenTree> = input.parse()?;
    Ok(Piece::Method(Box::new(Method {
        kind,
        options,
        function: Function::new(attributes, visibility, signature, body.into_token_stream()),
    })))
}

fn method_names(pieces: &[Piece]) -> Vec<Ident> {
    let mut names = Vec::new();
    for piece in pieces {
        if let Piece::Method(method) = piece {
            names.push(method.function.signature.ident.clone());
        }
    }
    names
}

impl Method {
    /// What goes beside the block. Without an `owner`, the block has a mistake.
    fn items(&self, owner: Option<&Owner>, names: &[Ident]) -> syn::Result<TokenStream> {
        let Some(owner) = owner else {
            return Ok(expansion::stand_in(
                self.kind,
                self.options.clone(),
                &self.function,
            ));
        };
        let outside = |tokens| without_self(tokens, &owner.ty, names);
        let mut function: Function = syn::parse2(outside(self.function.header()))?;
        function.owner = Some(owner.clone());
        Ok(expansion::items(
            self.kind,
            outside(self.options.clone()),
            &function,
        ))
    }
}

/// `tokens` as they must be written outside the block, where there is no `Self`.
///
/// `Self::NAME` is the handle of one of the block's own `methods`, or else an associated item.
fn without_self(tokens: TokenStream, owner: &Type, methods: &[Ident]) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut written = TokenStream::new();
    let mut rest = &tokens[..];
    while let [token, after @ ..] = rest {
        rest = after;
        match token {
            TokenTree::Ident(word) if word == "Self" => match after {
                [TokenTree::Punct(colon), _, TokenTree::Ident(name), ..]
                    if colon.as_char() == ':' =>
                {
                    if methods.contains(name) {
                        rest = &after[2..];
                    } else {
                        written.extend(quote_spanned!(word.span()=> <#owner>));
                    }
                }
                _ => written.extend([TokenTree::from(Group::new(Delimiter::None, quote!(#owner)))]),
            },
            TokenTree::Group(group) => {
                let inside = without_self(group.stream(), owner, methods);
                let mut rewritten = Group::new(group.delimiter(), inside);
                rewritten.set_span(group.span());
                written.extend([TokenTree::from(rewritten)]);
            }
            other => written.extend([other.clone()]),
        }
    }
    written
}
