//! Checks that a signature is one that the runtime can call, and reads its parameters.

use syn::{FnArg, ReturnType, Safety, Signature};

use super::kind::Kind;
use super::parameter::Parameter;
use super::spelling::mentions;
use crate::errors::Errors;

/// The parameters that are fit to use. Every other one is reported and left out.
pub(crate) fn parameters(signature: &Signature, kind: Kind, errors: &Errors) -> Vec<Parameter> {
    if let Safety::Unsafe(token) = &signature.safety {
        errors.at(
            token,
            format!("a {kind} cannot be `unsafe`, since a model chooses its arguments"),
        );
    }
    if let ReturnType::Type(_, returned) = &signature.output
        && mentions(returned, "impl")
    {
        errors.at(
            returned,
            format!("a {kind} cannot return `impl Trait`; name the type, or write `async fn`"),
        );
    }
    if !signature.generics.params.is_empty() {
        errors.at(
            &signature.generics,
            format!(
                "a {kind} cannot be generic, since it has one schema; \
                 use concrete types and elide lifetimes"
            ),
        );
        // Their types may name the generics, which would be further errors in the generated code.
        return Vec::new();
    }

    let mut parameters = Vec::new();
    for input in &signature.inputs {
        match input {
            FnArg::Typed(typed) => {
                if let Some(parameter) = errors.ok(Parameter::parse(typed, kind)) {
                    parameters.push(parameter);
                }
            }
            FnArg::Receiver(receiver) => errors.at(
                receiver,
                format!("a {kind} is a free function; replace `self` with a `#[state]` parameter"),
            ),
        }
    }
    parameters
}
