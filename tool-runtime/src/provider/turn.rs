//! Tool choice: asked of the provider where it can be, and enforced here in any case.

use serde_json::{Value, json};

use super::{Api, Export, Provider, facts};
use crate::catalog::{Catalog, CatalogError, Tools};
use crate::dispatch::{Call, Outcome, Session};
use crate::error::ToolError;

/// Which tools the model may or must call in its next reply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// Any tool, or none.
    #[default]
    Auto,
    /// At least one tool.
    Any,
    /// This tool and no other.
    Tool(String),
    /// No tool.
    None,
}

/// One request's tools and tool choice.
#[derive(Clone, Debug)]
pub struct Turn {
    provider: Provider,
    export: Export,
    choice: Choice,
    /// What the provider is asked for, which is `Auto` where it would refuse or ignore `choice`.
    sent: Choice,
}

impl Provider {
    /// Prepares one request.
    ///
    /// # Errors
    /// If `choice` names a tool outside the catalog, or the provider would reject the tools.
    pub fn turn<S>(&self, catalog: &Catalog<S>, choice: Choice) -> Result<Turn, CatalogError> {
        self.turn_with(&catalog.tools, choice)
    }

    pub(crate) fn turn_with(&self, tools: &Tools, choice: Choice) -> Result<Turn, CatalogError> {
        match &choice {
            Choice::Tool(name) if tools.get(name).is_none() => {
                return Err(CatalogError::new(tools.explain_unknown(name)));
            }
            Choice::Any if tools.entries.is_empty() => {
                return Err(CatalogError::new(
                    "a call cannot be required of an empty catalog",
                ));
            }
            _ => {}
        }
        let export = self.export_tools(tools);
        if let Some(note) = export.notes.iter().find(|note| note.rejected) {
            return Err(CatalogError::new(note.to_string()));
        }
        let can_force = self.forced_choice.unwrap_or_else(|| {
            !self.llama_cpp && !facts::is_listed(&self.model, facts::NO_FORCED_CHOICE)
        });
        let is_supported = match (&choice, self.api) {
            (_, Api::Ollama) => false,
            (Choice::None, Api::Bedrock) => self.model.contains("claude"),
            (Choice::Auto | Choice::None, _) => true,
            (Choice::Any | Choice::Tool(_), _) => can_force,
        };
        Ok(Turn {
            provider: self.clone(),
            export,
            sent: if is_supported {
                choice.clone()
            } else {
                Choice::Auto
            },
            choice,
        })
    }
}

impl Turn {
    /// The definitions, and the notes on them.
    pub fn export(&self) -> &Export {
        &self.export
    }

    /// `Some` if the choice had to be downgraded to auto: the words that ask for it instead.
    ///
    /// Add them to the conversation as a user's text and leave them there. Changing the system prompt
    /// or an earlier message would invalidate the model's thinking blocks and the prompt cache.
    pub fn instruction(&self) -> Option<String> {
        let has_switch = matches!(
            self.provider.api,
            Api::Anthropic | Api::OpenAiChat | Api::OpenAiResponses
        );
        let one_only =
            (!self.provider.parallel_calls && !has_switch && self.choice != Choice::None)
                .then(|| "Make at most one tool call in a reply.".to_owned());
        let sentences: Vec<String> = self
            .reminder()
            .filter(|_| self.sent != self.choice)
            .into_iter()
            .chain(one_only)
            .collect();
        Some(sentences.join(" ")).filter(|text| !text.is_empty())
    }

    pub(crate) fn reminder(&self) -> Option<String> {
        match &self.choice {
            Choice::Auto => None,
            Choice::Any => Some("Reply with a call to one of the tools.".to_owned()),
            Choice::Tool(name) => Some(format!("Reply with a call to the tool {name}.")),
            Choice::None => Some("Reply in words, and call no tool.".to_owned()),
        }
    }

    /// The same turn with auto and an [instruction](Self::instruction), if this response is a
    /// model's refusal of the forced choice. It never gives one twice.
    pub fn fallback(&self, status: u16, body: &str) -> Option<Self> {
        let is_about_the_choice = ["tool_choice", "toolChoice"]
            .iter()
            .any(|key| body.contains(key));
        let was_forced = matches!(self.sent, Choice::Any | Choice::Tool(_));
        (status == 400 && was_forced && is_about_the_choice).then(|| Self {
            sent: Choice::Auto,
            ..self.clone()
        })
    }

    /// Writes the tools and the tool choice into a request's body, and leaves the rest of it alone.
    pub fn apply(&self, request: &mut Value) {
        if !self.export.tools.is_empty() {
            merge(request, self.fields());
        }
    }

    fn fields(&self) -> Value {
        let Provider {
            api,
            strict,
            parallel_calls,
            ..
        } = self.provider;
        let tools = &self.export.tools;
        let name = if let Choice::Tool(name) = &self.sent {
            Some(name)
        } else {
            None
        };
        let mode = |auto: &'static str, any: &'static str, none: &'static str| match self.sent {
            Choice::Auto => auto,
            Choice::Any | Choice::Tool(_) => any,
            Choice::None => none,
        };
        match (api, name) {
            (Api::Anthropic, _) => {
                let mut choice = name.map_or_else(
                    || json!({"type": mode("auto", "any", "none")}),
                    |name| json!({"type": "tool", "name": name}),
                );
                if !parallel_calls && self.sent != Choice::None {
                    choice["disable_parallel_tool_use"] = true.into();
                }
                json!({"tools": tools, "tool_choice": choice})
            }
            (Api::OpenAiChat | Api::OpenAiResponses, _) => {
                let choice = match name {
                    Some(name) if api == Api::OpenAiChat => {
                        json!({"type": "function", "function": {"name": name}})
                    }
                    Some(name) => json!({"type": "function", "name": name}),
                    None => mode("auto", "required", "none").into(),
                };
                let mut fields = json!({"tools": tools, "tool_choice": choice});
                if !parallel_calls {
                    fields["parallel_tool_calls"] = false.into();
                }
                fields
            }
            (Api::Gemini, _) => {
                let mut config =
                    json!({"mode": mode(if strict { "VALIDATED" } else { "AUTO" }, "ANY", "NONE")});
                name.into_iter()
                    .for_each(|name| config["allowedFunctionNames"] = json!([name]));
                json!({"tools": tools, "toolConfig": {"functionCallingConfig": config}})
            }
            (Api::GeminiInteractions, Some(name)) => {
                json!({"tools": tools, "generation_config": {"tool_choice": {"allowed_tools": {"mode": "any", "tools": [name]}}}})
            }
            (Api::GeminiInteractions, None) => {
                json!({"tools": tools, "generation_config": {"tool_choice": mode(if strict { "validated" } else { "auto" }, "any", "none")}})
            }
            (Api::Bedrock, Some(name)) => {
                json!({"toolConfig": {"tools": tools, "toolChoice": {"tool": {"name": name}}}})
            }
            // Converse has no `none`, but passes Claude's own through.
            (Api::Bedrock, None) if self.sent == Choice::None => {
                json!({"toolConfig": {"tools": tools, "toolChoice": null}, "additionalModelRequestFields": {"tool_choice": {"type": "none"}}})
            }
            (Api::Bedrock, None) => {
                json!({"toolConfig": {"tools": tools, "toolChoice": {mode("auto", "any", "auto"): {}}}})
            }
            (Api::Ollama, _) => json!({"tools": tools}),
        }
    }

    /// Runs a reply's calls as a [batch](Session::batch). Those that the choice does not allow get
    /// a teaching error instead, whatever the provider was asked for.
    pub fn run<'a>(
        &self,
        session: &'a Session,
        calls: &'a [Call],
    ) -> impl Future<Output = Vec<Outcome>> + Send + use<'a> {
        let mut allowed = 0;
        let refusal = |call: &Call| {
            let called = session
                .dispatcher
                .tools
                .meant(&call.name)
                .map(|entry| entry.tool.name());
            let (code, message) = match &self.choice {
                Choice::None => ("precondition_failed", "No tool may be called in this reply. Answer in words.".to_owned()),
                Choice::Tool(name) if called != Some(name) => ("precondition_failed", format!("Only {name} may be called now. Call {name} first.")),
                _ if allowed == 1 && !self.provider.parallel_calls => {
                    ("limit_reached", "Only one call runs in each reply. Read its result, then make this call again if you still need it.".to_owned())
                }
                _ => {
                    allowed += 1;
                    return None;
                }
            };
            Some(ToolError::new(code, message).retryable_if(self.choice != Choice::None))
        };
        session.screened_batch(calls, calls.iter().map(refusal).collect())
    }
}

/// Replaces the tools and the choice whole, merges the objects round them, and takes `null` as removal.
fn merge(target: &mut Value, fields: Value) {
    let Value::Object(fields) = fields else {
        return;
    };
    if !target.is_object() {
        *target = json!({});
    }
    for (key, value) in fields {
        match (key.as_str(), value) {
            ("toolConfig" | "generation_config" | "additionalModelRequestFields", inner) => {
                merge(&mut target[key], inner)
            }
            (_, Value::Null) => {
                _ = target
                    .as_object_mut()
                    .and_then(|all| all.shift_remove(&key))
            }
            (_, value) => target[key] = value,
        }
    }
}
