//! Runs the example's HTTP servers inside this process.

use std::net::SocketAddr;

use tokio::net::TcpListener;

/// Serves `router` on a free port of loopback, for as long as the runtime lives.
pub(crate) async fn serve(router: axum::Router) -> std::io::Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(address)
}
