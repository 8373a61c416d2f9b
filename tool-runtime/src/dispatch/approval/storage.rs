//! Puts pending calls into the store, finds them there, and takes them out.

use crate::dispatch::account::{Account, unavailable};
use crate::dispatch::decision::Decision;
use crate::dispatch::pending::{Pending, SavedPending, not_waiting};
use crate::dispatch::settings::Settings;
use crate::error::ToolError;
use crate::json::{self, MAX_DEPTH};
use crate::secret::{no_keys, open};
use crate::store::{
    Backend, Check, Effect, Entry, Fits, Parcel, Place, Read, StoreError, StoreErrorKind,
    Transaction, Verdict,
};
use crate::util::token::digest;

/// A sealed parcel starts with this. It is no JSON, so release 0.1.0 cannot run such a call.
const SEALED: &str = "sealed:";

/// How a pending call has been decided from outside. It is the total of a tally beside the call, so
/// that a transaction can check it.
#[derive(Clone, Copy)]
pub(in crate::dispatch) enum Decided {
    NotYet = 0,
    Approved = 1,
    Denied = 2,
}

impl Decided {
    fn of(decision: Option<&Decision>) -> Self {
        match decision {
            None => Self::NotYet,
            Some(decision) if decision.is_approval() => Self::Approved,
            Some(_) => Self::Denied,
        }
    }

    /// The check that the call `id` has come no further than this.
    fn at_most(self, id: &str) -> Check {
        Check::Fits(Fits {
            place: Place::Own,
            key: decisions_key(id),
            is_timed: true,
            amount: 0,
            members: Vec::new(),
            max: self as u64,
        })
    }
}

pub(super) fn decisions_key(id: &str) -> String {
    format!("decided:{}", digest([id]))
}

impl Pending {
    pub(in crate::dispatch) fn to_parcel(&self, settings: &Settings) -> Result<Parcel, StoreError> {
        let is_secret = self.has_secrets || settings.tools_with_secrets.contains(&self.tool);
        let client = self.client.as_deref();
        let tag = tag(&self.tool, &self.arguments, client, is_secret, settings);
        let mut value = serde_json::json!(SavedPending(self.clone())).to_string();
        match settings.keys() {
            Some(keys) if is_secret => value = format!("{SEALED}{}", keys.seal(&value)),
            None if self.has_secrets && !settings.store.is_in_process() => {
                return Err(no_keys(&format!("a pending call of `{}`", self.tool)));
            }
            _ => {}
        }
        Ok(Parcel::new(self.id.clone(), tag, self.at, value))
    }

    pub(in crate::dispatch) fn parse(value: &str, settings: &Settings) -> Result<Self, StoreError> {
        let parsed = match value.strip_prefix(SEALED) {
            Some(sealed) => serde_json::from_str(&open(settings.keys(), sealed)?),
            None => serde_json::from_str(value),
        };
        match parsed {
            Ok(SavedPending(pending)) => Ok(pending),
            Err(error) => Err(StoreError::from_source(StoreErrorKind::Malformed, error)),
        }
    }
}

/// What makes two pending calls the same.
fn tag(
    tool: &str,
    arguments: &str,
    client: Option<&str>,
    is_secret: bool,
    settings: &Settings,
) -> String {
    let canonical = match json::read(arguments, MAX_DEPTH) {
        Ok(arguments) => arguments.canonical(),
        Err(_) => arguments.to_owned(),
    };
    let tag = digest([tool, &canonical].into_iter().chain(client));
    match settings.keys() {
        Some(keys) if is_secret => keys.keyed(&tag, 0),
        _ => tag,
    }
}

impl Account {
    /// Makes a call wait, in place of the approved call `replaced` if one is named. It gives the
    /// call that waits, which is an earlier one if that is the same call.
    pub(in crate::dispatch) async fn put_pending(
        &self,
        pending: Pending,
        replaced: Option<&str>,
    ) -> Result<Pending, ToolError> {
        let mut transaction = match replaced {
            Some(id) => taking(id, Decided::Approved),
            None => Transaction::default(),
        };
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

    /// The pending call that is the same as this call, if there is one.
    pub(in crate::dispatch) async fn same_pending(
        &self,
        tool: &str,
        arguments: &str,
        client: Option<&str>,
    ) -> Result<Option<Pending>, StoreError> {
        let is_secret = self.settings.tools_with_secrets.contains(tool);
        if is_secret && self.settings.keys().is_none() && !self.settings.store.is_in_process() {
            return Ok(None);
        }
        let tag = tag(tool, arguments, client, is_secret, &self.settings);
        Ok(self.read_pending(Read::Tagged { tag }).await?.pop())
    }

    /// Stores a changed pending call, unless the call has been decided in the meantime. It says
    /// whether it did.
    pub(super) async fn rewrite_pending(&self, pending: &Pending) -> Result<bool, StoreError> {
        self.store_unless_decided(pending, Decided::of(pending.decision()), Vec::new())
            .await
    }

    /// Stores the decision that `pending` has, unless another has come first.
    pub(super) async fn record_decision(&self, pending: &Pending) -> Result<bool, StoreError> {
        let retention_ms = self.settings.time(0).retention_ms;
        let entry = Entry {
            until: Some(pending.at.saturating_add(retention_ms).saturating_add(1)),
            ..Entry::new(
                decisions_key(&pending.id),
                Decided::of(pending.decision()) as u64,
            )
        };
        let effects = vec![Effect::Add(Place::Own, entry)];
        self.store_unless_decided(pending, Decided::NotYet, effects)
            .await
    }

    async fn store_unless_decided(
        &self,
        pending: &Pending,
        known: Decided,
        mut effects: Vec<Effect>,
    ) -> Result<bool, StoreError> {
        effects.push(Effect::Put(pending.to_parcel(&self.settings)?));
        let key = pending.id.clone();
        let rewrite = Transaction {
            checks: vec![Check::Holds { key }, known.at_most(&pending.id)],
            ..Transaction::of_effects(effects)
        };
        Ok(matches!(
            self.transact(&rewrite).await?,
            Verdict::Committed(_)
        ))
    }

    pub(super) async fn read_pending(&self, read: Read) -> Result<Vec<Pending>, StoreError> {
        self.read_each_pending(read).await?.into_iter().collect()
    }

    /// Each call may fail to open by itself.
    pub(super) async fn read_each_pending(
        &self,
        read: Read,
    ) -> Result<Vec<Result<Pending, StoreError>>, StoreError> {
        let values = self.commit(&Transaction::of_read(read)).await?.values;
        let parse = |value: &String| Pending::parse(value, &self.settings);
        Ok(values.iter().map(parse).collect())
    }

    /// Ends an approved call without running it. The store lets only one caller do so, and keeps a
    /// call that staff have denied, so that the model can be told.
    pub(in crate::dispatch) async fn take_approved(&self, id: &str) -> Result<(), ToolError> {
        match self.take_pending(id, Decided::Approved).await? {
            true => Ok(()),
            false => Err(not_waiting()),
        }
    }

    /// Ends the call `id`, if it waits and has come no further than `furthest`. It says whether it
    /// did.
    pub(super) async fn take_pending(
        &self,
        id: &str,
        furthest: Decided,
    ) -> Result<bool, ToolError> {
        let transaction = taking(id, furthest);
        let verdict = self.transact(&transaction).await.map_err(unavailable)?;
        Ok(matches!(verdict, Verdict::Committed(_)))
    }
}

/// The transaction that takes the pending call `id`. It fails if that call does not wait, or has
/// come further than `furthest`.
pub(in crate::dispatch) fn taking(id: &str, furthest: Decided) -> Transaction {
    Transaction {
        checks: vec![Check::Holds { key: id.to_owned() }, furthest.at_most(id)],
        ..Transaction::of_effects(vec![Effect::Take { key: id.to_owned() }])
    }
}
