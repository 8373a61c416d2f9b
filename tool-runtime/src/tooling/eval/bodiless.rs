//! Copies a catalog without its bodies, so that an eval can answer calls and change nothing.

use std::sync::Arc;

use crate::catalog::guard::Guards;
use crate::catalog::tool::Origin;
use crate::catalog::{Catalog, Entry, Tool, Tools};
use crate::dispatch::Dispatcher;
use crate::tooling::echo;

/// A dispatcher that enforces the schemas and the prerequisites of `tools`, and nothing else.
pub(super) fn dispatcher(tools: &Tools) -> Dispatcher {
    let copies: Tools = tools.entries.iter().map(without_body).collect();
    Catalog::<()>::of(Arc::new(copies)).bind(())
}

fn without_body(entry: &Entry) -> Entry {
    let tool = &entry.tool;
    let copy = Tool {
        name: tool.name.clone(),
        title: tool.title.clone(),
        description: tool.description.clone(),
        input: tool.input.clone(),
        output: tool.output.clone(),
        effects: tool.effects,
        guards: only_prerequisites(&tool.guards),
        origin: Origin::Closure,
        handler: Box::new(echo::handler()),
    };
    Entry {
        tool: Arc::new(copy),
        key_sets: entry.key_sets.clone(),
    }
}

/// Prerequisites need neither the application's state nor a person to approve.
fn only_prerequisites(guards: &Guards) -> Guards {
    Guards {
        requires: guards.requires.clone(),
        ..Guards::default()
    }
}
