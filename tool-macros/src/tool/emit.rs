//! The code that `#[tool]` adds beside the function.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Ident, Path};

use super::argument::Argument;
use super::model::{Requires, Tool};
use crate::function::call;
use crate::literal::{is_literal, widened};
use crate::tokens::{allow_lints, nested, optional, respan};

/// An unsound tool gets its handle and nothing else.
pub(super) fn emit(tool: &Tool<'_>, is_sound: bool) -> TokenStream {
    let Tool {
        runtime,
        handle,
        name,
        ..
    } = tool;
    let (private, allow, visibility) = (
        quote!(#runtime::__private),
        allow_lints(),
        &tool.function.visibility,
    );
    let idents: Vec<&Ident> = tool
        .arguments
        .iter()
        .map(|argument| &argument.ident)
        .collect();
    let (types, names) = (
        tool.arguments.iter().map(|argument| &argument.owned),
        tool.arguments.iter().map(|argument| &argument.name),
    );
    let identity = format!("::{handle}::{}", name.value());
    let emitter = Emitter {
        tool,
        private: &private,
    };
    let (needs, bounds, build, checks) = if is_sound {
        (
            tool.requires
                .iter()
                .map(|requires| emitter.needs(requires))
                .collect(),
            emitter.bounds(),
            emitter.build(),
            emitter.checks(),
        )
    } else {
        (
            Vec::new(),
            quote!(),
            quote!(::core::unreachable!()),
            quote!(),
        )
    };
    quote! {
        #[doc(hidden)]
        #allow
        #visibility struct #handle { #(pub #idents: #private::Param<#types>,)* }

        #allow
        const _: () = {
            use #private::prelude::*;

            impl #private::Declared for #handle {
                const NAME: &'static str = #name;
                const ID: u64 = #private::hash(::core::concat!(::core::module_path!(), #identity, ::core::line!()));
                const PARAMS: Self = Self { #(#idents: #private::Param::new(#names),)* };
                const NEEDS: &'static [#private::Needs] = &[#(#needs),*];
            }

            impl<__S> #private::Runs<__S> for #handle where #bounds {
                fn build() -> ::core::result::Result<#runtime::Tool, #runtime::CatalogError> { #build }
            }

            #checks
        };
    }
}

struct Emitter<'a> {
    tool: &'a Tool<'a>,
    private: &'a TokenStream,
}

impl Emitter<'_> {
    /// The path to the runtime, as if the user had written it at `span`.
    fn private_at(&self, span: Span) -> TokenStream {
        respan(self.private, span)
    }

    fn param(&self, ident: &Ident) -> TokenStream {
        let (private, handle) = (
            self.private_at(ident.span()),
            respan(&self.tool.handle, ident.span()),
        );
        quote_spanned!(ident.span()=> <#handle as #private::Declared>::PARAMS.#ident)
    }

    /// Each rule with its parameters, and whether it is declared on one of them.
    fn rules(&self) -> impl Iterator<Item = (&Path, &[Ident], bool)> {
        let on_arguments = self.tool.arguments.iter().flat_map(|argument| {
            argument
                .rules
                .iter()
                .map(|rule| (rule, std::slice::from_ref(&argument.ident), true))
        });
        on_arguments.chain(
            self.tool
                .rules
                .iter()
                .map(|used| (&used.rule, used.parameters.as_slice(), false)),
        )
    }

    fn all_rules(&self) -> impl Iterator<Item = (&Path, &[Ident], bool)> {
        self.rules().chain(
            self.tool
                .approval
                .iter()
                .flatten()
                .map(|used| (&used.rule, used.parameters.as_slice(), false)),
        )
    }

    fn wire_names(&self, parameters: &[Ident]) -> TokenStream {
        let names = parameters
            .iter()
            .filter_map(|ident| self.tool.argument(ident))
            .map(|argument| &argument.name);
        quote!(&[#(#names),*])
    }

    fn needs(&self, requires: &Requires) -> TokenStream {
        let (
            private,
            Requires {
                tool: other, once, ..
            },
        ) = (self.private, requires);
        let declared = quote!(<#other as #private::Declared>);
        let links = requires.keys.iter().map(|(theirs, mine)| {
            let (private, mine) = (self.private_at(mine.span()), self.param(mine));
            quote_spanned!(mine.span()=> #private::Link::new(#declared::PARAMS.#theirs, #mine))
        });
        let (within, error, message) = (
            optional(requires.within),
            optional(requires.error.as_ref()),
            optional(requires.message.as_ref()),
        );
        let shown = other
            .segments
            .last()
            .map(|last| last.ident.to_string())
            .unwrap_or_default();
        let missing = ["catalog", "role"].map(|scope| {
            format!(
                "`{}` requires `{shown}`, which is not in this {scope}; add it",
                self.tool.handle
            )
        });
        quote! {
            #private::Needs {
                name: #declared::NAME, id: #declared::ID, links: &[#(#links),*], once: #once,
                within_ms: #within, error: #error, message: #message, missing: [#(#missing),*],
            }
        }
    }

    fn bounds(&self) -> TokenStream {
        let (private, state) = (
            self.private,
            call::state_predicate(&self.tool.parameters, &self.tool.runtime),
        );
        let rules = self.all_rules().map(|(rule, ..)| rule);
        quote!(#state #(#rules: #private::Rule<__S>,)*)
    }

    fn build(&self) -> TokenStream {
        let (private, tool, docs) = (self.private, self.tool, &self.tool.docs);
        let numbered = |prefix: &str| -> Vec<Ident> {
            (0..tool.arguments.len())
                .map(|index| format_ident!("__{prefix}{index}"))
                .collect()
        };
        let (slots, specs, values) = (numbered("slot"), numbered("spec"), numbered("value"));
        let declarations = tool.arguments.iter().map(|argument| {
            let (param, docs) = (self.param(&argument.ident), &argument.docs);
            quote_spanned!(argument.declared.span()=> #param.declare(#docs))
        });
        let details = tool.arguments.iter().map(|argument| self.details(argument));
        let hidden = tool
            .parameters
            .iter()
            .filter(|parameter| parameter.origin.is_hidden())
            .map(|parameter| parameter.name());

        let returned = tool.function.return_type();
        let at_result = self.private_at(returned.span());
        let encoder = quote_spanned!(returned.span()=> #at_result::Returns::<#returned>::new().split().encoder());
        let call = call::expression(
            tool.function,
            &tool.parameters,
            &tool.runtime,
            |index, decoded| decoded.passing.pass(&values[index].to_token_stream()),
        );
        let body = call::boxed(
            tool.function,
            &tool.runtime,
            &quote!(let __returned = #call; #encoder.encode(__returned)),
        );
        let (all_slots, all_values) = (
            nested(Span::call_site(), slots.iter()),
            nested(Span::call_site(), values.iter()),
        );
        let options = self.options();
        quote! {
            #(let (#slots, #specs) = #declarations;)*
            #private::Draft::new::<Self>(#docs, &[#(#hidden),*])
                #(.param(#specs #details))*
                #options
                .finish::<__S, _>(#all_slots, #encoder.describe(), |__state, __context, #all_values| #body)
        }
    }

    fn details(&self, argument: &Argument) -> TokenStream {
        let (limits, rust_name) = (
            argument.limits.emit(self.private),
            argument.ident.unraw().to_string(),
        );
        let mut calls = quote!(#(.limit(#limits))*);
        calls.extend((rust_name != argument.name.value()).then(|| quote!(.rust_name(#rust_name))));
        calls.extend(argument.sensitive.then(|| quote!(.sensitive())));
        if let Some((span, value)) = &argument.default {
            let (private, owned) = (self.private_at(*span), &argument.owned);
            let bare = || quote_spanned!(*span=> #private::sample(<#owned as ::core::default::Default>::default()));
            let value = value
                .as_ref()
                .map_or_else(bare, |value| self.sample(argument, value));
            calls.extend(quote!(.default(#value)));
        }
        let examples = argument
            .examples
            .iter()
            .map(|example| self.sample(argument, example));
        quote!(#calls #(.example(#examples))*)
    }

    fn sample(&self, argument: &Argument, value: &Expr) -> TokenStream {
        let (private, declared, literal) = (self.private, &argument.declared, widened(value));
        if is_literal(value) {
            quote!(#private::sample(#literal))
        } else {
            quote!(#private::sample::<#declared>(#value))
        }
    }

    fn options(&self) -> TokenStream {
        let tool = self.tool;
        let effects = [&tool.read_only, &tool.idempotent, &tool.destructive].map(Option::is_some);
        let mut calls = quote!(.effects(#(#effects),*));
        calls.extend(tool.title.iter().map(|title| quote!(.title(#title))));
        calls.extend(self.rules().map(|(rule, parameters, on_argument)| {
            let parameters = self.wire_names(parameters);
            quote!(.rule::<__S, #rule>(#parameters, #on_argument))
        }));
        calls.extend(tool.approval.iter().map(|unless| match unless {
            Some(used) => {
                let (rule, parameters) = (&used.rule, self.wire_names(&used.parameters));
                quote!(.approval_unless::<__S, #rule>(#parameters))
            }
            None => quote!(.approval()),
        }));
        calls.extend(
            tool.max_calls
                .iter()
                .map(|calls| quote!(.max_calls(#calls))),
        );
        calls.extend(
            tool.timeout
                .iter()
                .map(|(_, millis)| quote!(.timeout(#millis))),
        );
        calls.extend(
            tool.max_output
                .iter()
                .map(|bytes| quote!(.max_output(#bytes))),
        );
        calls
    }

    /// Constants that make rustc check what a macro cannot see: types, aliases and other items.
    fn checks(&self) -> TokenStream {
        let private = self.private;
        let mut checks = TokenStream::new();
        for argument in &self.tool.arguments {
            let owned = &argument.owned;
            let (shape, inner) = (
                quote!(<#private::Param<#owned>>::SHAPE),
                quote!(<#private::Param<#owned>>::INNER),
            );
            checks.extend(argument.limits.deferred_checks(private, &shape, &inner));
            checks.extend(argument.samples().filter_map(|sample| {
                argument
                    .limits
                    .deferred_sample_check(private, &shape, sample)
            }));
        }
        for (rule, parameters, _) in self.all_rules() {
            let (at_rule, given) = (
                self.private_at(rule.span()),
                nested(
                    rule.span(),
                    parameters.iter().map(|ident| self.param(ident)),
                ),
            );
            checks.extend(quote_spanned!(rule.span()=> const _: () = #at_rule::fits(<#rule>::SUBJECTS, #given);));
        }
        checks
    }
}
