//! What a language's file must supply.

use super::description::Description;
use super::fault::{Fault, Mended};
use super::label::Label;
use super::note::{Instruction, Note};
use super::refusal::Refusal;
use super::setback::Setback;

/// Each method matches on all of its messages, so a missing translation does not compile.
pub(crate) trait Phrasebook {
    fn description(&self, message: &Description<'_>) -> String;
    fn refusal(&self, message: &Refusal<'_>) -> String;
    fn setback(&self, message: &Setback) -> String;
    fn fault(&self, message: &Fault<'_>) -> String;
    fn mended(&self, message: &Mended) -> String;
    fn note(&self, message: &Note<'_>) -> String;
    fn instruction(&self, message: &Instruction<'_>) -> String;
    fn label(&self, message: &Label<'_>) -> String;
}

/// Something to say, in no language yet.
pub(crate) trait Message {
    fn look_up(&self, phrasebook: &dyn Phrasebook) -> String;
}

impl<M: Message> Message for &M {
    fn look_up(&self, phrasebook: &dyn Phrasebook) -> String {
        M::look_up(self, phrasebook)
    }
}

macro_rules! messages {
    ($($message:ty => $method:ident),*) => {$(
        impl Message for $message {
            fn look_up(&self, phrasebook: &dyn Phrasebook) -> String {
                phrasebook.$method(self)
            }
        }
    )*};
}

messages!(
    Description<'_> => description,
    Refusal<'_> => refusal,
    Setback => setback,
    Fault<'_> => fault,
    Mended => mended,
    Note<'_> => note,
    Instruction<'_> => instruction,
    Label<'_> => label
);
