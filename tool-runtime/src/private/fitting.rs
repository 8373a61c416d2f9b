//! Has rustc check that what a tool passes to a rule or a question is what that function takes.

use super::param::{Argument, Field, Param};
use crate::arguments::flattened::LentField;

/// Compiles only if the parameters `given` are what a rule `wants`.
pub const fn fits<U: Usage, W: Copy, G: Fits<W, U> + Copy>(_usage: U, _wants: W, _given: G) {}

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
