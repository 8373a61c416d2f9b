//! Runs the stages of `#[tool]`: parse into a model, check it, and emit it or its fallback.

use proc_macro2::TokenStream;
use quote::quote;

use super::check::check;
use super::emit::emit;
use super::fallback::fallback;
use super::model::Tool;
use crate::errors::Errors;
use crate::function::item::Function;

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let Some(function) = errors.ok(syn::parse2::<Function>(item.clone())) else {
        return quote!(#item #errors);
    };
    let tool = Tool::parse(options, &function, &errors);
    check(&tool, &errors);
    let generated = if errors.is_empty() {
        emit(&tool)
    } else {
        fallback(&tool)
    };
    // The function stays even after a mistake, so that its callers and the editor still find it.
    quote!(#function #generated #errors)
}
