//! `#[rule]`: a function whose doc comment is a sentence of a description, and whose body enforces it.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Path, Type};

use crate::errors::Errors;
use crate::function::{
    DocLines, Function, Parameter, Passing, Source, allow_lints, nested, respan, state_bounds,
};
use crate::options::{Options, parse_list};

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let Some(function) = errors.ok(syn::parse2::<Function>(item.clone())) else {
        return quote!(#item #errors);
    };
    let ident = &function.signature.ident;
    let mut options = Options::new(parse_list(options), &errors);
    let (handle, runtime) = (options.handle(ident), options.runtime());
    options.finish();
    let (parameters, docs) = (
        function.parameters("rule", &errors),
        DocLines::of(&function.attributes),
    );
    if docs.lack_a_summary() {
        errors.at(
            ident,
            "a rule needs a doc comment, which is the sentence that the model reads",
        );
    }

    let (private, allow, visibility, name) = (
        quote!(#runtime::__private),
        allow_lints(),
        &function.visibility,
        ident.unraw().to_string(),
    );
    let subjects = || {
        parameters
            .iter()
            .filter_map(|parameter| match &parameter.source {
                Source::Model(owned, _) => Some(owned),
                _ => None,
            })
    };
    let types = nested(
        Span::call_site(),
        subjects().map(|owned| quote!(#private::Param<#owned>)),
    );
    let values = nested(
        Span::call_site(),
        subjects().map(|_| quote!(#private::Param::new(""))),
    );
    let bounds = state_bounds(&parameters, &runtime);
    let body = if errors.is_empty() {
        body(&function, &parameters, &runtime)
    } else {
        quote!(::core::unreachable!())
    };
    quote! {
        #function

        #[doc(hidden)]
        #allow
        #visibility struct #handle {}

        #allow
        const _: () = {
            impl #handle {
                #[doc(hidden)]
                pub const SUBJECTS: #types = #values;
            }

            impl<__S> #private::Rule<__S> for #handle where #bounds {
                const NAME: &'static str = #name;
                const DOCS: &'static [&'static str] = #docs;

                fn check<'a>(__state: &'a __S, __context: &'a #runtime::Context, __subjects: #private::Subjects<'a>) -> #private::RuleFuture<'a> {
                    #body
                }
            }
        };

        #errors
    }
}

fn body(function: &Function, parameters: &[Parameter], runtime: &Path) -> TokenStream {
    let call = function.call(
        parameters,
        runtime,
        |index: usize, owned: &Type, passing: Passing| {
            let lent = quote!(__subjects.get::<#owned>(#index)?);
            match passing {
                Passing::Value => {
                    quote_spanned!(owned.span()=> <#owned as ::core::clone::Clone>::clone(#lent))
                }
                Passing::Reference => lent,
                Passing::OptionDeref | Passing::OptionReference => passing.lend(&lent),
            }
        },
    );
    let span = function.returned().span();
    let at_result = respan(runtime, span);
    function.boxed(
        runtime,
        &quote_spanned!(span=> let __returned = #call; #at_result::__private::verdict(__returned)),
    )
}
