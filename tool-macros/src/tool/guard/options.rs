//! The options that several kinds of guard share, as calls of their builders' methods.

use proc_macro2::TokenStream;
use quote::quote;
use tool_syntax::name;

use super::quantity::milliseconds;
use crate::opt::Opt;
use crate::options::Options;

/// `within`, `error` and `message`.
pub(super) fn window_and_wording(options: &mut Options<'_>) -> TokenStream {
    let mut calls = TokenStream::new();
    if let Some(millis) = options.one("within", milliseconds) {
        calls.extend(quote!(.within(::core::time::Duration::from_millis(#millis))));
    }
    if let Some(code) = options.one("error", Opt::string) {
        if !name::is_valid(&code.value()) {
            options.errors.at(
                &code,
                "`error` is a short code such as \"order_not_checked\"; \
                 put the sentence in `message`",
            );
        }
        calls.extend(quote!(.with_error(#code)));
    }
    if let Some(message) = options.one("message", Opt::string) {
        calls.extend(quote!(.with_message(#message)));
    }
    calls
}

/// The options of `not_after` and `limit`.
pub(super) struct Restriction {
    pub calls: TokenStream,
    /// `else = approval`
    pub asks: bool,
}

impl Restriction {
    pub(super) fn parse(options: &mut Options<'_>) -> Self {
        let mut calls = window_and_wording(options);
        let scope = options.one("scope", |option| option.word(&["caller", "conversation"]));
        if scope == Some("caller") {
            calls.extend(quote!(.per_caller()));
        }
        let asks = options
            .one("else", |option| option.word(&["approval"]))
            .is_some();
        if asks {
            calls.extend(quote!(.else_approval()));
        }
        Self { calls, asks }
    }
}
