//! Calls that wait for a person. They wait in the store, not in a future.

use std::fmt::{self, Debug};

use super::guards::unavailable;
use super::outcome::Outcome;
use super::path::{Attempt, Traces};
use super::session::Session;
use super::store::{Held, StoreError};
use super::token;
use crate::catalog::Tool;
use crate::error::ToolError;
use crate::json::Json;

/// A call that has passed every other guard and waits for [`Session::approve`] or [`Session::deny`].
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

    /// Exactly the arguments that will run, as JSON text, after repair. `sensitive` values are in it.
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

impl Attempt<'_> {
    pub(super) async fn hold(
        &self,
        tool: &Tool,
        json: &Json<'_>,
        traces: &mut Traces,
    ) -> ToolError {
        let time = self.session.time();
        let id = self.approval_id.clone().unwrap_or_else(token::random::<16>);
        let held = Held {
            id,
            tool: tool.name.clone(),
            arguments: json.to_string(),
            at: time.now,
            receipts: self.receipts.clone(),
        };
        if let Err(error) = async { self.session.ledger()?.hold(&held, time).await }.await {
            return unavailable(error);
        }
        traces.pending = Some(Box::new(Pending(held)));
        ToolError::new(
            "approval_required",
            "The call has not run: it waits for a person's approval. Do not repeat it; tell the user that it is waiting.",
        )
    }
}

impl Session {
    /// The calls that wait for approval, oldest first.
    ///
    /// # Errors
    /// If the store cannot be reached.
    pub async fn pending(&self) -> Result<Vec<Pending>, StoreError> {
        let time = self.time();
        let held = self.ledger()?.read(time).await?.pending;
        Ok(held
            .into_iter()
            .filter(|held| time.keeps(held.at, None))
            .map(Pending)
            .collect())
    }

    /// Runs a pending call, after checking its other guards again. Each is decided once: an id
    /// that is unknown, expired or already decided gives `approval_denied`.
    pub async fn approve(&self, id: &str) -> Outcome {
        self.approve_issuing(id, None).await.0
    }

    pub(crate) async fn approve_issuing(
        &self,
        id: &str,
        receipt: Option<String>,
    ) -> (Outcome, bool) {
        let held = match self.release(id).await {
            Ok(held) => held,
            Err(error) => return (Attempt::new(self, "", "").refuse(error), false),
        };
        let mut attempt = Attempt::new(self, &held.tool, &held.arguments);
        (attempt.approved, attempt.receipts, attempt.issues_receipt) =
            (true, held.receipts.clone(), receipt);
        attempt.run_and_report().await
    }

    /// Drops a pending call. The outcome tells the model, with `reason` unless that is empty.
    pub async fn deny(&self, id: &str, reason: &str) -> Outcome {
        let reason = if reason.is_empty() {
            String::new()
        } else {
            format!(" Their reason: {reason}")
        };
        let message = format!(
            "A person denied the call, so it did not run. Do not repeat it; ask the user what they want instead.{reason}"
        );
        match self.release(id).await {
            Ok(held) => Attempt::new(self, &held.tool, &held.arguments)
                .refuse(ToolError::new("approval_denied", message)),
            Err(error) => Attempt::new(self, "", "").refuse(error),
        }
    }

    async fn release(&self, id: &str) -> Result<Held, ToolError> {
        let time = self.time();
        let held = self
            .ledger()
            .map_err(unavailable)?
            .release(id, time)
            .await
            .map_err(unavailable)?;
        held.filter(|held| time.keeps(held.at, None)).ok_or_else(|| {
            ToolError::new("approval_denied", "No such call is waiting: it has expired or was already decided. Check the current state before asking again.")
        })
    }
}
