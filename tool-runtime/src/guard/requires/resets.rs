//! The keys under which the calls that a `reset_by` names have made lookups stale.

use super::prerequisite::Prerequisite;
use crate::guard::machinery::binder::{Binder, Reading};
use crate::guard::machinery::candidate::Candidate;
use crate::guard::machinery::cell::{Cell, Form};
use crate::guard::machinery::keys::{parts, reset_key, running, start_key};
use crate::guard::machinery::kind::is_zero;
use crate::guard::machinery::rows::Column;
use crate::store::{Check, Place};

pub(super) struct Resets<'a>(Vec<Reset<'a>>);

struct Reset<'a> {
    tool: &'a str,
    binder: Binder<'a>,
    /// Release 0.1.0 compared a list as one value.
    old_binder: Binder<'a>,
}

/// What the resets ask of the store for one item.
#[derive(Default)]
pub(super) struct ResetKeys<'a> {
    /// A lookup must have begun after the last use of each.
    pub keys: Vec<String>,
    /// For each tool, that no such call runs. Every lookup would be from before it or overlap it.
    pub not_running: Vec<(&'a str, Check)>,
}

impl<'a> Resets<'a> {
    /// Adds the `columns` that they need.
    pub(super) fn new(
        guard: &'a Prerequisite,
        call: &Candidate<'_>,
        columns: &mut Vec<Column<'a>>,
    ) -> Self {
        let mut resets = Vec::new();
        for change in &guard.resets {
            resets.push(Reset {
                tool: &change.tool,
                binder: Binder::new(change, Reading::Restriction, call.borrowed, columns),
                old_binder: Binder::new(change, Reading::Old, call.borrowed, columns),
            });
        }
        Self(resets)
    }

    /// `old_row` is the same item with its file paths as they were sent.
    pub(super) fn of_item(
        &self,
        call: &Candidate<'_>,
        row: &[Cell],
        old_row: &[Cell],
    ) -> ResetKeys<'a> {
        let mut all = ResetKeys::default();
        for reset in &self.0 {
            let current = key(reset.tool, &reset.binder, row, Form::Merged);
            if let Some(key) = &current {
                let check = is_zero(Place::Own, running(key), true);
                all.not_running.push((reset.tool, check));
            }
            let old = key(reset.tool, &reset.old_binder, old_row, Form::Old);
            if old != current {
                all.keys.extend(old.filter(|key| call.may_ask_for_old(key)));
            }
            all.keys.extend(current);
        }
        all
    }
}

/// `None` if a list is empty, and so shares no item with any other.
fn key(tool: &str, binder: &Binder<'_>, row: &[Cell], form: Form) -> Option<String> {
    let bound = binder.bind(row);
    let has_items = !bound.iter().any(|one| one.cell.is_empty());
    has_items.then(|| reset_key(&start_key(tool, &parts(&bound, form))))
}
