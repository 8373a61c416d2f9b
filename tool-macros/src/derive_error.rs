//! Expands `#[derive(ToolError)]`, which makes an enum's variants into error codes.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput};

use crate::doc_lines::DocLines;
use crate::errors::Errors;
use crate::options::Options;
use crate::tokens::allow_lints;

pub(crate) fn expand(input: &DeriveInput) -> TokenStream {
    let errors = Errors::default();
    let mut options = Options::of(&input.attrs, "tool", &errors);
    let runtime = options.runtime();
    options.finish();

    let ident = &input.ident;
    let Data::Enum(data) = &input.data else {
        let message = "`ToolError` is derived for an enum, with a variant for each code";
        return syn::Error::new_spanned(ident, message).into_compile_error();
    };
    let mut arms = Vec::new();
    let mut codes = Vec::new();
    for variant in &data.variants {
        let mut options = Options::of(&variant.attrs, "tool", &errors);
        let is_retryable = options.flag("retryable").is_some();
        let is_internal = options.flag("internal").is_some();
        options.finish();

        let name = &variant.ident;
        let mut error = if is_internal {
            quote!(#runtime::ToolError::internal(#runtime::__private::Causes(&self).after(__message)))
        } else {
            let code = snake_case(&name.unraw().to_string());
            let docs = DocLines::of(&variant.attrs);
            codes.push(quote!((#code, #docs)));
            quote!(#runtime::ToolError::new(#code, __message))
        };
        if is_retryable {
            error.extend(quote!(.retryable()));
        }
        arms.push(quote!(Self::#name { .. } => #error));
    }

    let allow = allow_lints();
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();
    let this = quote!(#ident #type_generics);
    // A missing `Display` is shown at the enum's name.
    let to_string = quote_spanned!(ident.span()=> <#this as ::std::string::ToString>::to_string);
    quote! {
        #allow
        impl #impl_generics #runtime::__private::Teaches for #this #where_clause {
            const CODES: &'static [(&'static str, &'static [&'static str])] = &[#(#codes),*];

            fn teach(self) -> #runtime::ToolError {
                use #runtime::__private::NoCauses as _;
                let __message = #to_string(&self);
                match self { #(#arms,)* }
            }
        }

        #allow
        impl #impl_generics ::core::convert::From<#this> for #runtime::ToolError #where_clause {
            fn from(error: #this) -> Self {
                #runtime::__private::Teaches::teach(error)
            }
        }

        #errors
    }
}

/// `CEPOutsideCity` gives `cep_outside_city`.
pub(crate) fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        if needs_underscore(&letters, index) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// Whether the letter at `index` starts a word that nothing separates from the one before.
fn needs_underscore(letters: &[char], index: usize) -> bool {
    if index == 0 || !letters[index].is_uppercase() {
        return false;
    }
    let before = letters[index - 1];
    if before.is_uppercase() {
        // In a run of capitals, the last one belongs to the next word.
        let after = letters.get(index + 1);
        after.is_some_and(|after| after.is_lowercase())
    } else {
        before != '_'
    }
}
