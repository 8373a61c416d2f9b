//! Puts the tools of one dispatcher beside those of another, or in their place.

use std::sync::Arc;

use super::dispatcher::Dispatcher;
use super::error_form::ErrorForm;
use super::settings::{MAX_RESTRICTIONS, Settings};
use crate::arguments;
use crate::catalog::{CatalogError, CatalogErrorKind};
#[cfg(feature = "mcp")]
use crate::messages::Language;

impl Dispatcher {
    /// One dispatcher with the tools of both, whose states may have different types.
    ///
    /// Each tool keeps its state, its layers and its default guards. Roles with one name become one
    /// role. The store, the audit log, the clock, the threads and the settings for arguments and
    /// errors are those of `self`, and what is set after the join holds for every tool.
    ///
    /// ```
    /// # use tool_runtime::{catalog, tool};
    /// # /// Tells the balance.
    /// # #[tool] fn balance(#[state] cents: &u64) -> u64 { *cents }
    /// let bank = catalog![state: u64; balance]?;
    /// let home = bank.with_prefix("home_")?.bind(5);
    /// let abroad = bank.with_prefix("abroad_")?.bind(7);
    /// let session = home.join(abroad)?.session();
    /// assert_eq!(session.call_blocking("abroad_balance", "{}").to_text(), "7");
    /// # Ok::<(), tool_runtime::CatalogError>(())
    /// ```
    ///
    /// # Errors
    /// If both have a tool of one name, or `other` has a setting that would be lost, such as a store
    /// of its own.
    pub fn join(self, other: Self) -> Result<Self, CatalogError> {
        self.check_settings_of(&other)?;
        let tools = self.tools.join(&other.tools)?;
        let theirs = &other.settings;
        let mut settings = Settings::clone(&self.settings);
        for tool in other.tools() {
            let place = settings.bindings.len() + theirs.place_of(tool);
            settings.binding_of.insert(tool.name().to_owned(), place);
        }
        settings.bindings.extend_from_slice(&theirs.bindings);
        settings
            .tools_with_secrets
            .extend(theirs.tools_with_secrets.clone());
        settings.absorb_tags(theirs);
        settings.keeps_words |= theirs.keeps_words;
        settings.change_windows(|windows| windows.absorb(&theirs.windows));
        Ok(Self {
            tools: Arc::new(tools),
            settings: Arc::new(settings),
            ..self
        })
    }

    /// The tools, states, layers and default guards of `other`, with all else as it is here.
    #[cfg(feature = "mcp")]
    pub(crate) fn with_tools_of(&self, other: Self) -> Result<Self, CatalogError> {
        self.check_settings_of(&other)?;
        let theirs = &other.settings;
        let mut settings = Settings::clone(&self.settings);
        settings.bindings = theirs.bindings.clone();
        settings.binding_of = theirs.binding_of.clone();
        // A client may still send the secrets of a tool that is gone.
        settings
            .tools_with_secrets
            .extend(theirs.tools_with_secrets.clone());
        settings.absorb_tags(theirs);
        // A guard that is gone may come back, and must then know of the calls in between.
        for entry in &self.tools.entries {
            let earlier = settings.earlier_watchers.entry(entry.tool.name.clone());
            earlier.or_default().absorb_starts(&entry.watchers);
        }
        settings
            .earlier_watchers
            .retain(|_, watchers| !watchers.is_empty());
        let tools = other.tools.also_recording(&settings.earlier_watchers);
        settings.change_windows(|windows| {
            windows.clone_from(&theirs.windows);
            tools.add_windows(windows);
        });
        let language = self.tools.language;
        if is_lost(&language, &other.tools.language, &Language::default()) {
            return Err(would_be_lost("language"));
        }
        Ok(Self {
            tools: Arc::new(tools.into_language(language)),
            settings: Arc::new(settings),
            ..self.clone()
        })
    }

    /// The same dispatcher for a host that hears no user, so that no `said` can hold.
    #[cfg(feature = "mcp")]
    pub(crate) fn without_a_user(self) -> Result<Self, CatalogError> {
        Ok(Self {
            tools: Arc::new(self.tools.without_a_user()?),
            ..self
        })
    }

    /// Refuses to drop what was set on `other` for all of its tools.
    fn check_settings_of(&self, other: &Self) -> Result<(), CatalogError> {
        match self.setting_lost_from(other) {
            Some(setting) => Err(would_be_lost(setting)),
            None => Ok(()),
        }
    }

    fn setting_lost_from(&self, other: &Self) -> Option<&'static str> {
        let (mine, theirs) = (&self.settings, &other.settings);
        let audit = |settings: &Settings| settings.audit.as_ref().map(Arc::as_ptr);
        if theirs.is_store_chosen && !theirs.store.is(&mine.store) {
            Some("store")
        } else if theirs.secret_keys.is_some() && mine.secret_keys.is_none() {
            Some("secret keys")
        } else if theirs.pending_hook.is_some() && mine.pending_hook.is_none() {
            Some("hook for pending calls")
        } else if theirs.ranking.is_some() && mine.ranking.is_none() {
            Some("ranking")
        } else if is_lost(&audit(mine), &audit(theirs), &None)
            || is_lost(&mine.strict_audit, &theirs.strict_audit, &None)
        {
            Some("audit log")
        } else if is_lost(
            &mine.arguments,
            &theirs.arguments,
            &arguments::Options::default(),
        ) {
            Some("way to read arguments")
        } else if is_lost(&mine.error_form, &theirs.error_form, &ErrorForm::Json) {
            Some("form of errors")
        } else if is_lost(&mine.retention_ms, &theirs.retention_ms, &None) {
            Some("retention")
        } else if is_lost(
            &mine.max_restrictions,
            &theirs.max_restrictions,
            &MAX_RESTRICTIONS,
        ) {
            Some("bound on restrictions")
        } else if is_lost(&mine.namespace, &theirs.namespace, &None) {
            Some("namespace")
        } else if is_lost(&mine.only_observes, &theirs.only_observes, &false) {
            Some("observing")
        } else if is_lost(&self.caller, &other.caller, &None) {
            Some("caller")
        } else {
            None
        }
    }
}

impl Settings {
    fn absorb_tags(&mut self, other: &Self) {
        for (tag, tools) in other.tagged_tools.clone() {
            self.tagged_tools.entry(tag).or_default().extend(tools);
        }
    }
}

fn would_be_lost(setting: &str) -> CatalogError {
    let message = format!(
        "the second dispatcher has its own {setting}, which would be lost; \
         set that on the first one instead"
    );
    CatalogError::new(CatalogErrorKind::Unsupported, message)
}

fn is_lost<T: PartialEq>(mine: &T, theirs: &T, default: &T) -> bool {
    theirs != default && theirs != mine
}
