//! A call that waits for a person. It waits in the store, not in a future.

use std::fmt::{self, Debug};

use serde::{Deserialize, Serialize};

use crate::store::{Parcel, StoreError, StoreErrorKind};

/// A call that has passed every other guard and waits for
/// [`Session::approve`](crate::Session::approve) or [`Session::deny`](crate::Session::deny).
#[derive(Clone, PartialEq, Eq)]
pub struct Pending(pub(super) Held);

impl Pending {
    /// What to approve or deny it by. The model is not told.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.0.tool
    }

    /// Exactly the arguments that will run, as JSON text, after repair. The text includes
    /// `sensitive` values.
    pub fn arguments(&self) -> &str {
        &self.0.arguments
    }
}

/// Leaves out the arguments, which may be sensitive.
impl Debug for Pending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending")
            .field("id", &self.id())
            .field("tool", &self.tool())
            .finish_non_exhaustive()
    }
}

/// The stored form of a pending call.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Held {
    pub id: String,
    pub tool: String,
    pub arguments: String,
    pub at: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipts: Option<Vec<String>>,
}

impl Held {
    pub(super) fn to_parcel(&self) -> Parcel {
        Parcel {
            key: self.id.clone(),
            at: self.at,
            value: serde_json::json!(self).to_string(),
        }
    }

    pub(super) fn parse(value: &str) -> Result<Self, StoreError> {
        serde_json::from_str(value)
            .map_err(|error| StoreError::from_source(StoreErrorKind::Malformed, error))
    }
}
