//! Says whether a dispatcher can keep its secrets, and seals what it saves.

use std::borrow::Cow;

use serde_json::json;

use super::dispatcher::Dispatcher;
use super::settings::Settings;
use crate::catalog::WatchedTool;
use crate::guard::Kind;
use crate::secret::{SealedText, Sealer, no_keys, open};
use crate::store::{Backend, StoreError};

impl Settings {
    pub(crate) fn keys(&self) -> Option<&dyn Sealer> {
        self.secret_keys.as_deref()
    }

    /// Whether a secret that is stored would leave the process as it is.
    pub(super) fn would_expose_secrets(&self) -> bool {
        self.has_secrets && self.secret_keys.is_none() && !self.store.is_in_process()
    }

    /// Fails if a guard would have to store the digest of a secret for this tool, and cannot.
    pub(super) fn check_keys_for(&self, entry: &WatchedTool) -> Result<(), StoreError> {
        if !self.would_expose_secrets() {
            return Ok(());
        }
        let own = entry.tool.signature();
        let mut guards = self.guards(&entry.tool).kinds();
        if guards.any(|guard| guard.counts_by_a_secret(own)) || entry.watchers.go_by_a_secret(own) {
            return Err(no_keys(&format!("a guard on the calls of `{}`", own.name)));
        }
        Ok(())
    }

    /// `text` as it may leave the process.
    pub(crate) fn for_saving(
        &self,
        text: String,
        holds_a_secret: bool,
    ) -> Result<String, StoreError> {
        match self.keys() {
            // The text may hold a keyed digest, which is of no use without the keys.
            Some(keys) if self.has_secrets || holds_a_secret => {
                let sealed = keys.seal(&text);
                Ok(json!(SealedText { sealed }).to_string())
            }
            None if holds_a_secret => Err(no_keys("saving this conversation")),
            _ => Ok(text),
        }
    }

    /// A saved text as it was before [`for_saving`](Self::for_saving).
    pub(crate) fn opened<'t>(&self, saved: &'t str) -> Result<Cow<'t, str>, StoreError> {
        match serde_json::from_str(saved) {
            Ok(SealedText { sealed }) => Ok(open(self.keys(), &sealed)?.into()),
            Err(_) => Ok(saved.into()),
        }
    }
}

impl Dispatcher {
    /// Fails if some call would be refused for lack of a key.
    pub(crate) fn check_keys(&self) -> Result<(), StoreError> {
        let settings = &self.settings;
        for entry in &self.tools.entries {
            settings.check_keys_for(entry)?;
            let tool = &entry.tool;
            if settings.would_expose_secrets()
                && tool.has_secrets()
                && settings.guards(tool).kinds().any(Kind::may_ask)
            {
                return Err(no_keys(&format!("a pending call of `{}`", tool.name())));
            }
        }
        Ok(())
    }

    /// Finds at the start what would otherwise refuse calls later: a store that would get a
    /// `sensitive` value with no key to seal it, or a Redis that is not set up to keep counts.
    ///
    /// The MCP server's `serve_` methods and the command line do this by themselves.
    ///
    /// # Errors
    /// [`Configuration`](crate::StoreErrorKind::Configuration), with the setting to change. A store
    /// that cannot be reached gives [`Unavailable`](crate::StoreErrorKind::Unavailable).
    pub async fn check_store(&self) -> Result<(), StoreError> {
        self.check_keys()?;
        let session = self.session();
        match session.account.ledger()?.now() {
            Some(reading) => reading.await.map(drop),
            None => Ok(()),
        }
    }

    /// Like [`check_store`](Self::check_store), where a store that is down may still come up.
    #[cfg(any(feature = "cli", feature = "mcp"))]
    pub(crate) async fn check_the_setup(&self) -> Result<(), StoreError> {
        match self.check_store().await {
            Err(error) if error.kind() != crate::StoreErrorKind::Configuration => {
                tracing::warn!(%error, "the store cannot be used yet");
                Ok(())
            }
            checked => checked,
        }
    }
}
