//! Assembles a [`Tool`] from what `#[tool]` saw, and a [`Catalog`] from what `catalog!` listed.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use tool_syntax::docs::Docs;

use super::meta::Declared;
use super::param::{Argument, Param, Spec};
use super::returns::{Codes, ErrorsChecked, Returned};
use crate::arguments::ToolHandler;
use crate::arguments::flattened::{Flattened, LentField};
use crate::arguments::slots::Slots;
use crate::arguments::typed::{Typed, TypedBody, state_of};
use crate::catalog::describe::{ListedError, Prose, Writing, description};
use crate::catalog::{
    Catalog, CatalogError, Effects, Function, Implementation, Member, Origin, Presence, Tool,
    ToolBuilder, Tools,
};
use crate::context::Context;
use crate::guard::callback::{Callback, Halt, Subjects};
use crate::guard::{self, Approval, Guard};
use crate::messages::Language;
use crate::schema::derive::{self, Parameter};
use crate::util::sync::BoxFuture;

/// What a rule or a question returns.
pub type CallbackFuture<'a, T> = BoxFuture<'a, Result<T, Halt>>;

/// A tool that can run on the state `S`. `M` is the markers that `pointers.rs` explains.
///
/// `G` holds the type of each generic `impl` block that the tool or one of its rules stands in.
/// rustc infers it from the state.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tool",
    label = "put `#[tool]` on its function"
)]
pub trait Runs<S, M, G> {
    /// Builds the tool.
    ///
    /// # Errors
    /// For a mistake that the macro could not see.
    fn build() -> Result<Tool, CatalogError>;

    /// [`build`](Self::build), for the marker that rustc infers.
    fn builder(_: M) -> fn() -> Result<Tool, CatalogError> {
        Self::build
    }
}

/// A rule that can run on the state `S`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a rule",
    label = "put `#[rule]` on its function"
)]
pub trait Rule<S, M, G> {
    /// The function's name.
    const NAME: &'static str;
    /// Its doc comment.
    const DOCS: &'static [&'static str];
    /// Whether it belongs off the executor.
    const BLOCKS: bool;
    /// Calls it.
    fn call<'a>(
        state: &'a S,
        context: &'a Context,
        subjects: Subjects<'a>,
    ) -> CallbackFuture<'a, ()>;
}

/// A question that can be worded on the state `S`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a question",
    label = "put `#[question]` on its function"
)]
pub trait Question<S, M, G> {
    /// Whether it belongs off the executor.
    const BLOCKS: bool;
    /// Calls it.
    fn call<'a>(
        state: &'a S,
        context: &'a Context,
        subjects: Subjects<'a>,
    ) -> CallbackFuture<'a, String>;
}

/// Boxes a tool's or a rule's future, which must be `Send`.
#[inline]
pub fn boxed<'a, T>(future: impl Future<Output = T> + Send + 'a) -> BoxFuture<'a, T> {
    Box::pin(future)
}

/// A tool under construction, with what only a function has: doc comments and typed parameters.
pub struct Draft {
    builder: ToolBuilder,
    id: u64,
    /// The doc comment as written.
    lines: Vec<String>,
    /// The codes that the tool says it gives, unless that is all those of its error type.
    listed_errors: Option<&'static [&'static str]>,
    is_sync: bool,
    blocks: bool,
    params: Vec<Spec>,
    /// The flattened fields that rules and the question take.
    lent: Vec<LentField>,
    /// The `#[state]` and `#[context]` parameters, which `# Arguments` may list for programmers.
    hidden: &'static [&'static str],
}

#[allow(missing_docs, clippy::missing_errors_doc)]
impl Draft {
    pub fn new<T: Declared>(docs: &[&str], hidden: &'static [&'static str]) -> Self {
        Self {
            builder: ToolBuilder::new(T::NAME.to_owned()),
            id: T::ID,
            lines: owned(docs),
            listed_errors: None,
            is_sync: false,
            blocks: false,
            params: Vec::new(),
            lent: Vec::new(),
            hidden,
        }
    }

    pub fn title(mut self, title: &str) -> Self {
        self.builder.title = Some(title.to_owned());
        self
    }

    pub fn icon(mut self, url: &str) -> Self {
        self.builder.icons.push(url.to_owned());
        self
    }

    pub fn effects(mut self, read_only: bool, idempotent: bool, destructive: bool) -> Self {
        self.builder.effects = Effects {
            read_only,
            idempotent,
            destructive,
            open_world: None,
        };
        self
    }

    pub fn open_world(mut self, is_open: bool) -> Self {
        self.builder.effects.open_world = Some(is_open);
        self
    }

    pub fn allow_markup(mut self) -> Self {
        self.builder.allows_markup = true;
        self
    }

    pub fn deferred(mut self) -> Self {
        self.builder.presence = Presence::Deferred;
        self
    }

    pub fn errors(self, codes: &'static [&'static str], _: ErrorsChecked) -> Self {
        Self {
            listed_errors: Some(codes),
            ..self
        }
    }

    pub fn sync(self) -> Self {
        Self {
            is_sync: true,
            ..self
        }
    }

    pub fn blocking(self) -> Self {
        Self {
            blocks: true,
            ..self
        }
    }

    pub fn param(mut self, spec: Spec) -> Self {
        self.params.push(spec);
        self
    }

    pub fn tag(mut self, tag: &str) -> Self {
        self.builder.guards.tags.insert(tag.to_owned());
        self
    }

    /// Adds a guard that calls no function, from its text.
    pub fn guard(mut self, declaration: fmt::Arguments<'_>) -> Self {
        self.builder.add_guard(declaration.to_string());
        self
    }

    pub fn rule<S: 'static, M, G, R: Rule<S, M, G>>(mut self, parameters: &[&str]) -> Self {
        let rule = rule::<S, M, G, R>(parameters);
        self.builder.guards.add(Guard::Rule(rule));
        self
    }

    pub fn rule_on_argument<S: 'static, M, G, R: Rule<S, M, G>>(
        mut self,
        parameter: &[&str],
    ) -> Self {
        let rule = rule::<S, M, G, R>(parameter).on_its_argument();
        self.builder.guards.add(Guard::Rule(rule));
        self
    }

    /// Notes that a rule takes the flattened field `name`, as the type of `_wanted`.
    pub fn lend<W: Argument>(
        mut self,
        name: &'static str,
        _wanted: Param<W>,
        may_be_skipped: bool,
    ) -> Self {
        let (_, spec) = Param::<W>::new(name).declare(&[]);
        self.lent
            .push(LentField::new::<W>(spec.parameter, may_be_skipped));
        self
    }

    pub fn approval_unless<S: 'static, M, G, R: Rule<S, M, G>>(
        mut self,
        parameters: &[&str],
    ) -> Self {
        let approval = Approval::waived_by(rule::<S, M, G, R>(parameters));
        self.builder.tighten(Guard::Approval(approval));
        self
    }

    pub fn question<S: 'static, M, G, Q: Question<S, M, G>>(mut self, parameters: &[&str]) -> Self {
        self.builder.question = Some(guard::Question::Function {
            parameters: owned(parameters),
            callback: Callback {
                function: |state, context, subjects| Q::call(state_of(state), context, subjects),
                blocks: Q::BLOCKS,
            },
        });
        self
    }

    pub fn finish<S: 'static, P: Slots>(
        self,
        _slots: P,
        returned: Returned,
        body: TypedBody<S, P::Values>,
    ) -> Result<Tool, CatalogError> {
        let handler = Typed::<S, P>::new(self.defaults(), body, self.blocks);
        self.assemble(returned, Arc::new(handler))
    }

    /// The JSON text of each parameter's default.
    fn defaults(&self) -> Vec<Option<String>> {
        let text = |spec: &Spec| {
            spec.parameter
                .declaration
                .default
                .as_ref()
                .map(ToString::to_string)
        };
        self.params.iter().map(text).collect()
    }

    /// It is apart from `finish`, so that it is not compiled again for each tool.
    fn assemble(
        mut self,
        returned: Returned,
        mut handler: Arc<dyn ToolHandler>,
    ) -> Result<Tool, CatalogError> {
        let handed_out = self.hand_out_docs();
        let name = &self.builder.name;
        let invalid = |reason| self.builder.invalid(reason);
        let lists_arguments_in_portuguese = handed_out.map_err(invalid)?;
        let mut parameters: Vec<Parameter> = Vec::new();
        for spec in self.params {
            parameters.push(spec.finish().map_err(invalid)?);
        }
        let language = Language::default();
        let in_input = |error| CatalogError::in_input(name, error);
        let derive::Input {
            schema: input,
            groups,
            rules,
        } = derive::input(&parameters, language).map_err(in_input)?;
        if !groups.is_empty() {
            let nested = derive::nested_input(parameters.clone()).map_err(in_input)?;
            let flattened = Flattened::new(handler, nested, groups);
            handler = Arc::new(flattened.lending(self.lent, &input).map_err(invalid)?);
        }
        let output = returned
            .schema
            .map(|result| derive::output(result, language))
            .transpose();
        let implementation = Implementation {
            prose: Prose {
                writing: Writing::Comment {
                    lines: self.lines,
                    lists_arguments_in_portuguese,
                },
                errors: listed(returned.codes, self.listed_errors).map_err(invalid)?,
            },
            input,
            output: output.map_err(|error| CatalogError::in_output(name, error))?,
            origin: Origin::Function(Arc::new(Function {
                id: self.id,
                parameters,
                result: returned.schema,
                is_sync: self.is_sync,
            })),
            handler,
        };
        let inside_types = guard::Rule::inside_types(&implementation.input, &rules);
        self.builder.guards.add_first(inside_types);
        self.builder.build(implementation)
    }

    /// Moves each item of `# Arguments` to its parameter. The macro checks the docs too, but cannot
    /// read what `include_str!` brings in. It says whether `# Argumentos` was read as such a list.
    fn hand_out_docs(&mut self) -> Result<bool, String> {
        let mut docs = Docs::parse(&self.lines);
        if docs.summary.is_empty() {
            return Err("its doc comment has no summary".to_owned());
        }
        self.hand_out(std::mem::take(&mut docs.arguments))?;
        let lacks_a_doc =
            |spec: &Spec| spec.parameter.description.is_empty() && !spec.parameter.flattened;
        if !self.params.iter().any(lacks_a_doc) {
            return Ok(false);
        }
        docs.take_portuguese_arguments();
        self.hand_out(docs.arguments)?;
        Ok(true)
    }

    fn hand_out(&mut self, entries: Vec<(String, String)>) -> Result<(), String> {
        for (name, text) in entries {
            let is_named = |spec: &&mut Spec| spec.rust_name == name || spec.parameter.name == name;
            match self.params.iter_mut().find(is_named) {
                Some(spec) if spec.parameter.description.is_empty() => {
                    spec.parameter.description = text
                }
                Some(_) => return Err(format!("`{name}` is documented twice")),
                None if self.hidden.contains(&name.as_str()) => {}
                None => {
                    return Err(format!(
                        "`# Arguments` lists `{name}`, which is no parameter"
                    ));
                }
            }
        }
        Ok(())
    }
}

/// The codes that a description lists, each with its doc comment.
fn listed(all: Codes, only: Option<&[&str]>) -> Result<Vec<ListedError>, String> {
    for wanted in only.unwrap_or_default() {
        if all.iter().all(|(code, _)| code != wanted) {
            return Err(format!(
                "`errors` lists `{wanted}`, which never reaches the model; remove it"
            ));
        }
    }
    let mut errors = Vec::new();
    for &(code, lines) in all {
        if only.is_none_or(|only| only.contains(&code)) {
            errors.push(ListedError {
                code: code.to_owned(),
                lines: owned(lines),
            });
        }
    }
    Ok(errors)
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

fn rule<S: 'static, M, G, R: Rule<S, M, G>>(parameters: &[&str]) -> guard::Rule {
    let callback = Callback {
        function: |state, context, subjects| R::call(state_of(state), context, subjects),
        blocks: R::BLOCKS,
    };
    guard::Rule::of_function(R::NAME, R::DOCS, owned(parameters), callback)
}

/// One entry of `catalog!`: its role, and how to build it.
type ToolInRole = (Option<&'static str>, fn() -> Result<Tool, CatalogError>);

/// Builds what `catalog!` listed.
///
/// # Errors
/// With a line for each tool that cannot be built.
pub fn collect<S>(listed: &[ToolInRole]) -> Result<Catalog<S>, CatalogError> {
    let mut built = Vec::new();
    let mut errors = Vec::new();
    for (role, build) in listed {
        match build() {
            Ok(tool) => built.push((role, tool)),
            // A tool in two roles fails twice.
            Err(error) if errors.contains(&error) => {}
            Err(error) => errors.push(error),
        }
    }
    if let Some(error) = errors.into_iter().reduce(CatalogError::and) {
        return Err(error);
    }
    let names: HashSet<String> = built.iter().map(|(_, tool)| tool.name.clone()).collect();
    let mut members = Vec::new();
    for (role, mut tool) in built {
        if tool.prose.link_tools(&names) {
            tool.description = description(&tool.prose, &tool.guards, tool.language);
        }
        members.push(Member {
            role: role.map(str::to_owned),
            tool: Arc::new(tool),
            watchers: None,
        });
    }
    Ok(Catalog::of(Tools::build(members)?.into()))
}
