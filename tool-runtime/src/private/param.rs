//! One parameter: the bounds on its type, and what its attributes say.

use std::marker::PhantomData;

use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tool_syntax::docs::Docs;

use crate::arguments::absent::left_out;
use crate::arguments::from_text;
use crate::arguments::slots::Slot;
use crate::schema::derive::{ArgConstraint, Parameter};

/// A parameter whose owned type is `T`.
pub struct Param<T: ?Sized> {
    /// The name that the model sees.
    pub name: &'static str,
    marker: PhantomData<fn() -> T>,
}

/// The type of a flattened field, which is known only from the schema, when the catalog is built.
///
/// It is unsized so that the impls for it do not overlap those for any real type.
pub struct Field(#[expect(dead_code)] [()]);

impl<T: ?Sized> Clone for Param<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Param<T> {}

impl<T: ?Sized> Param<T> {
    /// The parameter that the model knows as `name`.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            marker: PhantomData,
        }
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a tool's argument",
    label = "needs `#[derive(Deserialize, JsonSchema)]`",
    note = "`JsonSchema` must be that of schemars 1, which `tool_runtime::schemars` re-exports; \
            0.8's is another trait",
    note = "for chrono, jiff, rust_decimal, url and uuid, turn on tool-runtime's feature of that name \
            and the crate's `serde`",
    note = "a value that the model must not choose is marked `#[state]` or `#[context]`"
)]
pub trait Argument: DeserializeOwned + JsonSchema + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned + JsonSchema + Send + Sync + 'static> Argument for T {}

impl<T: Argument> Param<T> {
    /// The slot that decodes it, and its description.
    pub fn declare(self, docs: &[&str]) -> (DecodedSlot<T>, Spec) {
        let parameter = Parameter {
            name: self.name,
            description: Docs::parse(docs).render(),
            schema: SchemaGenerator::subschema_for::<T>,
            complaint: |text| Some(from_text::<T>(text).err()?.inner().to_string()),
            optional: left_out::<T>().is_some(),
            sensitive: false,
            flattened: false,
            constraints: Vec::new(),
            default: None,
            examples: Vec::new(),
        };
        let decodes = |text: &str| from_text::<T>(text).is_ok();
        (
            DecodedSlot(PhantomData),
            Spec {
                parameter,
                rust_name: self.name,
                decodes,
                fault: None,
            },
        )
    }
}

/// Takes the place of [`Param::declare`] for an unfit type, which so gives one error and no more.
pub trait NotAnArgument<T>: Sized {
    /// Never compiles.
    fn declare(self, _docs: &[&str]) -> (Unfit<T>, Spec)
    where
        T: Argument,
    {
        unreachable!("the inherent method is chosen for every `Argument`")
    }
}

impl<T> NotAnArgument<T> for Param<T> {}

pub struct DecodedSlot<T>(PhantomData<fn() -> T>);

impl<T: Argument> Slot for DecodedSlot<T> {
    type Value = T;
    type Sent = T;

    #[inline]
    fn value(sent: T) -> T {
        sent
    }
}

pub struct Unfit<T>(PhantomData<fn() -> T>);

impl<T: Send + Sync + 'static> Slot for Unfit<T> {
    type Value = T;
    type Sent = ();

    fn value((): ()) -> T {
        unreachable!("a tool with an unfit parameter does not compile")
    }
}

/// What the attributes and the docs say of one parameter.
pub struct Spec {
    pub(super) parameter: Parameter,
    pub(super) rust_name: &'static str,
    decodes: fn(&str) -> bool,
    fault: Option<String>,
}

#[allow(missing_docs)]
impl Spec {
    pub fn rust_name(mut self, name: &'static str) -> Self {
        self.rust_name = name;
        self
    }

    pub fn constraint(mut self, constraint: ArgConstraint) -> Self {
        self.parameter.constraints.push(constraint);
        self
    }

    pub fn sensitive(mut self) -> Self {
        self.parameter.sensitive = true;
        self
    }

    pub fn flatten(mut self) -> Self {
        self.parameter.flattened = true;
        self
    }

    pub fn default(mut self, value: Sample) -> Self {
        self.parameter.default = self.keep(value);
        self
    }

    pub fn example(mut self, value: Sample) -> Self {
        let value = self.keep(value);
        self.parameter.examples.extend(value);
        self
    }

    fn keep(&mut self, sample: Sample) -> Option<Value> {
        match sample {
            Ok(value) => Some(value),
            Err(error) => {
                self.fault = Some(format!("a default or example is not JSON: {error}"));
                None
            }
        }
    }

    /// The finished parameter, or what is wrong with it.
    pub(super) fn finish(self) -> Result<Parameter, String> {
        match self.first_fault() {
            Some(fault) => Err(format!("at `{}`: {fault}", self.parameter.name)),
            None => Ok(self.parameter),
        }
    }

    fn first_fault(&self) -> Option<String> {
        if self.fault.is_some() {
            return self.fault.clone();
        }
        for value in self
            .parameter
            .default
            .iter()
            .chain(&self.parameter.examples)
        {
            if !(self.decodes)(&value.to_string()) {
                return Some(format!(
                    "the type does not accept the default or example {value}"
                ));
            }
        }
        // The model reads the docs of a flattened struct's fields instead.
        if self.parameter.description.is_empty() && !self.parameter.flattened {
            return Some("it has no doc comment".to_owned());
        }
        None
    }
}

pub type Sample = serde_json::Result<Value>;

#[diagnostic::on_unimplemented(
    message = "this value cannot be shown to the model, because `{Self}` is not `Serialize`",
    label = "derive `Serialize` for it, or write the value as a JSON literal \
             such as `\"metric\"`"
)]
pub trait Shown: Serialize {}

#[diagnostic::do_not_recommend]
impl<T: Serialize> Shown for T {}

/// A default or an example as JSON. It goes through text, so that `0.1_f32` stays 0.1.
pub fn sample<T: Shown>(value: T) -> Sample {
    serde_json::from_str(&serde_json::to_string(&value)?)
}
