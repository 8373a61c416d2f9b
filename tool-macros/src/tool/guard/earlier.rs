//! `TOOL(key, ..)`: a call of another tool, as `requires`, `reset_by` and `not_after` name it.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, Lit, Path, Token};

use super::place::Place;
use crate::errors::{Errors, refuse};
use crate::literal::{is_literal, widened};
use crate::tool::scope::Scope;

pub(super) struct Earlier {
    pub tool: Path,
    keys: Vec<Key>,
}

/// `theirs = mine`, or one path that stands for both.
struct Key {
    theirs: Place,
    mine: Mine,
}

enum Mine {
    Place(Place),
    Literal(Box<Expr>),
}

/// How a guard depends on the other tool.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// It must have succeeded first.
    Lookup,
    /// It or another must have succeeded first.
    OneOfTheLookups,
    /// Its start is watched.
    Start,
}

impl Parse for Earlier {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let tool = input.call(Path::parse_mod_style)?;
        let mut keys = Vec::new();
        if input.peek(syn::token::Paren) {
            let list;
            syn::parenthesized!(list in input);
            keys.extend(Punctuated::<Key, Token![,]>::parse_terminated(&list)?);
        }
        Ok(Self { tool, keys })
    }
}

impl Parse for Key {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let theirs: Place = input.parse()?;
        let mine = if input.parse::<Option<Token![=]>>()?.is_none() {
            if theirs.is_result() {
                let message = format!(
                    "write `{} = ..`, with a parameter or a literal",
                    theirs.text()
                );
                return refuse(&theirs.root, message);
            }
            Mine::Place(theirs.clone())
        } else if input.peek(Lit) || input.peek(Token![-]) {
            let literal: Expr = input.parse()?;
            if !is_literal(&literal) {
                return refuse(literal, "a key takes a string, a number, `true` or `false`");
            }
            Mine::Literal(Box::new(literal))
        } else {
            Mine::Place(input.parse()?)
        };
        if let Mine::Place(mine) = &mine
            && mine.is_result()
        {
            return refuse(
                &mine.root,
                "`return` goes on the left of a key, since this call has no result yet",
            );
        }
        Ok(Self { theirs, mine })
    }
}

impl Earlier {
    /// `guard` is the option that it stands in.
    pub(super) fn check(&self, guard: &str, errors: &Errors) {
        let mut seen = Vec::new();
        for Key { theirs, .. } in &self.keys {
            let text = theirs.text();
            if seen.contains(&text) {
                let thing = if guard == "requires" {
                    "lookup"
                } else {
                    "call"
                };
                let message = format!(
                    "the key `{text}` is given twice; use a second `{guard}` for a second {thing}"
                );
                errors.at(&theirs.root, message);
            }
            seen.push(text);
            if theirs.is_result() && guard != "requires" {
                let message = format!(
                    "`{guard}` holds from the start of a call, so it takes no `return` key"
                );
                errors.at(&theirs.root, message);
            }
        }
    }

    /// This tool's parameters among the keys.
    pub(super) fn parameters(&self) -> impl Iterator<Item = &Ident> {
        self.keys.iter().filter_map(|key| match &key.mine {
            Mine::Place(place) => place.parameter(),
            Mine::Literal(_) => None,
        })
    }

    /// The runtime's `Needs`. Its errors are worded here, since a constant cannot format text.
    pub(super) fn needs(&self, need: Need, scope: &Scope<'_>) -> TokenStream {
        let Scope {
            private, handle, ..
        } = scope;
        let tool = &self.tool;
        let shown = tool
            .segments
            .last()
            .map(|last| last.ident.to_string())
            .unwrap_or_default();
        let is_a_lookup = need != Need::Start;
        let comes_first = need == Need::Lookup;
        let verb = if is_a_lookup {
            "requires"
        } else {
            "has a guard on"
        };
        let missing = ["catalog", "role"].map(|place| {
            format!("`{handle}` {verb} `{shown}`, which is not in this {place}; add it")
        });
        quote! {
            #private::Needs {
                id: <#tool as #private::Declared>::ID,
                is_a_lookup: #is_a_lookup,
                comes_first: #comes_first,
                missing: [#(#missing),*],
            }
        }
    }

    /// An expression for the runtime's `CallPattern`.
    pub(super) fn pattern(&self, scope: &Scope<'_>) -> TokenStream {
        let Scope {
            private, runtime, ..
        } = scope;
        let tool = &self.tool;
        let declared = quote!(<#tool as #private::Declared>);
        let mut pattern = quote!(#runtime::guard::CallPattern::new(#declared::NAME));
        for Key { theirs, mine } in &self.keys {
            let their_param = theirs.their_param(tool, scope);
            let spelt = theirs.spelt(&their_param, private);
            pattern = match mine {
                Mine::Literal(literal) => {
                    let literal = widened(literal);
                    quote!(#spelt.is(#private::sample(#literal), #pattern))
                }
                // This has rustc compare the types of the two parameters.
                Mine::Place(mine) if mine.is_a_bare_parameter() && theirs.is_a_bare_parameter() => {
                    let private = scope.private_at(mine.span());
                    let my_param = mine.my_param(scope);
                    quote_spanned!(mine.span()=> #private::whole_key(#pattern, #their_param, #my_param))
                }
                Mine::Place(mine) => {
                    let mine = mine.spelt(&mine.my_param(scope), private);
                    quote!(#spelt.equals(#mine, #pattern))
                }
            };
        }
        pattern
    }
}

/// Tools with `|` between them, and then the options of the guard that they stand in.
pub(super) struct Head {
    pub calls: Vec<Earlier>,
    pub rest: TokenStream,
}

impl Parse for Head {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let calls = Punctuated::<Earlier, Token![|]>::parse_separated_nonempty(input)?;
        if !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
            return Err(
                input.error("the other tool comes first, and then a comma before each option")
            );
        }
        Ok(Self {
            calls: calls.into_iter().collect(),
            rest: input.parse()?,
        })
    }
}
