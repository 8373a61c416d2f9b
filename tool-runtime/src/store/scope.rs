//! Whose memory a transaction is about, and when it runs.

use crate::token::digest;

/// For all the marks of one scope together.
pub(super) const MAX_ALIASES: usize = 200_000;

/// Whose memory it is, and how much of it is kept. Beyond that, the oldest entry is forgotten.
#[derive(Clone)]
pub(crate) struct Scope {
    pub id: String,
    /// The caller whom it belongs to.
    pub owner: Option<String>,
    kind: Kind,
    /// It bounds the uses too.
    pub(super) max_marks: usize,
    pub(super) max_parcels: usize,
    /// Tallies, timed entries and notes, which are never forgotten to make room.
    pub max_restrictions: usize,
    /// Whether its transactions also reach the scope of its owner.
    pub reaches_caller: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Unnamed,
    Named,
    Caller,
}

impl Scope {
    /// A conversation that only its own session can reach, until it is saved.
    pub(crate) fn unnamed(id: String, owner: Option<String>) -> Self {
        Self {
            id,
            owner,
            kind: Kind::Unnamed,
            max_marks: 1024,
            max_parcels: 32,
            max_restrictions: usize::MAX,
            reaches_caller: false,
        }
    }

    pub(crate) fn named(id: String, owner: Option<String>) -> Self {
        Self {
            kind: Kind::Named,
            ..Self::unnamed(id, owner)
        }
    }

    pub(crate) fn caller(id: String) -> Self {
        Self {
            kind: Kind::Caller,
            max_marks: 100_000,
            max_parcels: 256,
            ..Self::unnamed(id.clone(), Some(id))
        }
    }

    pub(crate) fn is_a_conversation(&self) -> bool {
        self.kind != Kind::Caller
    }

    /// The other scope that its transactions reach, if there is one.
    pub(crate) fn of_its_caller(&self) -> Option<Self> {
        if !self.reaches_caller || !self.is_a_conversation() {
            return None;
        }
        Some(Self {
            max_restrictions: self.max_restrictions,
            ..Self::caller(self.owner.clone()?)
        })
    }

    /// Whether other sessions can name it. Only such a scope ends when it is idle.
    pub(super) fn is_shared(&self) -> bool {
        self.kind != Kind::Unnamed
    }

    /// Whether it, or the scope of its caller, ends when it is idle.
    pub(crate) fn can_end(&self) -> bool {
        self.is_shared() || (self.reaches_caller && self.owner.is_some())
    }

    /// It is part of the keys in Redis, and so of their format.
    pub(super) fn key(&self) -> String {
        match self.kind {
            Kind::Caller => digest(["caller", &self.id]),
            Kind::Unnamed | Kind::Named => digest(["session", &self.id]),
        }
    }
}

/// The present, and how long things are kept. A store has no clock of its own.
#[derive(Clone, Copy)]
pub(crate) struct Time {
    /// In milliseconds since 1970.
    pub now: u64,
    pub retention_ms: u64,
}

impl Time {
    /// The earliest time that still counts.
    pub(super) fn oldest(self, within_ms: Option<u64>) -> u64 {
        let age = within_ms.unwrap_or(u64::MAX).min(self.retention_ms);
        self.now.saturating_sub(age)
    }

    /// Whether something from the time `at` is within the retention.
    pub(crate) fn keeps(self, at: u64) -> bool {
        at >= self.oldest(None)
    }
}
