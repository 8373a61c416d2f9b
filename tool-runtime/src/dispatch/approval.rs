//! A person's decision on a pending call.

use super::account::unavailable;
use super::attempt::{Attempt, Finished};
use super::commit::Timing;
use super::hold::{SpeltOut, spelt_out};
use super::outcome::Outcome;
use super::pending::{Held, Pending, not_waiting};
use super::session::Session;
use super::terms::{Consent, Terms};
use crate::error::ToolError;
use crate::messages::{Refusal, Setback};
use crate::store::{Check, Effect, Read, StoreError, Transaction};

impl Session {
    /// The calls that wait for approval, oldest first.
    ///
    /// # Errors
    /// If the store cannot be reached.
    pub async fn pending(&self) -> Result<Vec<Pending>, StoreError> {
        let mut pending = Vec::new();
        for mut held in self.account.read_held(Read::Parcels).await? {
            // What is shown now must be what runs later, so the store gets it too.
            if !held.is_complete
                && let Ok(spelt) = self.spelt_out_today(&held)
            {
                held.arguments = spelt.arguments;
                held.as_sent = spelt.as_sent;
                held.is_complete = true;
                let rewrite = Transaction {
                    checks: vec![Check::Holds {
                        key: held.id.clone(),
                    }],
                    ..Transaction::of_effects(vec![Effect::Put(held.to_parcel())])
                };
                self.account.transact(&rewrite).await?;
            }
            pending.push(Pending(held));
        }
        Ok(pending)
    }

    /// Runs a pending call, after checking its other guards again. Each is decided once: an id
    /// that is unknown, expired or already decided gives `approval_denied`.
    ///
    /// An approval waives only the guards that asked for it. If another asks now, the outcome has a
    /// new pending call.
    ///
    /// The call goes on waiting if this session lacks its tool, if an earlier write of its batch
    /// still waits, or if it is cancelled or the store fails before the body starts.
    pub async fn approve(&self, id: &str) -> Outcome {
        self.approve_on(id, Terms::default()).await.outcome
    }

    pub(crate) async fn approve_on(&self, id: &str, terms: Terms) -> Finished {
        self.approve_timed(id, terms, Timing::AtOnce).await
    }

    pub(crate) async fn approve_timed(
        &self,
        id: &str,
        mut terms: Terms,
        timing: Timing,
    ) -> Finished {
        let held = match self.find_pending(id).await {
            Ok(held) => held,
            Err(error) => {
                return Attempt::new(self, "", "")
                    .with_terms(terms)
                    .refuse(error)
                    .await;
            }
        };
        let attempt = Attempt::new(self, &held.tool, &held.arguments);
        if let Err(error) = self.check_approvable(&held).await {
            return attempt.with_terms(terms).refuse(error).await;
        }
        terms.consent = Consent::Given(Box::new(held.clone()));
        terms.receipts = terms.receipts.or_else(|| held.receipts.clone());
        attempt.with_terms(terms).with_timing(timing).run().await
    }

    /// Drops a pending call. The outcome tells the model, with `reason` unless that is empty.
    ///
    /// The call goes on waiting if this session lacks its tool.
    pub async fn deny(&self, id: &str, reason: &str) -> Outcome {
        self.deny_on(id, reason, Terms::default()).await.outcome
    }

    pub(crate) async fn deny_on(&self, id: &str, reason: &str, terms: Terms) -> Finished {
        let held = match self.find_pending(id).await {
            Ok(held) => held,
            Err(error) => {
                return Attempt::new(self, "", "")
                    .with_terms(terms)
                    .refuse(error)
                    .await;
            }
        };
        let attempt = Attempt::new(self, &held.tool, &held.arguments).with_terms(terms);
        if let Err(error) = self.check_role(&held) {
            return attempt.refuse(error).await;
        }
        if let Err(error) = self.account.take_pending(id).await {
            return attempt.refuse(error).await;
        }
        let reason = if reason.is_empty() {
            None
        } else {
            Some(reason)
        };
        let denial = Refusal::Denied { reason };
        let error = ToolError::refusal("approval_denied", denial, self.language());
        attempt.refuse(error).await
    }

    async fn check_approvable(&self, held: &Held) -> Result<(), ToolError> {
        self.check_role(held)?;
        if let Some(earlier) = &held.after
            && let Some(earlier) = self.look_for(earlier).await?
        {
            return Err(Pending(earlier).refusal_of_later_calls(self.language()));
        }
        let fault = match self.spelt_out_today(held) {
            // A parameter that was left out has been given a default since.
            Ok(spelt) if held.is_complete && spelt.arguments != held.arguments => {
                ToolError::setback("approval_denied", Setback::ChangedSinceAsked).retryable()
            }
            Ok(_) => return Ok(()),
            Err(error) => error,
        };
        self.account.take_pending(&held.id).await?;
        Err(fault)
    }

    fn check_role(&self, held: &Held) -> Result<(), ToolError> {
        self.dispatcher
            .tools
            .resolve(&held.tool, false, &mut Vec::new())?;
        Ok(())
    }

    /// The arguments that would run now.
    fn spelt_out_today(&self, held: &Held) -> Result<SpeltOut, ToolError> {
        let entry = self
            .dispatcher
            .tools
            .resolve(&held.tool, false, &mut Vec::new())?;
        let reader = entry.tool.reader(&self.settings().arguments);
        spelt_out(&reader, &reader.json(&held.arguments, &mut Vec::new())?)
    }

    pub(crate) async fn find_pending(&self, id: &str) -> Result<Held, ToolError> {
        self.look_for(id).await?.ok_or_else(not_waiting)
    }

    async fn look_for(&self, id: &str) -> Result<Option<Held>, ToolError> {
        let read = Read::Parcel { key: id.to_owned() };
        Ok(self
            .account
            .read_held(read)
            .await
            .map_err(unavailable)?
            .pop())
    }
}
