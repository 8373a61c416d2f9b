//! Chooses between the fast and the full path.

use super::handler::{Ready, ToolHandler};
use super::options::Options;
use super::rejection::invalid_arguments;
use super::{full, markup};
use crate::error::{NextCall, Repair, ToolError};
use crate::json::Json;
use crate::messages::Language;
use crate::schema::Schema;
use crate::schema::node::Property;
use crate::schema::stream::Input;
use crate::schema::types::Types;

/// Reads the arguments of one tool.
pub(crate) struct Reader<'t> {
    pub tool: &'t str,
    pub schema: &'t Schema,
    pub handler: &'t dyn ToolHandler,
    pub options: &'t Options,
    pub allows_markup: bool,
    pub language: Language,
}

/// Arguments that satisfy their schema.
pub(crate) struct Arguments<'a> {
    pub ready: Box<dyn Ready>,
    /// The same values after repair, if they were [asked for](Reader::read_with_json).
    pub json: Option<Json<'a>>,
}

impl Reader<'_> {
    /// Checks and decodes `text`, and adds what it mended to `repairs`.
    pub(crate) fn read<'a>(
        &self,
        text: &'a str,
        repairs: &mut Vec<Repair>,
    ) -> Result<Arguments<'a>, ToolError> {
        if let Some(input) = self.for_the_fast_path(text)
            && let Some(ready) = self.handler.stream(input)
        {
            return Ok(Arguments { ready, json: None });
        }
        let Arguments { ready, .. } = self.on_the_full_path(text, repairs)?;
        Ok(Arguments { ready, json: None })
    }

    /// Like [`read`](Self::read), for a caller that also needs the values as JSON.
    pub(crate) fn read_with_json<'a>(
        &self,
        text: &'a str,
        repairs: &mut Vec<Repair>,
    ) -> Result<Arguments<'a>, ToolError> {
        if let Some(input) = self.for_the_fast_path(text)
            && let Some(ready) = self.handler.stream(input)
            && let Some(json) = full::read_valid(self.schema, self.options, text)
        {
            let json = Some(json);
            return Ok(Arguments { ready, json });
        }
        self.on_the_full_path(text, repairs)
    }

    fn on_the_full_path<'a>(
        &self,
        text: &'a str,
        repairs: &mut Vec<Repair>,
    ) -> Result<Arguments<'a>, ToolError> {
        self.check_and_decode(text, repairs).map_err(|error| {
            let corrected = error.is_retryable().then(|| NextCall::Corrected {
                tool: self.tool.to_owned(),
            });
            error.with_next_call(corrected)
        })
    }

    fn check_and_decode<'a>(
        &self,
        text: &'a str,
        repairs: &mut Vec<Repair>,
    ) -> Result<Arguments<'a>, ToolError> {
        let checked = full::check(
            self.tool,
            self.schema,
            self.options,
            self.allows_markup,
            self.language,
            text,
        )?;
        let ready = match self
            .handler
            .decode(self.schema, &checked.json, self.language)
        {
            Ok(ready) => ready,
            Err(problems) => return Err(invalid_arguments(self.tool, problems)),
        };
        repairs.extend(checked.repairs);
        Ok(Arguments {
            ready,
            json: Some(checked.json),
        })
    }

    /// The values that a body would get, for a caller that runs none.
    pub(crate) fn json<'a>(
        &self,
        text: &'a str,
        repairs: &mut Vec<Repair>,
    ) -> Result<Json<'a>, ToolError> {
        Ok(self
            .read_with_json(text, repairs)?
            .json
            .unwrap_or(Json::Null))
    }

    /// For the benchmark, which must know what it is timing.
    #[cfg(feature = "__fast-path-probe")]
    pub(crate) fn takes_the_fast_path(&self, text: &str) -> bool {
        self.for_the_fast_path(text)
            .is_some_and(|input| self.handler.accepts(input))
    }

    fn for_the_fast_path<'a>(&'a self, text: &'a str) -> Option<Input<'a>> {
        #[cfg(feature = "__fast-path-probe")]
        if self.options.skips_the_fast_path {
            return None;
        }
        if text.len() > self.options.max_bytes {
            return None;
        }
        let may_lack_something = |parameter: &Property| {
            !parameter.required || parameter.node.types.overlaps(Types::ARRAY | Types::OBJECT)
        };
        let parameters = &self.schema.root().properties;
        if !self.allows_markup
            && parameters.iter().any(may_lack_something)
            && markup::may_be_in(text)
        {
            return None;
        }
        Some(Input {
            text,
            schema: self.schema,
            max_depth: self.options.max_depth,
        })
    }
}
