//! A call as the guards see it.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use super::borrowed::BorrowedKeys;
use super::pattern::{BoundKey, CallPattern};
use super::reach::Signature;
use super::tags::TaggedTools;
use super::values::Values;
use super::windows::Windows;
use crate::arguments::Ready;
use crate::context::{Context, Erased};
use crate::messages::{EarlierCall, Language};
use crate::util::pool::Pool;
use crate::util::sync::lock;
use crate::util::token::random;

/// A call whose arguments satisfy their schema, and which asks to run.
pub(crate) struct Candidate<'a> {
    pub tool: &'a str,
    pub values: Values<'a>,
    /// Those of the values that a `said` names which the user has written.
    pub said: HashSet<String>,
    /// It and the state are shared, since a sync rule may run on another thread.
    pub ready: &'a Arc<Box<dyn Ready>>,
    pub state: &'a Arc<Erased>,
    pub pool: Option<&'a Pool>,
    pub caller: Option<&'a str>,
    pub context: &'a Context,
    pub has_a_conversation: bool,
    pub has_a_chosen_store: bool,
    pub windows: &'a Windows,
    pub tagged_tools: &'a TaggedTools,
    /// The tallies that [probes](super::kind::Demand::probes) have found not to be zero, and the
    /// [inquiries](super::kind::Inquiry) that have held.
    pub found: Mutex<BTreeSet<String>>,
    /// The only keys of release 0.1.0 that may be asked for, if asking could give a secret away.
    pub old_keys: Option<Vec<Arc<HashSet<String>>>>,
    /// Whether it is worth making the keys of the tallies that release 0.1.0 would have used.
    pub may_have_old_tallies: bool,
    pub now: u64,
    /// When the call began to wait, if a person has approved it since.
    pub held_at: Option<u64>,
    /// The longest that the body is taken to run, if the store never hears of its end.
    pub longest_run_ms: u64,
    /// It is made when a guard first needs it.
    pub id: OnceLock<String>,
    /// The declarations of the guards that a person has waived for exactly these arguments.
    pub waived: &'a [String],
    /// Where receipts stand in for a conversation: the one that was sent for each prerequisite.
    pub receipts: Option<&'a [String]>,
    pub others: &'a dyn Others,
    pub borrowed: &'a BorrowedKeys,
}

impl Candidate<'_> {
    pub(crate) fn language(&self) -> Language {
        self.context.language
    }

    /// The call that fits `pattern` with these values, as a refusal names it.
    pub(in crate::guard) fn advised<'p>(
        &self,
        pattern: &'p CallPattern,
        bound: &[BoundKey<'_>],
    ) -> EarlierCall<'p> {
        let other = self.others.signature(&pattern.tool);
        pattern.advised(bound, self.values.schema, other)
    }

    /// Whether the store may be asked for `key`, which is made as release 0.1.0 made it.
    pub(in crate::guard) fn may_ask_for_old(&self, key: &str) -> bool {
        let is_held = |held: &Vec<Arc<HashSet<String>>>| held.iter().any(|keys| keys.contains(key));
        self.old_keys.as_ref().is_none_or(is_held)
    }

    pub(in crate::guard) fn has_found(&self, tally: &str) -> bool {
        lock(&self.found).contains(tally)
    }

    pub(in crate::guard) fn has_found_any(&self) -> bool {
        !lock(&self.found).is_empty()
    }

    /// What tells this call from any other.
    pub(in crate::guard) fn id(&self) -> &str {
        self.id.get_or_init(random::<8>)
    }
}

/// The other tools of a catalog.
pub(crate) trait Others: Sync {
    fn signature(&self, tool: &str) -> Option<Signature<'_>>;

    /// Every tag that one of them has.
    fn tags(&self) -> BTreeSet<&str>;

    /// The tool that a misspelt name was probably meant to be.
    fn nearest(&self, tool: &str) -> Option<&str>;

    fn find(&self, tool: &str) -> Result<Signature<'_>, String> {
        self.signature(tool).ok_or_else(|| {
            let absent = format!("a guard names `{tool}`, which is not in the catalog");
            match self.nearest(tool) {
                Some(meant) => format!("{absent}; did you mean `{meant}`?"),
                None => absent,
            }
        })
    }
}
