//! An API with the settings that shape its requests.

use super::api::Api;

/// An API, and what is known of the model and the server behind it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Provider {
    pub(crate) api: Api,
    pub(crate) model: String,
    pub(super) strict: bool,
    pub(super) llama_cpp: bool,
    pub(super) parallel_calls: bool,
    pub(super) forced_choice: Option<bool>,
}

impl Provider {
    /// The API with its defaults: not strict, and parallel calls allowed.
    pub fn new(api: Api) -> Self {
        Self {
            api,
            model: String::new(),
            strict: false,
            llama_cpp: false,
            parallel_calls: true,
            forced_choice: None,
        }
    }

    /// The model's id, which is looked up in the table of models that refuse a forced choice.
    pub fn with_model(self, model: impl Into<String>) -> Self {
        Self {
            model: model.into(),
            ..self
        }
    }

    /// Asks for strict mode for each tool that can have it. The export's
    /// [notes](super::Export::notes) name the others.
    pub fn with_strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// The server is llama.cpp: schemas suit its grammar, and a forced choice becomes an
    /// instruction.
    pub fn with_llama_cpp(self, llama_cpp: bool) -> Self {
        Self { llama_cpp, ..self }
    }

    /// Whether a reply may hold more than one call.
    pub fn with_parallel_calls(self, parallel_calls: bool) -> Self {
        Self {
            parallel_calls,
            ..self
        }
    }

    /// Whether the model obeys a forced choice, whatever the table says.
    pub fn with_forced_choice(self, supported: bool) -> Self {
        Self {
            forced_choice: Some(supported),
            ..self
        }
    }
}
