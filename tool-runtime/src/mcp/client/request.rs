//! One request, which the server is told to cancel if nobody waits for its answer any more.

use rmcp::model::{ClientRequest, ServerResult};
use rmcp::service::{PeerRequestOptions, RequestHandle};
use rmcp::{Peer, RoleClient, ServiceError};
use tokio::runtime::Handle;

/// Unlike rmcp's typed methods, this uses no cache, and gives a malformed result as it came.
pub(super) async fn request(
    peer: &Peer<RoleClient>,
    request: ClientRequest,
) -> Result<ServerResult, ServiceError> {
    let options = PeerRequestOptions::no_options();
    let handle = peer.send_request_with_option(request, options).await?;
    let mut waiting = CancelOnDrop(None);
    let answer = (&mut waiting.0.insert(handle).rx).await;
    waiting.0 = None;
    answer.unwrap_or(Err(ServiceError::TransportClosed))
}

struct CancelOnDrop(Option<RequestHandle<RoleClient>>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        if let Some(handle) = self.0.take()
            && let Ok(runtime) = Handle::try_current()
        {
            runtime.spawn(handle.cancel(None));
        }
    }
}
