//! Compares a server's tools with those that were reviewed.

use super::definition::{ServerTool, ServerTools};
use super::withheld::{Withheld, WithheldKind};

pub(super) struct Review<'d> {
    /// The reviewed definitions that the server still has, in the order of the review.
    pub unchanged: Vec<&'d ServerTool>,
    pub withheld: Vec<Withheld>,
}

pub(super) fn review<'d>(reviewed: &'d ServerTools, listed: &ServerTools) -> Review<'d> {
    let mut unchanged = Vec::new();
    let mut withheld = listed.faulty.clone();
    for before in &reviewed.sound {
        let name = before.name();
        let Some(now) = listed.get(name) else {
            if !listed.faulty.iter().any(|fault| fault.name() == name) {
                let reason = "the server no longer has it";
                withheld.push(Withheld::new(name, WithheldKind::Removed, reason));
            }
            continue;
        };
        let parts = before.differences(now);
        if parts.is_empty() {
            unchanged.push(before);
        } else {
            let reason = format!("its {} changed after the review", parts.join(" and "));
            withheld.push(Withheld::new(name, WithheldKind::Changed, reason));
        }
    }
    for now in &listed.sound {
        if reviewed.get(now.name()).is_none() {
            let reason = "it is not in the snapshot";
            withheld.push(Withheld::new(now.name(), WithheldKind::Appeared, reason));
        }
    }
    Review {
        unchanged,
        withheld,
    }
}
