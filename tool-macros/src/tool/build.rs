//! Generates the body of `Runs::build`, which describes the tool to the runtime's `Draft`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

use super::argument::{Argument, DefaultValue};
use super::constraints::Constraints;
use super::model::Tool;
use super::scope::Scope;
use crate::function::call;
use crate::function::parameter::Parameter;
use crate::literal::{is_literal, widened};
use crate::tokens::nested;

pub(super) fn build(tool: &Tool<'_>, scope: &Scope<'_>) -> TokenStream {
    // Declaring an argument gives a slot, which decodes its value, and a spec, which describes it.
    let mut declarations = Vec::new();
    let mut slots = Vec::new();
    let mut specs = Vec::new();
    for (index, argument) in tool.arguments.iter().enumerate() {
        let slot = format_ident!("__slot{index}");
        let spec = format_ident!("__spec{index}");
        let declare = declare(argument, scope);
        let spec_calls = spec_calls(argument, scope);
        declarations.push(quote!(let (#slot, #spec) = #declare;));
        slots.push(slot);
        specs.push(quote!(#spec #spec_calls));
    }
    let slots = nested(Span::call_site(), slots.iter());

    let private = &scope.private;
    let docs = &tool.docs;
    let hidden_names = tool
        .parameters
        .iter()
        .filter(|parameter| parameter.origin.is_hidden())
        .map(Parameter::name);
    let draft_calls = draft_calls(tool, scope);
    let encoder = encoder(tool, scope);
    let closure = closure(tool, &encoder);
    quote! {
        #(#declarations)*
        #private::Draft::new::<Self>(#docs, &[#(#hidden_names),*])
            #(.param(#specs))*
            #draft_calls
            .finish::<__S, _>(#slots, #encoder.describe(), #closure)
    }
}

/// A type that cannot be an argument is shown where the user wrote it.
fn declare(argument: &Argument, scope: &Scope<'_>) -> TokenStream {
    let param = scope.param(&argument.ident);
    let docs = &argument.docs;
    quote_spanned!(argument.declared.span()=> #param.declare(#docs))
}

/// The method calls that put `#[arg(..)]` on an argument's spec.
fn spec_calls(argument: &Argument, scope: &Scope<'_>) -> TokenStream {
    let mut calls = TokenStream::new();
    for constraint in runtime_constraints(&argument.constraints, &scope.private) {
        calls.extend(quote!(.constraint(#constraint)));
    }
    let rust_name = argument.rust_name();
    if rust_name != argument.wire_name.value() {
        calls.extend(quote!(.rust_name(#rust_name)));
    }
    if argument.sensitive {
        calls.extend(quote!(.sensitive()));
    }
    if argument.flatten.is_some() {
        calls.extend(quote!(.flatten()));
    }
    if let Some(default) = &argument.default {
        let value = match default {
            DefaultValue::OfTheType(span) => default_of_the_type(argument, *span, scope),
            DefaultValue::Written(value) => sample(argument, value, scope),
        };
        calls.extend(quote!(.default(#value)));
    }
    for example in &argument.examples {
        let value = sample(argument, example, scope);
        calls.extend(quote!(.example(#value)));
    }
    calls
}

/// An expression for each constraint, as the runtime takes it.
fn runtime_constraints(constraints: &Constraints, private: &TokenStream) -> Vec<TokenStream> {
    let mut all = Vec::new();
    if let Some(range) = &constraints.range {
        let ends = range.ends(|end| {
            let end = widened(end);
            quote!(#private::sample(#end).unwrap_or_default())
        });
        all.push(quote!(#private::ArgConstraint::Range(#ends)));
    }
    if let Some(length) = &constraints.length {
        let ends = length.ends(|end| {
            let end = widened(end);
            quote!((#end) as usize)
        });
        all.push(quote!(#private::ArgConstraint::Length(#ends)));
    }
    if let Some(pattern) = &constraints.pattern {
        let regex = &pattern.regex;
        all.push(quote!(#private::ArgConstraint::Pattern(#regex)));
    }
    if let Some(constraint) = &constraints.format {
        let name = constraint.format.name;
        all.push(quote!(#private::ArgConstraint::Format(#name)));
    }
    if let Some(inner) = &constraints.inner {
        let on_items = runtime_constraints(&inner.constraints, private);
        all.push(quote!(#private::ArgConstraint::Inner(::std::vec![#(#on_items),*])));
    }
    all
}

/// A missing `Default` or `Serialize` is shown at `span`, where the user wrote `default`.
fn default_of_the_type(argument: &Argument, span: Span, scope: &Scope<'_>) -> TokenStream {
    let private = scope.private_at(span);
    let owned = &argument.owned;
    quote_spanned!(span=> #private::sample(<#owned as ::core::default::Default>::default()))
}

/// A default or an example as JSON.
fn sample(argument: &Argument, value: &Expr, scope: &Scope<'_>) -> TokenStream {
    let private = &scope.private;
    if is_literal(value) {
        // A literal is not held to the declared type, so that `"a"` can stand for a `String`.
        let literal = widened(value);
        quote!(#private::sample(#literal))
    } else {
        let declared = &argument.declared;
        quote!(#private::sample::<#declared>(#value))
    }
}

/// The method calls that put `#[tool(..)]` on the draft.
fn draft_calls(tool: &Tool<'_>, scope: &Scope<'_>) -> TokenStream {
    let read_only = tool.effects.read_only.is_some();
    let idempotent = tool.effects.idempotent.is_some();
    let destructive = tool.effects.destructive.is_some();
    let mut calls = quote!(.effects(#read_only, #idempotent, #destructive));
    if let Some(title) = &tool.title {
        calls.extend(quote!(.title(#title)));
    }
    for icon in &tool.icons {
        calls.extend(quote!(.icon(#icon)));
    }
    if let Some(is_open) = tool.effects.open_world {
        calls.extend(quote!(.open_world(#is_open)));
    }
    if tool.allows_markup {
        calls.extend(quote!(.allow_markup()));
    }
    if let Some(listed) = &tool.listed_errors {
        calls.extend(listed.draft_call(&tool.function.return_type(), scope));
    }
    if tool.function.signature.asyncness.is_none() {
        calls.extend(quote!(.sync()));
    }
    if tool.blocks {
        calls.extend(quote!(.blocking()));
    }
    calls.extend(tool.guards.draft_calls(scope));
    calls
}

/// What encodes the function's result. Method resolution picks it, so that aliases work too.
fn encoder(tool: &Tool<'_>, scope: &Scope<'_>) -> TokenStream {
    let returned = tool.function.return_type();
    let private = scope.private_at(returned.span());
    quote_spanned!(returned.span()=> #private::Returns::<#returned>::new().split().encoder())
}

/// The closure that takes the decoded values, calls the function and encodes its result.
fn closure(tool: &Tool<'_>, encoder: &TokenStream) -> TokenStream {
    let function = tool.function;
    let runtime = &tool.runtime;
    let values: Vec<Ident> = (0..tool.arguments.len())
        .map(|index| format_ident!("__value{index}"))
        .collect();
    let call = call::expression(function, &tool.parameters, runtime, |index, decoded| {
        decoded.passing.pass(&values[index].to_token_stream())
    });
    let body = quote! {
        let __returned = #call;
        #encoder.encode(__returned, __context)
    };
    let future = call::boxed(function, runtime, &body);
    let values = nested(Span::call_site(), values.iter());
    quote!(|__state, __context, #values| #future)
}
