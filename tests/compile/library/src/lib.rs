//! Tools written in awkward ways, which must compile without a warning.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]

use tool_runtime::schemars::JsonSchema;
use tool_runtime::serde::Deserialize;
use tool_runtime::{Catalog, CatalogError, catalog, rule, tool};

pub use crate::refund::{Refund, refund};

mod refund {
    /// Refunds.
    #[tool_runtime::tool(handle = Refund, requires(crate::get_order(id)))]
    #[must_use]
    pub fn refund(#[doc = "The order."] id: &str) -> &str {
        id
    }
}

/// Looks up.
#[tool]
#[must_use]
pub fn get_order(#[doc = "The order."] id: String) -> String {
    id
}

/// It is short.
///
/// # Errors
/// If it is not.
#[rule]
pub fn short(text: &str) -> Result<(), String> {
    if text.len() < 5 {
        Ok(())
    } else {
        Err("Too long.".to_owned())
    }
}

// Generated code must not rely on any of these names meaning what it usually does.
#[allow(dead_code, unused_macros)]
mod shadowed {
    struct Option;
    struct Result;
    struct Box;
    struct Vec;
    struct String;
    struct Some;
    struct None;
    struct Ok;
    struct Err;
    trait Default {}
    trait Send {}
    trait Sync {}
    trait Clone {}
    mod core {}
    mod std {}
    macro_rules! vec {
        () => {};
    }
    macro_rules! panic {
        () => {};
    }

    /// It is any.
    #[tool_runtime::rule]
    fn any(count: u8) -> ::std::result::Result<(), &'static str> {
        if count < 200 {
            ::std::result::Result::Ok(())
        } else {
            ::std::result::Result::Err("Less.")
        }
    }

    /// Counts.
    #[tool_runtime::tool(requires(crate::get_order), approval(unless = any(count)))]
    pub fn shadowed(
        #[doc = "Words."]
        #[arg(inner(length(max = 3)))]
        words: &[Word],
        #[doc = "More."]
        #[arg(default, range(max = 9))]
        count: u8,
    ) -> usize {
        words.len() + usize::from(count)
    }

    type Word = ::std::string::String;
}

/// A desk.
pub struct Desk(pub u32);

/// A page of orders.
#[derive(Deserialize, JsonSchema)]
#[serde(crate = "tool_runtime::serde")]
#[schemars(crate = "tool_runtime::schemars")]
pub struct Page {
    /// The first order.
    pub from: String,
}

#[tool_runtime::tools]
impl Desk {
    /// Lists orders.
    #[tool(rule(short(from)))]
    #[must_use]
    pub fn list(
        &self,
        #[arg(flatten)] page: &Page,
        /// How many orders to skip.
        skip: u32,
    ) -> String {
        format!("{} {}", page.from, self.0 + skip)
    }
}

/// Has keywords for names.
#[tool]
fn r#match(
    #[doc = "The kind."]
    #[arg(rule(short))]
    r#type: &str,
) -> &str {
    r#type
}

type Maybe<T> = Option<T>;
type Fallible<T> = Result<T, String>;
const MOST: u16 = 3;
const LONGEST: usize = 2;
const DIGITS: &str = "^[0-9]*$";

/// Uses aliases and constants.
#[tool(max_calls = MOST as u32)]
fn aliases(
    #[doc = "A number."]
    #[arg(range(min = 1, max = MOST))]
    number: Maybe<u16>,
    #[doc = "Digits."]
    #[arg(length(max = LONGEST), pattern(DIGITS), default = "")]
    digits: &str,
    #[doc = "Large."]
    #[arg(range(min = -5_000_000_000, max = i64::MAX), default = i64::from(MOST))]
    large: i64,
) -> Fallible<String> {
    match number {
        Some(number) => Ok(format!("{number}{digits}{large}")),
        None => Err("None.".to_owned()),
    }
}

/// Is never built.
#[tool]
#[cfg(any())]
fn absent() {}

#[doc = include_str!("included.md")]
#[tool]
fn included(amount: u8) -> u8 {
    amount
}

/**
 * Is a block
 * comment.
 *
 * # Returns
 * Nothing.
 */
#[tool]
fn starred() {}

/// Está em português,
#[inline]
/// com um atributo no meio.
#[tool]
///
/// # Quando usar
/// Às vezes.
fn interrupted() {}

macro_rules! doubling {
    ($name:ident, $type:ty, $max:expr, $doc:literal) => {
        #[doc = $doc]
        #[$crate::reexported::tool(crate = $crate::reexported)]
        fn $name(
            #[doc = "A number."]
            #[arg(range(max = $max))]
            number: $type,
        ) -> $type {
            number * 2
        }
    };
}

use tool_runtime as reexported;

doubling!(double, u32, 10, "Doubles.");

#[derive(Deserialize, JsonSchema)]
#[serde(crate = "tool_runtime::serde")]
#[schemars(crate = "tool_runtime::schemars")]
struct Private {
    /// A flag.
    flag: bool,
}

/// Takes a type that others cannot name.
#[tool]
#[allow(private_interfaces)]
#[must_use]
pub fn takes_private(#[doc = "Options."] options: &Private) -> bool {
    options.flag
}

/// All of them.
///
/// # Errors
/// If one is wrong.
pub fn catalog() -> Result<Catalog, CatalogError> {
    catalog![
        get_order,
        Refund,
        shadowed::shadowed,
        r#match,
        aliases,
        #[cfg(any())]
        absent,
        #[cfg(not(any()))]
        included,
        starred,
        interrupted,
        double,
        takes_private,
    ]
}
