//! Copies a catalog without its bodies, so that an eval can answer calls and change nothing.

use std::sync::Arc;

use crate::arguments::Untyped;
use crate::catalog::{Catalog, Entry, Origin, Tool, Tools};
use crate::dispatch::Dispatcher;
use crate::guard::{Guards, Phase};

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
        guards: only_on_history(&tool.guards),
        origin: Origin::Closure,
        handler: Box::new(Untyped::echo()),
    };
    Entry {
        tool: Arc::new(copy),
        lookups: entry.lookups.clone(),
    }
}

/// Prerequisites need neither the application's state nor a person to approve.
fn only_on_history(guards: &Guards) -> Guards {
    let all = guards.as_slice().iter();
    all.filter(|guard| guard.kind().phase() == Phase::History)
        .cloned()
        .collect()
}
