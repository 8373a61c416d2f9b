//! `#[derive(State)]`: a struct that provides each of its fields by type.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput};

use crate::errors::Errors;
use crate::function::allow_lints;
use crate::options::Options;

pub(crate) fn expand(input: &DeriveInput) -> TokenStream {
    let errors = Errors::default();
    let mut options = Options::of(&input.attrs, "state", &errors);
    let runtime = options.runtime();
    options.finish();

    let ident = &input.ident;
    let Data::Struct(data) = &input.data else {
        return syn::Error::new_spanned(
            ident,
            "`State` is derived for a struct, with a field for each thing that tools need",
        )
        .into_compile_error();
    };
    let (allow, (generics, arguments, bounds)) = (allow_lints(), input.generics.split_for_impl());
    let (mut provided, mut impls) = (Vec::new(), Vec::new());
    for (field, member) in data.fields.iter().zip(data.fields.members()) {
        let mut options = Options::of(&field.attrs, "state", &errors);
        let skip = options.flag("skip");
        options.finish();
        let (ty, spelling) = (&field.ty, field.ty.to_token_stream().to_string());
        if skip.is_some() {
            continue;
        }
        if provided.contains(&spelling) {
            errors.at(ty, "state is found by its type, and an earlier field has this one; wrap one in a newtype or mark it `#[state(skip)]`");
            continue;
        }
        provided.push(spelling);
        impls.push(quote! {
            #allow
            #[diagnostic::do_not_recommend]
            impl #generics #runtime::Provides<#ty> for #ident #arguments #bounds {
                fn provide(&self) -> &#ty {
                    &self.#member
                }
            }
        });
    }
    quote!(#(#impls)* #errors)
}
