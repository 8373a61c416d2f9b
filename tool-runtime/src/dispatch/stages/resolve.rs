//! The first stage: from a name to a tool, and the guards that hold for it.

use crate::catalog::{Presence, Tool, WatchedTool};
use crate::context::Context;
use crate::dispatch::session::Session;
use crate::dispatch::settings::Binding;
use crate::error::{Repair, ToolError};
use crate::guard::{GuardsInForce, Kind, Path};
use crate::output::Output;

pub(super) struct Resolved<'a> {
    pub session: &'a Session,
    pub entry: &'a WatchedTool,
    pub guards: GuardsInForce<'a>,
    /// What the tool's body and its rules get.
    pub context: &'a Context,
}

impl<'a> Resolved<'a> {
    pub(super) fn tool(&self) -> &'a Tool {
        &self.entry.tool
    }

    pub(super) fn binding(&self) -> &'a Binding {
        self.session.settings().binding(self.tool())
    }

    /// The context of this call alone, if that differs from the session's.
    pub(super) fn own_context(&self) -> Option<Box<Context>> {
        let tool = self.tool();
        if tool.presence == Presence::BuiltIn {
            let ranking = self.session.settings().ranking.clone()?;
            return Some(Box::new(Context {
                values: self.context.values.with(ranking),
                ..self.context.clone()
            }));
        }
        let runs_once = tool.guards.once_per().is_some();
        self.context.for_a_call(&tool.prefix, runs_once)
    }

    /// A result as the model may see it.
    pub(super) fn screen(&self, output: Output) -> Result<Output, ToolError> {
        if self.session.settings().only_observes {
            return Ok(output);
        }
        let tool = self.tool();
        self.guards
            .screen(output, tool.is_idempotent(), tool.language)
    }

    /// Whether a guard of this tool or of another needs the call's values.
    pub(super) fn is_read_by_guards(&self) -> bool {
        self.guards.reads_values()
            || !self.entry.watchers.is_empty()
            || self.has_guarded_file_paths()
    }

    /// The places in the call that a guard of this tool or of another reads.
    pub(super) fn paths(&self) -> impl Iterator<Item = &'a Path> {
        let own = self.guards.kinds().flat_map(Kind::paths);
        own.chain(self.entry.watchers.paths())
    }

    /// Whether one of those places may hold a file path.
    pub(super) fn has_guarded_file_paths(&self) -> bool {
        self.tool().input.has_file_paths() && self.paths().next().is_some()
    }
}

pub(super) fn resolve<'a>(
    session: &'a Session,
    name: &str,
    repairs: &mut Vec<Repair>,
) -> Result<Resolved<'a>, ToolError> {
    let settings = session.settings();
    let entry = session
        .dispatcher
        .tools
        .resolve(name, settings.arguments.repair, repairs)?;
    Ok(Resolved {
        session,
        entry,
        guards: settings.guards(&entry.tool),
        context: &session.context,
    })
}
