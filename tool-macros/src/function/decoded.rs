//! Finds the owned type to decode for a parameter, which may be declared as a borrowed one.
//!
//! Only borrowing is told by spelling. Whether a parameter is optional is asked of the type itself.

use proc_macro2::TokenStream;
use quote::quote;
use syn::spanned::Spanned;
use syn::{GenericArgument, PathArguments, Type, parse_quote, parse_quote_spanned};

use super::spelling::{mentions, unwrapped};
use crate::errors::refuse;

/// What the model's value is decoded as, and how it then reaches the function.
pub(crate) struct Decoded {
    pub owned: Type,
    pub passing: Passing,
}

/// How the owned value becomes the declared type.
#[derive(Clone, Copy)]
pub(crate) enum Passing {
    /// `T` as `T`.
    Value,
    /// `T` as `&T`, or `String` as `&str`.
    Reference,
    /// `Option<String>` as `Option<&str>`.
    OptionDeref,
    /// `Option<T>` as `Option<&T>`.
    OptionReference,
}

impl Decoded {
    pub(super) fn parse(declared: &Type) -> syn::Result<Self> {
        let decoded = Self::of(declared);
        // An elided lifetime, `'_`, is the two tokens `'` and `_`.
        if mentions(&decoded.owned, "&") || mentions(&decoded.owned, "_") {
            return refuse(
                declared,
                "only `&T`, `&str`, `&[T]` and an `Option` of one may borrow; \
                 use an owned type inside",
            );
        }
        Ok(decoded)
    }

    fn of(declared: &Type) -> Self {
        if let Type::Reference(reference) = declared {
            let lent = &*reference.elem;
            return Self {
                owned: owner_of_unsized(lent).unwrap_or_else(|| lent.clone()),
                passing: Passing::Reference,
            };
        }
        let Some(lent) = lent_inside_option(declared) else {
            return Self {
                owned: declared.clone(),
                passing: Passing::Value,
            };
        };
        match owner_of_unsized(lent) {
            Some(owner) => Self {
                owned: parse_quote!(::core::option::Option<#owner>),
                passing: Passing::OptionDeref,
            },
            None => Self {
                owned: parse_quote!(::core::option::Option<#lent>),
                passing: Passing::OptionReference,
            },
        }
    }
}

impl Passing {
    /// The expression that passes `owned` as the declared type.
    pub(crate) fn pass(self, owned: &TokenStream) -> TokenStream {
        match self {
            Self::Value => owned.clone(),
            Self::Reference => quote!(&#owned),
            Self::OptionDeref => quote!(#owned.as_deref()),
            Self::OptionReference => quote!(#owned.as_ref()),
        }
    }
}

/// The `T` of `Option<&T>`.
fn lent_inside_option(declared: &Type) -> Option<&Type> {
    if let Type::Path(named) = declared
        && let Some(last) = named.path.segments.last()
        && last.ident == "Option"
        && let PathArguments::AngleBracketed(generics) = &last.arguments
        && let Some(GenericArgument::Type(inner)) = generics.args.first()
        && let Type::Reference(reference) = unwrapped(inner)
        && reference.mutability.is_none()
    {
        return Some(&reference.elem);
    }
    None
}

/// The owned form of `[T]`, `str` or `Path`.
fn owner_of_unsized(lent: &Type) -> Option<Type> {
    match unwrapped(lent) {
        Type::Slice(slice) => {
            let item = &slice.elem;
            Some(parse_quote_spanned!(lent.span()=> ::std::vec::Vec<#item>))
        }
        Type::Path(named) if named.path.is_ident("str") => {
            Some(parse_quote!(::std::string::String))
        }
        // It may be the user's own `Path`, so `ToOwned` is asked instead of assuming `PathBuf`.
        Type::Path(named) if named.path.segments.last()?.ident == "Path" => {
            Some(parse_quote!(<#lent as ::std::borrow::ToOwned>::Owned))
        }
        _ => None,
    }
}
