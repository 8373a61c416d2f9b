//! Fetches a server's list of tools, within bounds.

use rmcp::model::{ClientRequest, ListToolsRequest, PaginatedRequestParams};
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::{Value, json};

use super::definition::ServerTools;
use super::error::{ClientError, ClientErrorKind};
use super::request::request;
use super::secrets::Secrets;

const MAX_PAGES: usize = 100;
const MAX_TOOLS: usize = 1000;
const MAX_BYTES: usize = 4 << 20;

pub(super) async fn list(
    peer: &Peer<RoleClient>,
    secrets: &Secrets,
) -> Result<ServerTools, ClientError> {
    let mut entries = Vec::new();
    let mut bytes = 0;
    let mut cursor = None;
    for _ in 0..MAX_PAGES {
        let page = fetch_page(peer, cursor, secrets).await?;
        bytes += page.to_string().len();
        if bytes > MAX_BYTES {
            return Err(too_large("4 MiB".into()));
        }
        let Some(tools) = page["tools"].as_array() else {
            let message = "the server's answer to `tools/list` has no list of tools";
            return Err(ClientError::new(ClientErrorKind::Unavailable, message));
        };
        if entries.len() + tools.len() > MAX_TOOLS {
            return Err(too_large(format!("{MAX_TOOLS} tools")));
        }
        entries.extend_from_slice(tools);
        match page["nextCursor"].as_str() {
            Some(next) => cursor = Some(next.to_owned()),
            None => return Ok(ServerTools::read(&entries)),
        }
    }
    Err(too_large(format!("{MAX_PAGES} pages")))
}

/// The page is plain JSON, so that one malformed tool does not cost the others.
async fn fetch_page(
    peer: &Peer<RoleClient>,
    cursor: Option<String>,
    secrets: &Secrets,
) -> Result<Value, ClientError> {
    let params = PaginatedRequestParams::default().with_cursor(cursor);
    let list = ClientRequest::ListToolsRequest(ListToolsRequest::with_param(params));
    match request(peer, list).await {
        Ok(page) => Ok(json!(page)),
        Err(ServiceError::ResponseTooLarge { .. }) => Err(too_large("4 MiB".into())),
        Err(error) => Err(secrets.unavailable("the server did not list its tools", error)),
    }
}

fn too_large(bound: String) -> ClientError {
    let message = format!("the server's list of tools has more than {bound}");
    ClientError::new(ClientErrorKind::TooLarge, message)
}
