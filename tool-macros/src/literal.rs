//! Recognises the literals among the expressions in an attribute.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, Lit, LitStr, UnOp};

/// `expr` without the invisible groups in which `macro_rules!` wraps what it substitutes.
pub(crate) fn ungroup(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => ungroup(&group.expr),
        other => other,
    }
}

/// The string literal that `expr` is, if it is one.
pub(crate) fn string(expr: &Expr) -> Option<&LitStr> {
    if let Expr::Lit(literal) = ungroup(expr)
        && let Lit::Str(text) = &literal.lit
    {
        return Some(text);
    }
    None
}

/// Whether `expr` is JSON as it stands, so that it needs no Rust type.
pub(crate) fn is_literal(expr: &Expr) -> bool {
    match ungroup(expr) {
        Expr::Lit(literal) => matches!(
            literal.lit,
            Lit::Str(_) | Lit::Char(_) | Lit::Bool(_) | Lit::Int(_) | Lit::Float(_)
        ),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Neg(_)) && is_literal(&unary.expr),
        Expr::Array(array) => array.elems.iter().all(is_literal),
        _ => false,
    }
}

/// Gives literals a type that holds them, since rustc would take `5_000_000_000` for an `i32`.
pub(crate) fn widened(expr: &Expr) -> TokenStream {
    match ungroup(expr) {
        Expr::Lit(literal)
            if let Lit::Int(int) = &literal.lit
                && int.suffix().is_empty()
                && let Ok(value) = int.base10_parse() =>
        {
            Literal::i128_suffixed(value).into_token_stream()
        }
        Expr::Unary(unary) if is_literal(expr) => {
            let operand = widened(&unary.expr);
            quote!(-#operand)
        }
        // rustc could not infer a type for the items of `[]`.
        Expr::Array(array) if array.elems.is_empty() => quote!([(); 0]),
        Expr::Array(array) => {
            let items = array.elems.iter().map(widened);
            quote!([#(#items),*])
        }
        other => other.to_token_stream(),
    }
}
