//! Four small catalogs. Each is declared once, and is built both with this library and with rmcp.

/// Gives a module with `catalog()` and `router()`. Both have the same doc comments, argument structs
/// and bodies. rmcp has no counterpart for what is in `#[tool(..)]`, so it gets none of that.
macro_rules! in_both_libraries {
    ($(
        $(#[doc = $doc:tt])+
        #[tool($($options:tt)*)]
        fn $name:ident($call:ident: $arguments:ty) -> $result:ty $body:block
    )+) => {
        $(
            $(#[doc = $doc])+
            #[tool_runtime::tool($($options)*)]
            fn $name(#[arg(flatten)] $call: $arguments) -> $result $body
        )+

        pub(super) fn catalog() -> Result<tool_runtime::Catalog, tool_runtime::CatalogError> {
            tool_runtime::catalog![$($name),+]
        }

        pub(super) fn router() -> axum::Router {
            use rmcp::handler::server::wrapper::Parameters;

            struct Server;

            #[rmcp::tool_router]
            impl Server {$(
                $(#[doc = $doc])+
                #[rmcp::tool]
                fn $name(&self, Parameters(call): Parameters<$arguments>) -> String {
                    serde_json::json!($name(call)).to_string()
                }
            )+}

            #[rmcp::tool_handler]
            impl rmcp::ServerHandler for Server {}

            crate::rmcp_server::router(|| Server)
        }
    };
}

mod files;
mod rooms;
mod shop;
mod travel;

use serde::Deserialize;
use tool_runtime::{Catalog, CatalogError};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Subject {
    Shop,
    Travel,
    Files,
    Rooms,
}

impl Subject {
    pub(crate) const ALL: [Self; 4] = [Self::Shop, Self::Travel, Self::Files, Self::Rooms];

    pub(crate) fn catalog(self) -> Result<Catalog, CatalogError> {
        match self {
            Self::Shop => shop::catalog(),
            Self::Travel => travel::catalog(),
            Self::Files => files::catalog(),
            Self::Rooms => rooms::catalog(),
        }
    }

    pub(crate) fn rmcp_router(self) -> axum::Router {
        match self {
            Self::Shop => shop::router(),
            Self::Travel => travel::router(),
            Self::Files => files::router(),
            Self::Rooms => rooms::router(),
        }
    }
}
