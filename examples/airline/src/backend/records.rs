//! The records as their three files hold them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::DeserializeOwned;

use super::flight::Flight;
use super::reservation::Reservation;
use super::user::User;

/// What every conversation starts from.
pub struct Records {
    pub(super) flights: BTreeMap<String, Flight>,
    pub(super) users: HashMap<String, User>,
    pub(super) reservations: HashMap<String, Reservation>,
}

/// A file of records is missing or malformed.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {path}: {reason}")]
pub struct LoadError {
    path: PathBuf,
    reason: io::Error,
}

impl Records {
    /// Reads `flights.json`, `users.json` and `reservations.json` from `folder`.
    pub fn load(folder: &Path) -> Result<Self, LoadError> {
        Ok(Self {
            flights: read(folder.join("flights.json"))?,
            users: read(folder.join("users.json"))?,
            reservations: read(folder.join("reservations.json"))?,
        })
    }

    /// A few made-up records.
    pub fn sample() -> Self {
        Self {
            flights: built_in(include_str!("../../sample/flights.json")),
            users: built_in(include_str!("../../sample/users.json")),
            reservations: built_in(include_str!("../../sample/reservations.json")),
        }
    }
}

fn read<T: DeserializeOwned>(path: PathBuf) -> Result<T, LoadError> {
    let bytes = match fs::read(&path) {
        Ok(bytes) => bytes,
        Err(reason) => return Err(LoadError { path, reason }),
    };
    serde_json::from_slice(&bytes).map_err(|error| LoadError {
        path,
        reason: error.into(),
    })
}

fn built_in<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(text).expect("the sample records are well formed")
}
