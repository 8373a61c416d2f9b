//! Puts pending calls into the store, finds them there, and takes them out.

use super::pending::{Pending, not_waiting};
use crate::dispatch::account::{Account, unavailable};
use crate::error::ToolError;
use crate::store::{Check, Effect, Read, StoreError, Transaction, Verdict};

impl Account {
    /// Makes a call wait, in place of the pending call `replaced` if one is named. It gives the call
    /// that waits, which is an earlier one if that is the same call.
    pub(in crate::dispatch) async fn put_pending(
        &self,
        pending: Pending,
        replaced: Option<&str>,
    ) -> Result<Pending, ToolError> {
        let mut transaction = replaced.map(taking).unwrap_or_default();
        let parcel = pending.to_parcel(&self.settings).map_err(unavailable)?;
        transaction.reads.push(Read::Tagged {
            tag: parcel.tag.clone(),
        });
        transaction.effects.push(Effect::Put(parcel));
        match self.transact(&transaction).await.map_err(unavailable)? {
            Verdict::Committed(commit) => match commit.values.first() {
                Some(waiting) => Pending::parse(waiting, &self.settings).map_err(unavailable),
                None => Ok(pending),
            },
            Verdict::Refused(_) => Err(not_waiting()),
        }
    }

    /// Stores a changed pending call, unless the call has been decided in the meantime.
    pub(super) async fn rewrite_pending(&self, pending: &Pending) -> Result<(), StoreError> {
        let rewrite = Transaction {
            checks: vec![Check::Holds {
                key: pending.id.clone(),
            }],
            ..Transaction::of_effects(vec![Effect::Put(pending.to_parcel(&self.settings)?)])
        };
        self.transact(&rewrite).await.map(drop)
    }

    pub(super) async fn read_pending(&self, read: Read) -> Result<Vec<Pending>, StoreError> {
        let values = self.commit(&Transaction::of_read(read)).await?.values;
        values
            .iter()
            .map(|value| Pending::parse(value, &self.settings))
            .collect()
    }

    /// Ends a pending call without running it. The store lets only one caller do so.
    pub(in crate::dispatch) async fn take_pending(&self, id: &str) -> Result<(), ToolError> {
        match self.transact(&taking(id)).await.map_err(unavailable)? {
            Verdict::Committed(_) => Ok(()),
            Verdict::Refused(_) => Err(not_waiting()),
        }
    }
}

/// The transaction that takes the pending call `id`, and fails if that call does not wait.
fn taking(id: &str) -> Transaction {
    Transaction {
        checks: vec![Check::Holds { key: id.to_owned() }],
        ..Transaction::of_effects(vec![Effect::Take { key: id.to_owned() }])
    }
}
