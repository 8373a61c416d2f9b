//! What a language's file must supply.

use super::description::Description;
use super::fault::{Fault, Mended};
use super::note::{Instruction, Note};
use super::refusal::Refusal;

/// Each method matches on all of its messages, so a missing translation does not compile.
pub(super) trait Language {
    fn description(&self, message: &Description<'_>) -> String;
    fn refusal(&self, message: &Refusal<'_>) -> String;
    fn fault(&self, message: &Fault<'_>) -> String;
    fn mended(&self, message: &Mended) -> String;
    fn note(&self, message: &Note<'_>) -> String;
    fn instruction(&self, message: &Instruction<'_>) -> String;
}
