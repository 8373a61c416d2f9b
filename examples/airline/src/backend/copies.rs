//! A copy of the database for each conversation.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use tool_runtime::Context;

use super::database::Database;
use super::error::BackendError;
use super::records::Records;

/// When one more conversation writes, the oldest copy is dropped.
const MAX_COPIES: usize = 10_000;

/// The most changes that one copy takes.
const MAX_CHANGES: usize = 100;

/// The databases of all conversations. One that has only read takes no room.
pub struct Copies {
    fresh: Database,
    written: Mutex<Written>,
}

#[derive(Default)]
struct Written {
    by_conversation: HashMap<String, Changed>,
    oldest_first: VecDeque<String>,
}

struct Changed {
    database: Database,
    changes: usize,
}

impl Copies {
    /// Every conversation will start from `records`.
    pub fn new(records: Records) -> Self {
        Self {
            fresh: Database::new(Arc::new(records)),
            written: Mutex::default(),
        }
    }

    /// The conversation's database as it is now.
    pub fn read(&self, cx: &Context) -> Database {
        let written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        match written.by_conversation.get(cx.session_id()) {
            Some(copy) => copy.database.clone(),
            None => self.fresh.clone(),
        }
    }

    /// Changes the conversation's database.
    pub fn write<T>(
        &self,
        cx: &Context,
        change: impl FnOnce(&mut Database) -> Result<T, BackendError>,
    ) -> Result<T, BackendError> {
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        let copy = written.get_or_add(cx.session_id(), &self.fresh);
        if copy.changes == MAX_CHANGES {
            return Err(BackendError::TooManyChanges);
        }
        let result = change(&mut copy.database)?;
        copy.changes += 1;
        Ok(result)
    }
}

impl Written {
    fn get_or_add(&mut self, conversation: &str, fresh: &Database) -> &mut Changed {
        if !self.by_conversation.contains_key(conversation) {
            self.oldest_first.push_back(conversation.to_owned());
        }
        if self.oldest_first.len() > MAX_COPIES
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            self.by_conversation.remove(&oldest);
        }
        let entry = self.by_conversation.entry(conversation.to_owned());
        entry.or_insert_with(|| Changed {
            database: fresh.clone(),
            changes: 0,
        })
    }
}
