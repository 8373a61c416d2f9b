//! Holds the tools that are offered now, and wakes whoever waits for them to change.

use std::sync::{Arc, Mutex};

use tokio::sync::watch;

use super::offer::Offer;
use crate::catalog::CatalogError;
use crate::util::sync::lock;

pub(super) struct Current {
    latest: watch::Sender<Edition>,
    /// Replacements take turns here, so that no call waits while new tools are checked.
    replacing: Mutex<()>,
}

struct Edition {
    offer: Arc<Offer>,
    /// How many replacements came before it.
    number: u64,
}

/// One listener's view. Changes that it is too slow for become one.
pub(super) struct Changes {
    latest: watch::Receiver<Edition>,
    known: u64,
}

impl Current {
    pub(super) fn new(offer: Offer) -> Self {
        Self {
            latest: watch::Sender::new(Edition {
                offer: Arc::new(offer),
                number: 0,
            }),
            replacing: Mutex::default(),
        }
    }

    pub(super) fn offer(&self) -> Arc<Offer> {
        self.latest.borrow().offer.clone()
    }

    pub(super) fn edition(&self) -> u64 {
        self.latest.borrow().number
    }

    pub(super) fn replace(
        &self,
        successor_of: impl FnOnce(&Offer) -> Result<Offer, CatalogError>,
    ) -> Result<(), CatalogError> {
        let _turn = lock(&self.replacing);
        let next = Edition {
            offer: Arc::new(successor_of(&self.offer())?),
            number: self.edition() + 1,
        };
        self.latest.send_replace(next);
        Ok(())
    }

    pub(super) fn changes_since(&self, edition: u64) -> Changes {
        Changes {
            latest: self.latest.subscribe(),
            known: edition,
        }
    }
}

impl Changes {
    /// Waits for a change. `false` means that the server is gone.
    pub(super) async fn next(&mut self) -> bool {
        let known = self.known;
        let Ok(edition) = self.latest.wait_for(|latest| latest.number > known).await else {
            return false;
        };
        self.known = edition.number;
        true
    }
}
