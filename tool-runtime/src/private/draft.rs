//! Assembles a [`Tool`] from what `#[tool]` saw, and a [`Catalog`] from what `catalog!` listed.

use std::marker::PhantomData;
use std::sync::Arc;

use tool_syntax::docs::Docs;

use super::RuleFuture;
use super::meta::{Declared, Needs};
use super::param::Spec;
use super::returns::Codes;
use crate::catalog::guard::{self, Approval, Guards, Prerequisite, Subjects};
use crate::catalog::tool::{Effects, Handler, Origin};
use crate::catalog::typed::{Body, Slots, Typed, state_of};
use crate::catalog::{Catalog, CatalogError, Tool, Tools, describe};
use crate::context::Context;
use crate::schema::derive::{self, Field, SchemaFn};
use crate::sync::BoxFuture;

/// A tool that can run on the state `S`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tool",
    label = "put `#[tool]` on its function"
)]
pub trait Runs<S> {
    /// Builds the tool.
    ///
    /// # Errors
    /// For a mistake that the macro could not see.
    fn build() -> Result<Tool, CatalogError>;
}

/// A rule that can run on the state `S`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a rule",
    label = "put `#[rule]` on its function"
)]
pub trait Rule<S> {
    /// The function's name.
    const NAME: &'static str;
    /// Its doc comment.
    const DOCS: &'static [&'static str];
    /// Calls it.
    fn check<'a>(state: &'a S, context: &'a Context, subjects: Subjects<'a>) -> RuleFuture<'a>;
}

/// Boxes a tool's or a rule's future, which must be `Send`.
#[inline]
pub fn boxed<'a, T>(future: impl Future<Output = T> + Send + 'a) -> BoxFuture<'a, T> {
    Box::pin(future)
}

/// A tool under construction.
pub struct Draft {
    name: &'static str,
    id: u64,
    title: Option<String>,
    docs: Docs,
    effects: Effects,
    guards: Guards,
    params: Vec<Spec>,
    /// The `#[state]` and `#[context]` parameters, which `# Arguments` may list for programmers.
    hidden: &'static [&'static str],
}

#[allow(missing_docs, clippy::missing_errors_doc)]
impl Draft {
    pub fn new<T: Declared>(docs: &[&str], hidden: &'static [&'static str]) -> Self {
        let guards = Guards {
            requires: T::NEEDS.iter().map(prerequisite).collect(),
            ..Guards::default()
        };
        Self {
            name: T::NAME,
            id: T::ID,
            title: None,
            docs: Docs::parse(docs),
            effects: Effects::default(),
            guards,
            params: Vec::new(),
            hidden,
        }
    }

    pub fn title(self, title: &str) -> Self {
        Self {
            title: Some(title.to_owned()),
            ..self
        }
    }

    pub fn effects(self, read_only: bool, idempotent: bool, destructive: bool) -> Self {
        Self {
            effects: Effects {
                read_only,
                idempotent,
                destructive,
            },
            ..self
        }
    }

    pub fn param(mut self, spec: Spec) -> Self {
        self.params.push(spec);
        self
    }

    pub fn rule<S: 'static, R: Rule<S>>(mut self, parameters: &[&str], on_argument: bool) -> Self {
        self.guards
            .rules
            .push(rule::<S, R>(parameters, on_argument));
        self
    }

    pub fn approval(mut self) -> Self {
        self.guards.approval = Some(Approval::default());
        self
    }

    pub fn approval_unless<S: 'static, R: Rule<S>>(mut self, parameters: &[&str]) -> Self {
        self.guards.approval = Some(Approval {
            unless: Some(rule::<S, R>(parameters, false)),
        });
        self
    }

    pub fn max_calls(mut self, calls: u32) -> Self {
        self.guards.max_calls = Some(calls);
        self
    }

    pub fn timeout(mut self, millis: u64) -> Self {
        self.guards.timeout_ms = Some(millis);
        self
    }

    pub fn max_output(mut self, bytes: usize) -> Self {
        self.guards.max_output = Some(bytes);
        self
    }

    pub fn finish<S: 'static, P: Slots>(
        self,
        _slots: P,
        returns: (Option<SchemaFn>, Codes),
        body: Body<S, P::Values>,
    ) -> Result<Tool, CatalogError> {
        let default = |spec: &Spec| spec.field.default.clone().unwrap_or_default().to_string();
        let handler = Typed::<S, P> {
            defaults: self.params.iter().map(default).collect(),
            body,
            slots: PhantomData,
        };
        let name = self.name;
        self.assemble(returns, Box::new(handler))
            .map_err(|reason| CatalogError::in_tool(name, reason))
    }

    fn assemble(
        mut self,
        (output, codes): (Option<SchemaFn>, Codes),
        handler: Box<dyn Handler>,
    ) -> Result<Tool, String> {
        // The macro checks the docs too, but cannot read what `include_str!` brings in.
        if self.docs.summary.is_empty() {
            return Err("its doc comment has no summary".to_owned());
        }
        for (name, text) in std::mem::take(&mut self.docs.arguments) {
            match self
                .params
                .iter_mut()
                .find(|spec| spec.rust_name == name || spec.field.name == name)
            {
                Some(spec) if spec.field.description.is_empty() => spec.field.description = text,
                Some(_) => return Err(format!("`{name}` is documented twice")),
                None if self.hidden.contains(&name.as_str()) => {}
                None => {
                    return Err(format!(
                        "`# Arguments` lists `{name}`, which is no parameter"
                    ));
                }
            }
        }
        let unless = self
            .guards
            .approval
            .iter()
            .flat_map(|approval| &approval.unless);
        if let Some(rule) = self
            .guards
            .rules
            .iter()
            .chain(unless)
            .find(|rule| rule.sentence.is_empty())
        {
            return Err(format!("its rule `{}` has no doc comment", rule.name));
        }
        let fields: Vec<Field> = self
            .params
            .into_iter()
            .map(field)
            .collect::<Result<_, _>>()?;
        Ok(Tool {
            name: self.name.to_owned(),
            title: self.title,
            description: describe::description(self.docs, codes, &self.guards),
            input: derive::input(&fields).map_err(|error| error.to_string())?,
            output: output
                .map(derive::output)
                .transpose()
                .map_err(|error| format!("in its result, {error}"))?,
            effects: self.effects,
            guards: self.guards,
            origin: Origin::Function(self.id),
            handler,
        })
    }
}

fn field(
    Spec {
        field,
        decodes,
        fault,
        ..
    }: Spec,
) -> Result<Field, String> {
    let undecodable = field
        .default
        .iter()
        .chain(&field.examples)
        .find(|value| !decodes(&value.to_string()));
    let fault = fault
        .or_else(|| {
            undecodable
                .map(|value| format!("the type does not accept the default or example {value}"))
        })
        .or_else(|| {
            field
                .description
                .is_empty()
                .then(|| "it has no doc comment".to_owned())
        });
    match fault {
        Some(fault) => Err(format!("at `{}`: {fault}", field.name)),
        None => Ok(field),
    }
}

fn prerequisite(needs: &Needs) -> Prerequisite {
    Prerequisite {
        tool: needs.name.to_owned(),
        keys: needs
            .links
            .iter()
            .map(|link| (link.theirs.to_owned(), link.mine.to_owned()))
            .collect(),
        once: needs.once,
        within_ms: needs.within_ms,
        error: needs.error.map(Into::into),
        message: needs.message.map(Into::into),
    }
}

fn rule<S: 'static, R: Rule<S>>(parameters: &[&str], on_argument: bool) -> guard::Rule {
    guard::Rule {
        name: R::NAME.to_owned(),
        parameters: parameters.iter().map(|&name| name.to_owned()).collect(),
        sentence: Docs::parse(R::DOCS).summary.replace("\n\n", " "),
        on_argument,
        check: Some(|state, context, subjects| R::check(state_of(state), context, subjects)),
    }
}

/// One entry of `catalog!`: its role, and how to build it.
type Listed = (Option<&'static str>, fn() -> Result<Tool, CatalogError>);

/// Builds what `catalog!` listed.
///
/// # Errors
/// With a line for each tool that cannot be built.
pub fn collect<S>(listed: &[Listed]) -> Result<Catalog<S>, CatalogError> {
    let (mut members, mut errors) = (Vec::new(), Vec::new());
    for (role, build) in listed {
        match build().map_err(|error| error.to_string()) {
            Ok(tool) => members.push((role.map(str::to_owned), Arc::new(tool))),
            Err(error) if errors.contains(&error) => {}
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() {
        Tools::build(members).map(Catalog::of)
    } else {
        Err(CatalogError::new(errors.join("\n")))
    }
}
