//! The two traits that make a store.

use std::path::Path;

use tool_runtime::StoreError;
use tool_runtime::store::{
    Backend, Commit, Contents, Ledger, Revert, Scope, Stamp, StoreFuture, Time, Transaction,
    Verdict,
};

use crate::database::Database;
use crate::error::Error;
use crate::give_back::{Spending, give_back};
use crate::transaction::Ending;
use crate::{contents, life, transaction};

/// A store in one SQLite file. Pass it to [`Store::new`](tool_runtime::Store::new).
pub struct SqliteStore {
    database: Database,
}

impl SqliteStore {
    /// Opens the file, and creates it and its tables if they are not there.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        let database = Database::open(path.as_ref())?;
        Ok(Self { database })
    }
}

impl Backend for SqliteStore {
    fn name(&self) -> &str {
        "sqlite"
    }

    fn open(&self, scope: &Scope, _time: Time) -> Result<Box<dyn Ledger>, StoreError> {
        Ok(Box::new(SqliteLedger {
            database: self.database.clone(),
            scope: scope.clone(),
        }))
    }
}

struct SqliteLedger {
    database: Database,
    scope: Scope,
}

// No operation awaits, so none can be dropped between its commit and its answer.
impl Ledger for SqliteLedger {
    fn transact<'a>(&'a self, asked: &'a Transaction, time: Time) -> StoreFuture<'a, Verdict> {
        Box::pin(async move {
            let ending = self
                .database
                .atomically(|db| transaction::run(db, &self.scope, asked, time))?;
            match ending {
                Ending::Refused(failures) => Ok(Verdict::Refused(failures)),
                Ending::Full => Err(Error::Full.into()),
                Ending::Committed {
                    stamp,
                    values,
                    spendings,
                } => {
                    let revert = self.revert(spendings, time);
                    Ok(Verdict::Committed(Commit::new(stamp, values, Some(revert))))
                }
            }
        })
    }

    fn read(&self, time: Time) -> StoreFuture<'_, Contents> {
        Box::pin(async move {
            let contents = self.database.atomically(|db| {
                let rows = life::touch(db, &self.scope, time)?;
                contents::read(&rows, time)
            })?;
            Ok(contents)
        })
    }

    fn replace<'a>(&'a self, seen: Stamp, new: &'a Contents, time: Time) -> StoreFuture<'a, bool> {
        Box::pin(async move {
            let is_replaced = self.database.atomically(|db| {
                let rows = life::touch(db, &self.scope, time)?;
                if rows.stamp()? != seen {
                    return Ok(false);
                }
                contents::replace(&rows, new)?;
                life::trim(&rows, &self.scope)?;
                Ok(true)
            })?;
            Ok(is_replaced)
        })
    }
}

impl SqliteLedger {
    fn revert(&self, spendings: Vec<Spending>, time: Time) -> Revert {
        let database = self.database.clone();
        Box::new(move || {
            // If this fails, what was spent stays spent, which refuses more and never less.
            _ = database.atomically(|db| give_back(db, spendings, time));
        })
    }
}
