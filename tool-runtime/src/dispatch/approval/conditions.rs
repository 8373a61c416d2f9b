//! What must be so before a person's decision on a pending call is carried out.

use super::storage::Decided;
use crate::dispatch::account::{Account, unavailable};
use crate::dispatch::defaults::spelt_out;
use crate::dispatch::pending::{Pending, not_waiting};
use crate::dispatch::session::Session;
use crate::error::ToolError;
use crate::messages::{Refusal, Setback};
use crate::store::{Read, StoreError};

impl Session {
    /// The calls that wait for approval, oldest first.
    ///
    /// # Errors
    /// If the store cannot be reached.
    pub async fn pending(&self) -> Result<Vec<Pending>, StoreError> {
        let mut all = self.account.read_pending(Read::Parcels).await?;
        for pending in &mut all {
            // What is shown now must be what runs later, so the store gets the defaults too.
            if !pending.is_complete
                && let Ok(spelt) = self.spelt_out_today(pending)
            {
                pending.arguments = spelt;
                pending.is_complete = true;
                self.account.rewrite_pending(pending).await?;
            }
        }
        let for_the_host = |pending: Pending| self.for_the_host(pending);
        Ok(all.into_iter().map(for_the_host).collect())
    }

    pub(crate) fn for_the_host(&self, pending: Pending) -> Pending {
        pending.for_the_host(&self.dispatcher.tools, &self.account.scope)
    }

    pub(crate) async fn find_pending(&self, id: &str) -> Result<Pending, ToolError> {
        let pending = self.look_for(id).await?.ok_or_else(not_waiting)?;
        Ok(self.for_the_host(pending))
    }

    /// Says why an approved call cannot go on to its guards. A call that never could is dropped.
    pub(in crate::dispatch) async fn check_approvable(
        &self,
        pending: &Pending,
    ) -> Result<(), ToolError> {
        self.check_role(pending)?;
        if let Some(earlier) = &pending.after
            && let Some(earlier) = self.look_for(earlier).await?
        {
            return Err(earlier.refusal_of_later_calls(self.language()));
        }
        let fault = match self.spelt_out_today(pending) {
            _ if let Some(tool) = self.failed_write_before(pending) => {
                let refusal = Refusal::AfterAFailedWrite { tool };
                ToolError::refusal("precondition_failed", refusal, self.language()).retryable()
            }
            // A parameter that was left out has been given a default since.
            Ok(spelt) if pending.is_complete && spelt != pending.arguments => {
                ToolError::setback("approval_denied", Setback::ChangedSinceAsked).retryable()
            }
            Ok(_) => return Ok(()),
            Err(error) => error,
        };
        self.account.take_approved(&pending.id).await?;
        Err(fault)
    }

    /// Drops a denied call. It gives the call with any denial by staff since it was read.
    pub(in crate::dispatch) async fn drop_denied(
        &self,
        pending: &Pending,
    ) -> Result<Pending, ToolError> {
        self.check_role(pending)?;
        let (account, id) = (&self.account, pending.id());
        let known = match pending.denial() {
            Some(_) => Decided::Denied,
            None => Decided::Approved,
        };
        let mut dropped = pending.clone();
        if !account.take_pending(id, known).await? {
            // Staff have denied it meanwhile, or it waits no longer.
            dropped = self.find_pending(id).await?;
            if !account.take_pending(id, Decided::Denied).await? {
                return Err(not_waiting());
            }
        }
        account.step_aside(&dropped, None).await;
        Ok(dropped)
    }

    /// For a destructive call whose earlier write no longer waits: that write's tool, unless it
    /// has stepped aside.
    fn failed_write_before<'p>(&self, pending: &'p Pending) -> Option<&'p str> {
        let entry = self.dispatcher.tools.get(&pending.tool)?;
        let earlier = pending.after_tool.as_deref();
        earlier.filter(|_| entry.tool.is_destructive())
    }

    fn check_role(&self, pending: &Pending) -> Result<(), ToolError> {
        let tools = &self.dispatcher.tools;
        tools.resolve(&pending.tool, false, &mut Vec::new())?;
        Ok(())
    }

    /// The arguments that would run now.
    fn spelt_out_today(&self, pending: &Pending) -> Result<String, ToolError> {
        let tools = &self.dispatcher.tools;
        let entry = tools.resolve(&pending.tool, false, &mut Vec::new())?;
        let reader = entry.tool.reader(&self.settings().arguments);
        spelt_out(&reader, &reader.json(&pending.arguments, &mut Vec::new())?)
    }

    async fn look_for(&self, id: &str) -> Result<Option<Pending>, ToolError> {
        let read = Read::Parcel { key: id.to_owned() };
        let found = self.account.read_pending(read).await;
        Ok(found.map_err(unavailable)?.pop())
    }
}

impl Account {
    /// Lets the calls behind `decided` go on, since it has succeeded or a person has denied it.
    /// They now wait for its `successor`, or else for whatever it waited for.
    ///
    /// Until they hear of this, they take it that the call failed, which refuses more and never less.
    pub(in crate::dispatch) async fn step_aside(
        &self,
        decided: &Pending,
        successor: Option<&Pending>,
    ) {
        let (after, after_tool) = match successor {
            Some(next) => (Some(next.id.clone()), Some(next.tool.clone())),
            None => (decided.after.clone(), decided.after_tool.clone()),
        };
        let relinking = async {
            for mut later in self.read_pending(Read::Parcels).await? {
                while later.after.as_deref() == Some(decided.id()) {
                    later.after.clone_from(&after);
                    later.after_tool.clone_from(&after_tool);
                    // It fails once at most, for a decision that has come in between.
                    if !self.rewrite_pending(&later).await? {
                        let key = later.id.clone();
                        let found = self.read_pending(Read::Parcel { key }).await?.pop();
                        match found.filter(|now| now.decision != later.decision) {
                            Some(now) => later = now,
                            None => break,
                        }
                    }
                }
            }
            Ok::<_, StoreError>(())
        };
        if let Err(error) = relinking.await {
            tracing::warn!(%error, "the calls behind a decided one were not told");
        }
    }
}
