//! `catalog!`: lists tools, and has rustc check them against each other.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Ident, Path, Token, Type, parse_quote};

use crate::errors::deferred;
use crate::function::{allow_lints, respan};

pub(crate) struct Catalog {
    runtime: TokenStream,
    state: Type,
    entries: Vec<Entry>,
}

struct Entry {
    attributes: Vec<Attribute>,
    role: Option<String>,
    tool: Path,
}

fn peek_label(input: ParseStream<'_>) -> bool {
    input.peek(Ident::peek_any) && input.peek2(Token![:]) && !input.peek2(Token![::])
}

impl Parse for Catalog {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let runtime;
        syn::bracketed!(runtime in input);
        let mut catalog = Self {
            runtime: runtime.parse()?,
            state: parse_quote!(()),
            entries: Vec::new(),
        };
        if peek_label(input)
            && input
                .cursor()
                .ident()
                .is_some_and(|(label, _)| label == "state")
        {
            let _label: (Ident, Token![:]) = (input.parse()?, input.parse()?);
            catalog.state = input.parse()?;
            input.parse::<Token![;]>().map_err(|error| {
                syn::Error::new(error.span(), "put `;` between the state and the tools")
            })?;
        }
        catalog.parse_entries(input, &[], None)?;
        Ok(catalog)
    }
}

impl Catalog {
    fn parse_entries(
        &mut self,
        input: ParseStream<'_>,
        inherited: &[Attribute],
        role: Option<&str>,
    ) -> syn::Result<()> {
        while !input.is_empty() {
            let attributes = [inherited, &input.call(Attribute::parse_outer)?].concat();
            if let Some(other) = attributes
                .iter()
                .find(|attribute| !attribute.path().is_ident("cfg"))
            {
                return Err(syn::Error::new_spanned(
                    other,
                    "an entry takes no attribute but `#[cfg(..)]`",
                ));
            }
            if role.is_none() && peek_label(input) {
                let (name, _colon): (Ident, Token![:]) =
                    (input.call(Ident::parse_any)?, input.parse()?);
                let tools;
                syn::bracketed!(tools in input);
                self.parse_entries(&tools, &attributes, Some(&name.unraw().to_string()))?;
            } else {
                self.entries.push(Entry {
                    attributes,
                    role: role.map(str::to_owned),
                    tool: input.parse()?,
                });
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }
}

pub(crate) fn expand(
    Catalog {
        runtime,
        state,
        entries,
    }: &Catalog,
) -> TokenStream {
    let (private, allow) = (quote!(#runtime::__private), allow_lints());
    let (mut listings, mut checks, mut listed) = (Vec::new(), Vec::new(), Vec::new());
    for (
        place,
        Entry {
            attributes,
            role,
            tool,
        },
    ) in entries.iter().enumerate()
    {
        let role_number = entries
            .iter()
            .position(|entry| role.is_some() && entry.role == *role)
            .map_or(0, |first| first + 1);
        listings
            .push(quote!(#(#attributes)* #private::Listing(#place, #role_number, <#tool as #private::Declared>::META)));
        let check = deferred(
            tool.span(),
            &quote!(#private::Listing::fault(__LISTINGS, #place)),
        );
        checks.push(quote!(#(#attributes)* #check));
        let role = role.as_ref().map_or_else(
            || quote!(::core::option::Option::None),
            |role| quote!(::core::option::Option::Some(#role)),
        );
        let at_tool = respan(&private, tool.span());
        listed.push(quote_spanned!(tool.span()=> #(#attributes)* (#role, <#tool as #at_tool::Runs<#state>>::build)));
    }
    quote! {{
        #allow
        const _: () = {
            const __LISTINGS: &[#private::Listing] = &[#(#listings),*];
            #(#checks)*
        };
        #private::collect::<#state>(&[#(#listed),*])
    }}
}
