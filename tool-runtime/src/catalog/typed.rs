//! The handler of a `#[tool]` function: decodes each argument into its parameter's type.

use std::marker::PhantomData;

use serde::de::{Deserialize, DeserializeOwned, Deserializer};
use serde_path_to_error::Segment;

use super::tool::{Handler, Ready, Running};
use crate::context::{Context, Erased};
use crate::error::{Problem, ToolError};
use crate::json::Json;
use crate::output::Output;
use crate::schema::constraint::Width;
use crate::schema::stream::{self, Sent};
use crate::schema::{Problems, Schema, path};
use crate::sync::BoxFuture;
use crate::text::shorten;

/// The generated closure that calls the user's function.
pub type Body<S, V> = for<'a> fn(&'a S, &'a Context, V) -> BoxFuture<'a, Result<Output, ToolError>>;

/// How one parameter is decoded.
pub trait Slot: 'static {
    /// The owned form of the parameter's type.
    type Value: Send + Sync + 'static;
    /// What is read from JSON.
    type Wire: DeserializeOwned;
    /// Turns the one into the other.
    fn value(wire: Self::Wire) -> Self::Value;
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
    /// Decodes whatever has not streamed in from `source`.
    fn fill(partial: &mut Self::Partial, index: usize, source: &mut Source<'_>);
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

    fn fill((): &mut (), _: usize, _: &mut Source<'_>) {}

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
        partial: &mut Self::Partial,
        index: usize,
        value: D,
    ) -> Result<(), D::Error> {
        match index.checked_sub(1) {
            None => H::Wire::deserialize(value).map(|wire| partial.0 = Some(H::value(wire))),
            Some(index) => T::take(&mut partial.1, index, value),
        }
    }

    #[inline]
    fn fill((head, tail): &mut Self::Partial, index: usize, source: &mut Source<'_>) {
        if head.is_none() {
            *head = source.decode(index).map(H::value);
        }
        T::fill(tail, index + 1, source);
    }

    #[inline(always)]
    fn finish((head, tail): Self::Partial) -> Option<Self::Values> {
        Some((head?, T::finish(tail)?))
    }

    fn get(values: &Self::Values, index: usize) -> Option<&Erased> {
        index
            .checked_sub(1)
            .map_or(Some(&values.0), |index| T::get(&values.1, index))
    }
}

/// Where the values come from that did not stream in: the checked arguments, or the defaults.
pub struct Source<'a> {
    schema: &'a Schema,
    arguments: Option<&'a Json<'a>>,
    defaults: &'a [String],
    problems: Problems,
}

impl Source<'_> {
    fn decode<T: DeserializeOwned>(&mut self, index: usize) -> Option<T> {
        let property = &self.schema.root().properties[index];
        let sent = self
            .arguments
            .and_then(|arguments| arguments.get(&property.name))
            .map(ToString::to_string);
        let decoded = from_text(sent.as_ref().unwrap_or(&self.defaults[index]));
        decoded
            .map_err(|error| {
                self.problems
                    .add(|| problem(&property.name, property.node.sensitive, &error))
            })
            .ok()
    }
}

type DecodeError = serde_path_to_error::Error<serde_json::Error>;

pub(crate) fn from_text<T: DeserializeOwned>(text: &str) -> Result<T, DecodeError> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let mut track = serde_path_to_error::Track::new();
    let value = T::deserialize(serde_path_to_error::Deserializer::new(
        &mut deserializer,
        &mut track,
    ));
    value
        .or_else(|error| through_a_value(text).ok_or_else(|| DecodeError::new(track.path(), error)))
}

/// If any crate turns on serde_json's `arbitrary_precision`, serde cannot read a float inside a flattened
/// or tagged type from text. From a `Value` it can, as long as the float is in its shortest form.
fn through_a_value<T: DeserializeOwned>(text: &str) -> Option<T> {
    let keeps_digits = "1.50"
        .parse::<serde_json::Number>()
        .is_ok_and(|number| number.to_string() == "1.50");
    keeps_digits.then(|| serde_json::from_value(serde_json::from_str(text).ok()?).ok())?
}

/// A type may refuse more than its schema says. serde words that for programmers, so it is reworded.
pub(crate) fn problem(parameter: &str, sensitive: bool, error: &DecodeError) -> Problem {
    if sensitive {
        return Problem::new(
            "value",
            parameter,
            "is not a valid value; check it and send it again",
        );
    }
    let path = error
        .path()
        .iter()
        .fold(parameter.to_owned(), |path, segment| match segment {
            Segment::Seq { index } => format!("{path}[{index}]"),
            Segment::Map { key } | Segment::Enum { variant: key } => path::join(&path, key),
            Segment::Unknown => path,
        });
    let text = error.inner().to_string();
    let text = text
        .rsplit_once(" at line ")
        .map_or(text.as_str(), |(text, _)| text);
    let message = match text
        .rsplit_once(", expected ")
        .filter(|_| text.starts_with("invalid "))
    {
        Some((got, expected)) => {
            let got = got
                .split_once(": ")
                .map_or(got, |(_, got)| got)
                .replace("sequence", "array")
                .replace("floating point", "number");
            format!(
                "must be {}; got {}",
                in_json_words(expected),
                shorten(if got == "map" { "object" } else { &got }, 80)
            )
        }
        None if text.starts_with("data did not match any variant") => {
            "fits none of the allowed forms; send another".to_owned()
        }
        None => format!(
            "is not accepted ({}); send another value",
            shorten(text, 200)
        ),
    };
    Problem::new("value", path, message)
}

fn in_json_words(expected: &str) -> String {
    let format = expected
        .replacen('i', "int", usize::from(expected.starts_with('i')))
        .replacen('u', "uint", usize::from(expected.starts_with('u')));
    match (Width::named(format.trim_end_matches("size")), expected) {
        (Some(width), _) => format!("an integer from {} to {}", width.min, width.max),
        (_, "f32" | "f64") => "a number".to_owned(),
        (_, "a sequence") => "an array".to_owned(),
        _ if expected == "a map" || expected.starts_with("struct ") => "an object".to_owned(),
        _ => shorten(expected, 200).into_owned(),
    }
}

pub(crate) struct Typed<S, P: Slots> {
    /// The text to decode for each parameter that is left out.
    pub defaults: Vec<String>,
    pub body: Body<S, P::Values>,
    pub slots: PhantomData<fn(P)>,
}

impl<S: 'static, P: Slots> Typed<S, P> {
    fn source<'a>(&'a self, schema: &'a Schema, arguments: Option<&'a Json<'a>>) -> Source<'a> {
        Source {
            schema,
            arguments,
            defaults: &self.defaults,
            problems: Problems::default(),
        }
    }

    fn values(&self, sent: Sent<'_>) -> Option<P::Values> {
        let mut fields = Streamed::<P>(P::Partial::default());
        if !stream::decode(sent, &mut fields) {
            return None;
        }
        P::fill(&mut fields.0, 0, &mut self.source(sent.schema, None));
        P::finish(fields.0)
    }

    fn ready(&self, values: P::Values) -> Box<dyn Ready> {
        Box::new(Call::<S, P> {
            values,
            body: self.body,
        })
    }
}

impl<S: 'static, P: Slots> Handler for Typed<S, P> {
    fn accepts(&self, sent: Sent<'_>) -> bool {
        std::hint::black_box(self.values(sent)).is_some()
    }

    fn stream(&self, sent: Sent<'_>) -> Option<Box<dyn Ready>> {
        self.values(sent).map(|values| self.ready(values))
    }

    fn start<'a>(
        &self,
        sent: Sent<'_>,
        state: &'a Erased,
        context: &'a Context,
    ) -> Option<Running<'a>> {
        self.values(sent)
            .map(|values| (self.body)(state_of(state), context, values))
    }

    fn decode(&self, schema: &Schema, arguments: &Json<'_>) -> Result<Box<dyn Ready>, Problems> {
        let (mut partial, mut source) =
            (P::Partial::default(), self.source(schema, Some(arguments)));
        P::fill(&mut partial, 0, &mut source);
        P::finish(partial)
            .map(|values| self.ready(values))
            .ok_or(source.problems)
    }
}

struct Streamed<P: Slots>(P::Partial);

impl<P: Slots> stream::Fields for Streamed<P> {
    #[inline]
    fn take<'de, D: Deserializer<'de>>(&mut self, index: usize, value: D) -> Result<(), D::Error> {
        P::take(&mut self.0, index, value)
    }
}

struct Call<S, P: Slots> {
    values: P::Values,
    body: Body<S, P::Values>,
}

impl<S: 'static, P: Slots> Ready for Call<S, P> {
    fn argument(&self, index: usize) -> Option<&Erased> {
        P::get(&self.values, index)
    }

    fn run<'a>(self: Box<Self>, state: &'a Erased, context: &'a Context) -> Running<'a> {
        (self.body)(state_of(state), context, self.values)
    }
}

pub(crate) fn state_of<S: 'static>(state: &Erased) -> &S {
    state
        .downcast_ref()
        .expect("`Catalog<S>::bind` takes only an `S`")
}
