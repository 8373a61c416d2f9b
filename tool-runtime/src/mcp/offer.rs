//! The tools that a server offers, checked against its settings and listed for each role.

use std::collections::HashMap;

use rmcp::ErrorData;

use super::caller::Caller;
use super::listing::RoleListing;
use super::settings::ServerSettings;
use crate::catalog::{CatalogError, CatalogErrorKind};
use crate::dispatch::Dispatcher;
use crate::guard::NO_CHOSEN_STORE;

pub(super) struct Offer {
    /// It has every tool.
    pub dispatcher: Dispatcher,
    /// By role; `None` has every tool.
    listings: HashMap<Option<String>, RoleListing>,
}

impl Offer {
    pub(super) fn new(
        dispatcher: Dispatcher,
        settings: &ServerSettings,
    ) -> Result<Self, CatalogError> {
        let has_only_one = settings.only_conversation.is_some();
        if settings.has_conversations && settings.identify.is_none() && !has_only_one {
            let message = "`with_conversations` needs `with_callers`, \
                           which names each request's conversation";
            return Err(CatalogError::new(CatalogErrorKind::Unsupported, message));
        }
        let has_callers = settings.identify.is_some() || dispatcher.caller.is_some();
        let has_caller_guards = dispatcher.settings.windows.reach_callers();
        if has_caller_guards && !has_callers {
            let message = "a guard has `scope = caller`, and the server cannot tell who calls; \
                           use `with_callers`, serve `dispatcher.for_caller(..)`, \
                           or pass `--caller`";
            return Err(CatalogError::new(CatalogErrorKind::Unsupported, message));
        }
        if has_caller_guards && !dispatcher.settings.is_store_chosen {
            return Err(CatalogError::new(
                CatalogErrorKind::Unsupported,
                NO_CHOSEN_STORE,
            ));
        }
        let uses_receipts = !settings.has_conversations && !has_only_one;
        let mut listings = HashMap::new();
        listings.insert(None, RoleListing::new(dispatcher.clone(), uses_receipts)?);
        for role in &dispatcher.tools.roles {
            let listing = RoleListing::new(dispatcher.role(&role.name)?, uses_receipts)?;
            listings.insert(Some(role.name.clone()), listing);
        }
        Ok(Self {
            dispatcher,
            listings,
        })
    }

    pub(super) fn listing(&self, caller: &Caller) -> Result<&RoleListing, ErrorData> {
        let listing = self.listings.get(&caller.role);
        listing.ok_or_else(|| {
            ErrorData::internal_error("The caller's role is not in the catalog.", None)
        })
    }
}
