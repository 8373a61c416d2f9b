//! `#[derive(ToolError)]`: an enum's variants as error codes.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput};

use crate::errors::Errors;
use crate::function::{DocLines, allow_lints};
use crate::options::Options;

pub(crate) fn expand(input: &DeriveInput) -> TokenStream {
    let errors = Errors::default();
    let mut options = Options::of(&input.attrs, "tool", &errors);
    let runtime = options.runtime();
    options.finish();

    let ident = &input.ident;
    let (mut arms, mut codes) = (Vec::new(), Vec::new());
    let Data::Enum(data) = &input.data else {
        return syn::Error::new_spanned(
            ident,
            "`ToolError` is derived for an enum, with a variant for each code",
        )
        .into_compile_error();
    };
    for variant in &data.variants {
        let mut options = Options::of(&variant.attrs, "tool", &errors);
        let (retryable, internal) = (options.flag("retryable"), options.flag("internal"));
        options.finish();
        let (name, docs, code) = (
            &variant.ident,
            DocLines::of(&variant.attrs),
            snake_case(&variant.ident.unraw().to_string()),
        );
        let retry = retryable.map(|_| quote!(.retryable()));
        if internal.is_some() {
            arms.push(
                quote!(Self::#name { .. } => #runtime::ToolError::internal(__message) #retry),
            );
        } else {
            arms.push(
                quote!(Self::#name { .. } => #runtime::ToolError::new(#code, __message) #retry),
            );
            codes.push(quote!((#code, #docs)));
        }
    }

    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let (allow, display) = (
        allow_lints(),
        quote_spanned!(ident.span()=> <#ident #arguments as ::std::string::ToString>::to_string),
    );
    quote! {
        #allow
        impl #generics #runtime::__private::Teaches for #ident #arguments #bounds {
            const CODES: &'static [(&'static str, &'static [&'static str])] = &[#(#codes),*];

            fn teach(self) -> #runtime::ToolError {
                let __message = #display(&self);
                match self { #(#arms,)* }
            }
        }

        #allow
        impl #generics ::core::convert::From<#ident #arguments> for #runtime::ToolError #bounds {
            fn from(error: #ident #arguments) -> Self {
                #runtime::__private::Teaches::teach(error)
            }
        }

        #errors
    }
}

/// `CEPOutsideCity` gives `cep_outside_city`.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut out = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| letters[before]);
        let ends_an_acronym = letters
            .get(index + 1)
            .is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase()
            && before
                .is_some_and(|before| before != '_' && (!before.is_uppercase() || ends_an_acronym))
        {
            out.push('_');
        }
        out.extend(letter.to_lowercase());
    }
    out
}
