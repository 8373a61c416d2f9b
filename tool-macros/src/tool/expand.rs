//! Runs the stages of `#[tool]`: parse into a model, check it, and emit it or its fallback.

use proc_macro2::TokenStream;

use super::check::check;
use super::emit::emit;
use super::fallback::fallback;
use super::model::Tool;
use crate::errors::Errors;
use crate::function::item::Function;

pub(crate) fn expand(options: TokenStream, function: &Function, errors: &Errors) -> TokenStream {
    let tool = Tool::parse(options, function, errors);
    check(&tool, errors);
    if errors.is_empty() {
        emit(&tool)
    } else {
        fallback(&tool)
    }
}
