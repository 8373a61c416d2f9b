//! Parses one option, such as `read_only`, `timeout = "5s"` or `requires(..)`, and reads its value.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Ident, LitStr, Path, Token};

use crate::errors::refuse;
use crate::literal;

/// `name`, `name = value`, `name(list)` or `name(list) = value`.
pub(crate) struct Opt {
    /// The name. It is a whole path because `requires(..)` and `rule(..)` name items this way.
    pub path: Path,
    form: Form,
}

/// What follows an option's name.
enum Form {
    Bare,
    Value(Box<Expr>),
    List(TokenStream),
    ListAndValue(TokenStream, Box<Expr>),
}

impl Parse for Opt {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let path = if input.peek(Token![else]) {
            input.call(Ident::parse_any)?.into()
        } else {
            input.parse()?
        };
        let form = if input.peek(Token![=]) {
            Form::Value(parse_value(input)?)
        } else if input.peek(syn::token::Paren) {
            let list;
            syn::parenthesized!(list in input);
            let list = list.parse()?;
            if input.peek(Token![=]) {
                Form::ListAndValue(list, parse_value(input)?)
            } else {
                Form::List(list)
            }
        } else {
            Form::Bare
        };
        Ok(Self { path, form })
    }
}

fn parse_value(input: ParseStream<'_>) -> syn::Result<Box<Expr>> {
    input.parse::<Token![=]>()?;
    let value: Expr = input.parse()?;
    Ok(Box::new(literal::ungroup(&value).clone()))
}

impl Opt {
    pub(crate) fn name(&self) -> String {
        self.path.to_token_stream().to_string()
    }

    pub(crate) fn span(&self) -> Span {
        self.path.span()
    }

    pub(crate) fn is_bare(&self) -> bool {
        matches!(self.form, Form::Bare)
    }

    /// The name, which must stand alone.
    pub(crate) fn bare(&self) -> syn::Result<Path> {
        if self.is_bare() {
            return Ok(self.path.clone());
        }
        let name = self.name();
        let message = format!("write `{name}` alone, with no `= ..` or `(..)`");
        refuse(&self.path, message)
    }

    /// The value of `name = value`.
    pub(crate) fn expr(&self) -> syn::Result<Expr> {
        match &self.form {
            Form::Value(value) => Ok(Expr::clone(value)),
            _ => refuse(&self.path, format!("write `{} = ..`", self.name())),
        }
    }

    /// The text of `name = "text"`.
    pub(crate) fn string(&self) -> syn::Result<LitStr> {
        if let Form::Value(value) = &self.form
            && let Some(text) = literal::string(value)
        {
            return Ok(text.clone());
        }
        refuse(&self.path, format!("write `{} = \"..\"`", self.name()))
    }

    pub(crate) fn value_as<T: Parse>(&self) -> syn::Result<T> {
        syn::parse2(self.expr()?.to_token_stream())
    }

    /// The tokens inside `name(..)`, of which there must be some.
    pub(crate) fn list(&self) -> syn::Result<TokenStream> {
        match &self.form {
            Form::List(list) if !list.is_empty() => Ok(list.clone()),
            _ => self.refuse_for_lack_of_a_list(),
        }
    }

    pub(crate) fn list_as<T: Parse>(&self) -> syn::Result<T> {
        syn::parse2(self.list()?)
    }

    /// Both parts of `name(list) = value`.
    pub(crate) fn list_and_value<T: Parse>(&self) -> syn::Result<(T, Expr)> {
        match &self.form {
            Form::ListAndValue(list, value) if !list.is_empty() => {
                Ok((syn::parse2(list.clone())?, Expr::clone(value)))
            }
            _ => refuse(
                &self.path,
                format!("write `{}(PARAMETER) = N`", self.name()),
            ),
        }
    }

    /// Checks `name = word`, where `word` is one of `known`, and gives that word.
    pub(crate) fn word(&self, known: &[&'static str]) -> syn::Result<&'static str> {
        if let Form::Value(value) = &self.form
            && let Expr::Path(named) = &**value
            && let Some(word) = known.iter().find(|word| named.path.is_ident(word))
        {
            return Ok(word);
        }
        let forms: Vec<String> = known
            .iter()
            .map(|word| format!("`{} = {word}`", self.name()))
            .collect();
        refuse(&self.path, format!("write {}", forms.join(" or ")))
    }

    /// The options inside `name(..)`, and none for a bare `name`.
    pub(crate) fn nested(&self) -> syn::Result<Vec<Opt>> {
        match &self.form {
            Form::Bare => Ok(Vec::new()),
            Form::List(list) => parse_list(list.clone()),
            Form::Value(_) | Form::ListAndValue(..) => self.refuse_for_lack_of_a_list(),
        }
    }

    fn refuse_for_lack_of_a_list<T>(&self) -> syn::Result<T> {
        refuse(&self.path, format!("write `{}(..)`", self.name()))
    }
}

/// Parses options with commas between them.
pub(crate) fn parse_list(tokens: TokenStream) -> syn::Result<Vec<Opt>> {
    let list = Punctuated::<Opt, Token![,]>::parse_terminated.parse2(tokens)?;
    Ok(list.into_iter().collect())
}
