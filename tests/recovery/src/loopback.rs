//! Starts the benchmark's own servers.

use anyhow::Result;
use axum::Router;
use tokio::net::TcpListener;

/// Serves `router` until the runtime ends, and gives its URL.
pub(crate) async fn serve(router: Router) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}", listener.local_addr()?);
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(url)
}
