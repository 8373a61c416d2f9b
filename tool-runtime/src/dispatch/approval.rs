//! A person's decision on a pending call.

use super::attempt::{Attempt, Finished};
use super::outcome::Outcome;
use super::pending::{Held, Pending};
use super::session::{Session, unavailable};
use super::terms::{Consent, Terms};
use crate::error::ToolError;
use crate::messages::Refusal;
use crate::store::{Check, Effect, StoreError, Transaction, Verdict};

impl Session {
    /// The calls that wait for approval, oldest first.
    ///
    /// # Errors
    /// If the store cannot be reached.
    pub async fn pending(&self) -> Result<Vec<Pending>, StoreError> {
        let time = self.time();
        let mut pending = Vec::new();
        for parcel in self.ledger()?.read(time).await?.parcels {
            if time.keeps(parcel.at) {
                pending.push(Pending(Held::parse(&parcel.value)?));
            }
        }
        Ok(pending)
    }

    /// Runs a pending call, after checking its other guards again. Each is decided once: an id
    /// that is unknown, expired or already decided gives `approval_denied`.
    pub async fn approve(&self, id: &str) -> Outcome {
        self.approve_with_receipt(id, None).await.outcome
    }

    pub(crate) async fn approve_with_receipt(
        &self,
        id: &str,
        new_receipt: Option<String>,
    ) -> Finished {
        let held = match self.take_pending(id).await {
            Ok(held) => held,
            Err(error) => return Attempt::new(self, "", "").refuse(error),
        };
        let terms = Terms {
            consent: Consent::Given,
            receipts: held.receipts,
            new_receipt,
        };
        Attempt::new(self, &held.tool, &held.arguments)
            .with_terms(terms)
            .run()
            .await
    }

    /// Drops a pending call. The outcome tells the model, with `reason` unless that is empty.
    pub async fn deny(&self, id: &str, reason: &str) -> Outcome {
        let held = match self.take_pending(id).await {
            Ok(held) => held,
            Err(error) => return Attempt::new(self, "", "").refuse(error).outcome,
        };
        let reason = if reason.is_empty() {
            None
        } else {
            Some(reason)
        };
        let denial = ToolError::refusal("approval_denied", Refusal::Denied { reason });
        Attempt::new(self, &held.tool, &held.arguments)
            .refuse(denial)
            .outcome
    }

    /// The store gives each pending call to one caller only.
    async fn take_pending(&self, id: &str) -> Result<Held, ToolError> {
        let take = Transaction {
            checks: vec![Check::Holds { key: id.to_owned() }],
            effects: vec![Effect::Take { key: id.to_owned() }],
        };
        if let Verdict::Committed { taken } = self.transact(&take).await.map_err(unavailable)?
            && let Some(value) = taken.first()
        {
            let held = Held::parse(value).map_err(unavailable)?;
            if self.time().keeps(held.at) {
                return Ok(held);
            }
        }
        Err(ToolError::refusal("approval_denied", Refusal::NotWaiting))
    }
}
