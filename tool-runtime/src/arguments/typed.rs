//! The handler of a `#[tool]` function: decodes each argument into its parameter's type.

use std::marker::PhantomData;

use serde::Deserializer;

use super::handler::{BodyFuture, Ready, ToolHandler};
use super::slots::{Rest, Slots};
use crate::context::{Context, Erased};
use crate::error::ToolError;
use crate::json::Json;
use crate::messages::Language;
use crate::output::Output;
use crate::schema::stream::{self, Input};
use crate::schema::{Problems, Schema};
use crate::util::sync::BoxFuture;

/// The generated closure that calls the user's function.
pub type TypedBody<S, V> =
    for<'a> fn(&'a S, &'a Context, V) -> BoxFuture<'a, Result<Output, ToolError>>;

pub(crate) struct Typed<S, P: Slots> {
    /// The JSON text of each parameter's default.
    defaults: Vec<Option<String>>,
    body: TypedBody<S, P::Values>,
    blocks: bool,
    slots: PhantomData<fn(P)>,
}

impl<S: 'static, P: Slots> Typed<S, P> {
    pub(crate) fn new(
        defaults: Vec<Option<String>>,
        body: TypedBody<S, P::Values>,
        blocks: bool,
    ) -> Self {
        Self {
            defaults,
            body,
            blocks,
            slots: PhantomData,
        }
    }

    fn rest<'a>(
        &'a self,
        schema: &'a Schema,
        json: Option<&'a Json<'a>>,
        language: Language,
    ) -> Rest<'a> {
        Rest {
            schema,
            json,
            defaults: &self.defaults,
            problems: Problems::new(language),
        }
    }

    fn streamed_values(&self, input: Input<'_>) -> Option<P::Values> {
        let mut fields = Streamed::<P>(P::Partial::default());
        if !stream::decode(input, &mut fields) {
            return None;
        }
        // Nobody reads this path's problems, since the full path then finds them again.
        let mut rest = self.rest(input.schema, None, Language::English);
        P::fill(&mut fields.0, 0, &mut rest);
        P::finish(fields.0)
    }

    fn ready(&self, values: P::Values) -> Box<dyn Ready> {
        Box::new(ReadyFunction::<S, P> {
            values,
            body: self.body,
        })
    }
}

impl<S: 'static, P: Slots> ToolHandler for Typed<S, P> {
    fn stream(&self, input: Input<'_>) -> Option<Box<dyn Ready>> {
        self.streamed_values(input).map(|values| self.ready(values))
    }

    #[cfg(feature = "__fast-path-probe")]
    fn accepts(&self, input: Input<'_>) -> bool {
        std::hint::black_box(self.streamed_values(input)).is_some()
    }

    fn blocks(&self) -> bool {
        self.blocks
    }

    fn decode(
        &self,
        schema: &Schema,
        json: &Json<'_>,
        language: Language,
    ) -> Result<Box<dyn Ready>, Problems> {
        let mut partial = P::Partial::default();
        let mut rest = self.rest(schema, Some(json), language);
        P::fill(&mut partial, 0, &mut rest);
        match P::finish(partial) {
            Some(values) => Ok(self.ready(values)),
            None => Err(rest.problems),
        }
    }
}

struct Streamed<P: Slots>(P::Partial);

impl<P: Slots> stream::Fields for Streamed<P> {
    #[inline]
    fn take<'de, D: Deserializer<'de>>(&mut self, index: usize, value: D) -> Result<(), D::Error> {
        P::take(&mut self.0, index, value)
    }
}

struct ReadyFunction<S, P: Slots> {
    values: P::Values,
    body: TypedBody<S, P::Values>,
}

impl<S: 'static, P: Slots> Ready for ReadyFunction<S, P> {
    fn value(&self, schema: &Schema, name: &str) -> Option<&Erased> {
        P::get(&self.values, schema.root().position(name)?)
    }

    fn run<'a>(self: Box<Self>, state: &'a Erased, context: &'a Context) -> BodyFuture<'a> {
        (self.body)(state_of(state), context, self.values)
    }
}

pub(crate) fn state_of<S: 'static>(state: &Erased) -> &S {
    state
        .downcast_ref()
        .expect("`Catalog<S>::bind` takes only an `S`")
}
