//! What comes with a call besides its name and its arguments.

use super::approval::pending::Pending;
use super::timing::Timing;
use super::tracker::Tracker;

#[derive(Default)]
pub(crate) struct Terms {
    pub consent: Consent,
    /// An earlier write of the same batch, which waits for approval.
    pub behind: Option<Box<Pending>>,
    /// Where receipts stand in for a conversation: the one that was sent for each prerequisite.
    pub receipts: Option<Vec<String>>,
    /// The receipt that the call's success is remembered under.
    pub new_receipt: Option<String>,
    /// Tells apart clients that share a scope, so that their equal calls wait separately.
    pub client: Option<String>,
    pub timing: Timing,
    pub tracker: Option<Tracker>,
}

/// Where a call stands with the person who may have to approve it.
#[derive(Default)]
pub(crate) enum Consent {
    #[default]
    NotAsked,
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    NobodyToAsk,
    /// A person has approved this pending call, which has exactly these arguments.
    Given(Box<Pending>),
}

impl Terms {
    pub(super) fn approved(&self) -> Option<&Pending> {
        match &self.consent {
            Consent::Given(pending) => Some(pending),
            _ => None,
        }
    }
}
