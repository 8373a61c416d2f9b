//! Serving on standard input and output.

use std::io;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::io::AsyncWrite;

use super::handler::Handler;

impl Handler {
    /// Serves one client on standard input and output, until it closes the input.
    ///
    /// On Unix, whatever else the process prints goes to standard error from here on, so that a
    /// stray `println!` in a tool cannot corrupt the protocol.
    ///
    /// # Errors
    /// If the streams fail.
    pub async fn serve_stdio(self) -> io::Result<()> {
        match self.serve((tokio::io::stdin(), take_stdout()?)).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}

#[cfg(unix)]
fn take_stdout() -> io::Result<impl AsyncWrite + Send + Unpin> {
    use std::os::fd::AsFd;
    let protocol = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(tokio::fs::File::from_std(protocol.into()))
}

#[cfg(not(unix))]
fn take_stdout() -> io::Result<impl AsyncWrite + Send + Unpin> {
    Ok(tokio::io::stdout())
}
