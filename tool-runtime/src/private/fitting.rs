//! Has rustc check that what a tool passes to a rule or a question is what that function takes.

use std::marker::PhantomData;

use super::meta::hash;
use super::param::{Argument, Field, Param};
use crate::arguments::flattened::LentField;

/// The parameters of a rule or a question that a tool fills. `W` is their types, as nested pairs.
pub struct Wants<W> {
    /// Without case and separators.
    names: &'static [&'static str],
    types: PhantomData<fn() -> W>,
}

impl<W> Wants<W> {
    /// The parameters with these names.
    pub const fn new(names: &'static [&'static str]) -> Self {
        Self {
            names,
            types: PhantomData,
        }
    }

    /// The compile error for a name that is `passed` in the place of another parameter.
    pub const fn misplaced(&self, passed: &[&str]) -> Option<&'static str> {
        // A wrong number of arguments has an error of its own.
        if passed.len() != self.names.len() {
            return None;
        }
        // A constant cannot use `for`, or compare text.
        let mut place = 0;
        while place < passed.len() {
            let name = hash(passed[place]);
            if name != hash(self.names[place]) && self.has(name) {
                return Some(
                    "an argument here has the name of another of the function's parameters; \
                     pass the arguments in the function's order, or rename its parameters",
                );
            }
            place += 1;
        }
        None
    }

    const fn has(&self, name: u64) -> bool {
        let mut names = self.names;
        while let [first, rest @ ..] = names {
            if hash(first) == name {
                return true;
            }
            names = rest;
        }
        false
    }
}

/// Compiles only if the parameters `given` have the types that a rule `wants`.
pub const fn fits<U: Usage, W, G: Fits<W, U> + Copy>(
    _usage: U,
    wants: Wants<W>,
    _given: G,
) -> Wants<W> {
    wants
}

/// What becomes of a function when an argument that it needs was left out.
pub trait Usage: Copy {
    /// Whether the function may be skipped then.
    const MAY_BE_SKIPPED: bool;
}

/// A rule on one argument, a rule in `unless`, or a question. Skipping it lets nothing else pass.
#[derive(Clone, Copy)]
pub struct Skippable;

/// A rule on the tool. Skipping it would also skip its check of the arguments that were sent.
#[derive(Clone, Copy)]
pub struct OnTheTool;

impl Usage for Skippable {
    const MAY_BE_SKIPPED: bool = true;
}

impl Usage for OnTheTool {
    const MAY_BE_SKIPPED: bool = false;
}

#[diagnostic::on_unimplemented(
    message = "this rule takes another number of arguments",
    label = "name one parameter for each of the rule's own, \
             leaving out `#[state]` and `#[context]`"
)]
pub trait Fits<Wanted, U> {
    /// Adds those that are flattened fields, each with the type that the rule wants.
    fn add_fields(self, fields: &mut Vec<LentField>);
}

impl<U> Fits<(), U> for () {
    fn add_fields(self, _: &mut Vec<LentField>) {}
}

impl<U, G, W, Gs, Ws> Fits<(Param<W>, Ws), U> for (Param<G>, Gs)
where
    G: Lends<W, U> + ?Sized,
    Gs: Fits<Ws, U>,
{
    fn add_fields(self, fields: &mut Vec<LentField>) {
        fields.extend(G::as_a_field(self.0.name));
        self.1.add_fields(fields);
    }
}

#[diagnostic::on_unimplemented(
    message = "this rule is for a `{Wanted}`, but the parameter is a `{Self}`",
    label = "give the rule and the parameter one type"
)]
pub trait Lends<Wanted, U> {
    /// What the catalog's build must check, if `name` is a flattened field.
    fn as_a_field(_name: &'static str) -> Option<LentField> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<T, U> Lends<T, U> for T {}
impl<T, U: SkipsWithout<T>> Lends<T, U> for Option<T> {}

#[diagnostic::do_not_recommend]
impl<W: Argument, U: Usage> Lends<W, U> for Field {
    fn as_a_field(name: &'static str) -> Option<LentField> {
        let (_, spec) = Param::<W>::new(name).declare(&[]);
        Some(LentField::new::<W>(spec.parameter, U::MAY_BE_SKIPPED))
    }
}

#[diagnostic::on_unimplemented(
    message = "this argument is optional, so a rule on the tool must take it as an `Option<{T}>`",
    label = "make the rule take the `Option`, and decide there what a missing value means",
    note = "or make the parameter a `{T}` with a default; \
            a rule on this argument alone can go in `#[arg(rule(..))]`"
)]
pub trait SkipsWithout<T> {}
#[diagnostic::do_not_recommend]
impl<T> SkipsWithout<T> for Skippable {}
