//! A function's parameters as a list of types, so that one generic decoder serves every tool.

use serde::de::{Deserialize, DeserializeOwned, Deserializer};

use super::absent;
use super::rejection::{from_text, problem};
use crate::context::Erased;
use crate::json::Json;
use crate::schema::{Problems, Schema};

/// How one parameter is decoded.
pub trait Slot: 'static {
    /// The owned form of the parameter's type.
    type Value: Send + Sync + 'static;
    /// What is read from JSON.
    type Sent: DeserializeOwned;
    /// Turns the one into the other.
    fn value(sent: Self::Sent) -> Self::Value;
}

/// A function's parameters, as nested pairs that end in `()`.
pub trait Slots: 'static {
    /// The values, as nested pairs.
    type Values: Send + Sync + 'static;
    /// The values that have streamed in so far.
    type Partial: Default;

    /// Takes the value of parameter `index`.
    fn take<'de, D: Deserializer<'de>>(
        partial: &mut Self::Partial,
        index: usize,
        value: D,
    ) -> Result<(), D::Error>;
    /// Decodes whatever has not streamed in. `index` is that of the first of these parameters.
    fn fill(partial: &mut Self::Partial, index: usize, rest: &mut Rest<'_>);
    /// The values, unless one is missing.
    fn finish(partial: Self::Partial) -> Option<Self::Values>;
    /// Lends the value of parameter `index`.
    fn get(values: &Self::Values, index: usize) -> Option<&Erased>;
}

impl Slots for () {
    type Values = ();
    type Partial = ();

    fn take<'de, D: Deserializer<'de>>((): &mut (), _: usize, _: D) -> Result<(), D::Error> {
        Err(serde::de::Error::custom("no such parameter"))
    }

    fn fill((): &mut (), _: usize, _: &mut Rest<'_>) {}

    fn finish((): ()) -> Option<()> {
        Some(())
    }

    fn get((): &(), _: usize) -> Option<&Erased> {
        None
    }
}

impl<H: Slot, T: Slots> Slots for (H, T) {
    type Values = (H::Value, T::Values);
    type Partial = (Option<H::Value>, T::Partial);

    #[inline]
    fn take<'de, D: Deserializer<'de>>(
        (head, tail): &mut Self::Partial,
        index: usize,
        value: D,
    ) -> Result<(), D::Error> {
        if index > 0 {
            return T::take(tail, index - 1, value);
        }
        *head = Some(H::value(H::Sent::deserialize(value)?));
        Ok(())
    }

    #[inline]
    fn fill((head, tail): &mut Self::Partial, index: usize, rest: &mut Rest<'_>) {
        if head.is_none() {
            *head = rest.decode(index).map(H::value);
        }
        T::fill(tail, index + 1, rest);
    }

    // Otherwise each level moves all the values after it. `admits_text` has the figure.
    #[inline(always)]
    fn finish((head, tail): Self::Partial) -> Option<Self::Values> {
        Some((head?, T::finish(tail)?))
    }

    fn get((head, tail): &Self::Values, index: usize) -> Option<&Erased> {
        match index {
            0 => Some(head),
            _ => T::get(tail, index - 1),
        }
    }
}

/// The values that did not stream in. They come from the checked JSON, or else from the defaults.
pub struct Rest<'a> {
    pub(super) schema: &'a Schema,
    pub(super) json: Option<&'a Json<'a>>,
    pub(super) defaults: &'a [Option<String>],
    pub(super) problems: Problems,
}

impl Rest<'_> {
    fn decode<T: DeserializeOwned>(&mut self, index: usize) -> Option<T> {
        let parameter = &self.schema.root().properties[index];
        let decoded = match self.json.and_then(|json| json.get(&parameter.name)) {
            Some(sent) => from_text(&sent.to_string()),
            None => absent::decode(self.defaults[index].as_deref()),
        };
        match decoded {
            Ok(value) => Some(value),
            Err(error) => {
                self.problems
                    .add(|language| problem(self.schema, &parameter.name, &error, language));
                None
            }
        }
    }
}
