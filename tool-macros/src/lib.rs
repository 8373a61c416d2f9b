//! The macros of `tool-runtime`. Depend on that crate, which re-exports them.
//!
//! Each macro parses, checks and then emits a few calls into the runtime, where the logic lives.
//! The entry points are in this file because rustc wants them at the root of the crate.

mod catalog;
mod derive_error;
mod derive_state;
mod doc_lines;
mod errors;
mod expansion;
mod function;
mod literal;
mod methods;
mod opt;
mod options;
mod rule;
mod surroundings;
mod tokens;
mod tool;

use proc_macro::TokenStream;

use crate::function::kind::Kind;

/// Makes a function into a tool. It stays callable as written, without the checks.
///
/// The doc comment is the description. Its summary and a doc for each parameter are mandatory.
///
/// The options of `#[tool(..)]`:
///
/// - `name = ".."`, `title = ".."`, `handle = Name`, `crate = path`
/// - `read_only`, `idempotent`, `destructive`, `open_world`, `open_world = false`
/// - `icon = "https://.."`
/// - `inline`, for a sync body that is too quick to be worth a thread
/// - `errors(Enum::Variant, ..)`, which lists only these errors in the description
/// - `allow_markup`, for a tool whose text may hold the markup of a call
///
/// The guards, also in `#[tool(..)]`:
///
/// - `requires(CALL | CALL, once, reset_by(CALL))`, where a call is
///   `TOOL(param, theirs = mine, return.path = mine, return.status = "open")`
/// - `not_after(CALL)`
/// - `limit(calls = N)`, `limit(successes = N)`, `limit(sum(param) = N)` and
///   `limit(distinct(param) = N)`, each with `per(param, ..)` and `name = ".."`
/// - for those three, `within = "10m"`, `error = ".."` and `message = ".."`
/// - for the last two, `scope = caller` and `else = approval`
/// - `rule(RULE(param, ..))`
/// - `approval`, `approval(unless = RULE(param, ..))`, `question = QUESTION(param, ..)`
/// - `max_calls = N`, `timeout = "5s"`, `max_output = BYTES`
///
/// The options of `#[arg(..)]`, on a parameter:
///
/// - `range(min = A, max = B)`, `length(min = A, max = B)`, `inner(..)`
/// - `pattern("..")`, `email`, `url`, `format = ".."`
/// - `default`, `default = EXPR`, `example = EXPR`
/// - `rename = ".."`, `rule(RULE)`, `sensitive`
/// - `flatten`, which puts a struct's fields at the top level of the arguments
///
/// The parameters `#[state] db: &Db` and `#[context] cx: &Context` are hidden from the model.
#[proc_macro_attribute]
pub fn tool(options: TokenStream, item: TokenStream) -> TokenStream {
    expansion::of_a_free_function(Kind::Tool, options.into(), item.into()).into()
}

/// Lets the methods and associated functions of an `impl` block be [tools](macro@tool),
/// [rules](macro@rule) and [questions](macro@question).
///
/// `&self` is the catalog's state, or a field of it. Each function stays an ordinary method, and
/// its handle goes beside the block under the method's name, so `catalog!` and guards name it as
/// they name a free function. This attribute reads the ones inside it, which need no import. The
/// only option is `crate = path`.
#[proc_macro_attribute]
pub fn tools(options: TokenStream, item: TokenStream) -> TokenStream {
    methods::expand(options.into(), item.into()).into()
}

/// Makes a function into a rule for `rule(..)` and `approval(unless = ..)`.
///
/// The function returns `Result<(), E>`, and its doc comment is the sentence that the model reads.
/// It may be async, and may take `#[state]` and `#[context]`. The options are `inline`,
/// `handle = Name` and `crate = path`.
#[proc_macro_attribute]
pub fn rule(options: TokenStream, item: TokenStream) -> TokenStream {
    expansion::of_a_free_function(Kind::Rule, options.into(), item.into()).into()
}

/// Makes a function into the question that a person is asked about a call, for `question = ..`.
///
/// The function returns `String` or `Result<String, E>`. It takes its parameters and its options as
/// a [`rule`](macro@rule) does, and needs no doc comment, since the model never reads it.
#[proc_macro_attribute]
pub fn question(options: TokenStream, item: TokenStream) -> TokenStream {
    expansion::of_a_free_function(Kind::Question, options.into(), item.into()).into()
}

/// Lets an enum that implements `Display` be a tool's error.
///
/// A variant's name in snake case is the code, `Display` is the message, and its doc comment is
/// listed in the description. Mark a variant `#[tool(retryable)]` if another call can succeed, or
/// `#[tool(internal)]` if the model must not see it. The enum takes `#[tool(crate = path)]`.
#[proc_macro_derive(ToolError, attributes(tool))]
pub fn derive_tool_error(item: TokenStream) -> TokenStream {
    derive_error::expand(&syn::parse_macro_input!(item)).into()
}

/// Lets a struct provide each of its fields, by type, to `#[state]` parameters.
///
/// A field that is written `Arc<T>` or `Box<T>` also lends its target as `&self` or `&dyn Trait`.
/// Mark a field `#[state(skip)]` to keep it from tools. The struct takes `#[state(crate = path)]`.
#[proc_macro_derive(State, attributes(state))]
pub fn derive_state(item: TokenStream) -> TokenStream {
    derive_state::expand(&syn::parse_macro_input!(item)).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn catalog(input: TokenStream) -> TokenStream {
    catalog::expand(&syn::parse_macro_input!(input)).into()
}
