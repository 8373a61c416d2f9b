//! Parses the user's function, and writes it out again.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, FnArg, ReturnType, Signature, Type, Visibility, parse_quote};

use crate::options::Options;

pub(crate) struct Function {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    /// Never parsed, so that a half-typed body costs nothing but rustc's own error.
    body: TokenStream,
}

impl Function {
    /// Reads the option `inline`, and says whether the function belongs off the executor.
    pub(crate) fn blocks(&self, options: &mut Options<'_>) -> bool {
        let inline = options.flag("inline");
        let is_async = self.signature.asyncness.is_some();
        if is_async && let Some(inline) = &inline {
            let message = "an async function always runs on the executor; remove `inline`";
            options.errors.at(inline, message);
        }
        !is_async && inline.is_none()
    }

    pub(crate) fn return_type(&self) -> Type {
        match &self.signature.output {
            ReturnType::Type(_, returned) => Type::clone(returned),
            ReturnType::Default => parse_quote!(()),
        }
    }
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        let signature = input
            .parse()
            .map_err(|error| syn::Error::new(error.span(), "this attribute goes on a function"))?;
        let body = input.parse()?;
        Ok(Self {
            attributes,
            visibility,
            signature,
            body,
        })
    }
}

/// The function as written, less what rustc does not allow on parameters.
impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let mut signature = self.signature.clone();
        for input in &mut signature.inputs {
            let attributes = match input {
                FnArg::Typed(typed) => &mut typed.attrs,
                FnArg::Receiver(receiver) => &mut receiver.attrs,
            };
            attributes.retain(|attribute| !is_for_the_macro(attribute));
        }
        let attributes = &self.attributes;
        let visibility = &self.visibility;
        let body = &self.body;
        tokens.extend(quote!(#(#attributes)* #visibility #signature #body));
    }
}

fn is_for_the_macro(attribute: &Attribute) -> bool {
    const NAMES: [&str; 4] = ["doc", "arg", "state", "context"];
    NAMES.iter().any(|name| attribute.path().is_ident(name))
}
