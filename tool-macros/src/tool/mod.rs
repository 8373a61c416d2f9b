//! `#[tool]`: parse into a model, check it, emit.

mod argument;
mod check;
mod emit;
mod limits;
mod model;

use proc_macro2::TokenStream;
use quote::quote;

use crate::errors::Errors;
use crate::function::item::Function;

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let Some(function) = errors.ok(syn::parse2::<Function>(item.clone())) else {
        return quote!(#item #errors);
    };
    let tool = model::Tool::parse(options, &function, &errors);
    check::check(&tool, &errors);
    // After a mistake the function and its handle stay, so that neither the editor nor `catalog!` complains too.
    // Inside an `impl`, no item can stand beside a method.
    let generated = function
        .signature
        .receiver()
        .is_none()
        .then(|| emit::emit(&tool, errors.is_empty()));
    quote!(#function #generated #errors)
}
