//! What comes with a call besides its name and its arguments.

#[derive(Default)]
pub(crate) struct Terms {
    pub consent: Consent,
    /// Where receipts stand in for a conversation: the one that was sent for each dependency.
    pub receipts: Option<Vec<String>>,
    /// The receipt that the call's success is remembered under.
    pub new_receipt: Option<String>,
}

/// Where a call stands with the person who may have to approve it.
#[derive(Default)]
pub(crate) enum Consent {
    #[default]
    NotAsked,
    /// If the call has to wait, it does so under this id instead of a random one.
    #[cfg(feature = "mcp")]
    ToBeAskedAs(String),
    /// A person has approved exactly these arguments.
    Given,
}
