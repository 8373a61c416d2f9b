//! An open connection, which knows whether each tool is still as it was when it was made.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rmcp::{Peer, RoleClient};
use tokio::sync::Mutex;

use super::announcements::Announcements;
use super::definition::ServerTools;
use super::endpoint::ServerAddress;
use super::error::{ClientError, ClientErrorKind};
use super::listing::list;
use super::review::review;
use super::secrets::Secrets;
use super::worker::Worker;

/// A server can be replaced behind its URL without any announcement.
const MAX_AGE_OF_A_LIST: Duration = Duration::from_secs(60);
/// A list is out of date at once if a change was announced while it was being fetched.
const MAX_LISTS_FOR_ONE_CALL: usize = 4;

/// The connection ends when this is dropped.
pub(super) struct Link {
    pub worker: Worker,
    pub upstream: Arc<Upstream>,
}

/// The part of a link that work on its thread may hold.
pub(super) struct Upstream {
    pub peer: Peer<RoleClient>,
    pub secrets: Secrets,
    /// What the server listed when the connection was made.
    pub definitions: ServerTools,
    announcements: Arc<Announcements>,
    last_check: Mutex<ListingCheck>,
}

struct ListingCheck {
    began: Instant,
    /// How many announcements there had been by then.
    announcements: u64,
    /// It only shrinks, so a tool that changes back stays refused.
    unchanged: HashSet<String>,
}

impl Link {
    pub(super) async fn open(endpoint: ServerAddress) -> Result<Self, ClientError> {
        let secrets = endpoint.secrets();
        let announcements = Arc::new(Announcements::default());
        let worker = Worker::start(endpoint, announcements.clone()).await?;
        let first_list = Upstream::new(worker.peer.clone(), secrets, announcements);
        let Some(upstream) = worker.run(first_list).await else {
            let message = "the connection ended before the server listed its tools";
            return Err(ClientError::new(ClientErrorKind::Unavailable, message));
        };
        Ok(Self {
            upstream: Arc::new(upstream?),
            worker,
        })
    }
}

impl Upstream {
    async fn new(
        peer: Peer<RoleClient>,
        secrets: Secrets,
        announcements: Arc<Announcements>,
    ) -> Result<Self, ClientError> {
        let began = Instant::now();
        let announced = announcements.count();
        let definitions = list(&peer, &secrets).await?;
        let check = ListingCheck {
            began,
            announcements: announced,
            unchanged: definitions.names().map(str::to_owned).collect(),
        };
        Ok(Self {
            peer,
            secrets,
            definitions,
            announcements,
            last_check: Mutex::new(check),
        })
    }

    /// Lists the tools again first, if there is any reason to doubt the last list.
    pub(super) async fn is_unchanged(&self, name: &str) -> Result<bool, ClientError> {
        let asked = Instant::now();
        let mut check = self.last_check.lock().await;
        let mut lists = 0;
        while check.unchanged.contains(name) && !self.is_current(&check, asked) {
            if lists == MAX_LISTS_FOR_ONE_CALL {
                let message = "the server keeps announcing that its tools have changed";
                return Err(ClientError::new(ClientErrorKind::Unavailable, message));
            }
            self.renew(&mut check).await?;
            lists += 1;
        }
        Ok(check.unchanged.contains(name))
    }

    fn is_current(&self, check: &ListingCheck, asked: Instant) -> bool {
        if check.announcements != self.announcements.count() {
            return false;
        }
        if self.announcements.is_deaf() {
            return check.began >= asked;
        }
        asked.saturating_duration_since(check.began) < MAX_AGE_OF_A_LIST
    }

    async fn renew(&self, check: &mut ListingCheck) -> Result<(), ClientError> {
        let began = Instant::now();
        let announced = self.announcements.count();
        let listed = list(&self.peer, &self.secrets).await?;
        for withheld in review(&self.definitions, &listed).withheld {
            if check.unchanged.remove(withheld.name()) {
                tracing::warn!("{withheld}");
            }
        }
        check.began = began;
        check.announcements = announced;
        Ok(())
    }
}
