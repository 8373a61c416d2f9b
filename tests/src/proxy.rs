//! A TCP proxy on loopback, which fails between a client and its Redis when told to.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

use crate::redis::Redis;

/// What goes wrong with one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The server carries it out, and the connection breaks in place of the reply.
    LostReply,
    /// As `LostReply`, and no connection works until [`Proxy::recover`].
    Outage,
    /// It stays on its way until [`Proxy::recover`], while other connections work.
    Delay,
}

/// The proxy, which ends when this is dropped.
pub struct Proxy {
    port: u16,
    state: Arc<Mutex<State>>,
    task: JoinHandle<()>,
}

#[derive(Default)]
struct State {
    target: u16,
    plan: Option<Plan>,
    /// The fault that has struck since the last recovery.
    struck: Option<Fault>,
    delayed_requests: usize,
    requests: usize,
}

struct Plan {
    fault: Fault,
    spared_requests: usize,
}

impl Proxy {
    /// Starts a proxy in front of `server`.
    pub async fn start(server: &Redis) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let state = Arc::new(Mutex::new(State {
            target: server.port(),
            ..State::default()
        }));
        Self {
            port: listener.local_addr().unwrap().port(),
            task: tokio::spawn(accept(listener, state.clone())),
            state,
        }
    }

    /// Its URL.
    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Leads new connections to `server`. Open ones stay where they are, as after a change of DNS.
    pub fn lead_to(&self, server: &Redis) {
        self.state.lock().unwrap().target = server.port();
    }

    /// Lets this many requests through, and strikes the next.
    pub fn plan(&self, fault: Fault, spared_requests: usize) {
        self.state.lock().unwrap().plan = Some(Plan {
            fault,
            spared_requests,
        });
    }

    /// How many requests have arrived.
    pub fn requests(&self) -> usize {
        self.state.lock().unwrap().requests
    }

    /// Whether a fault has struck since the last recovery.
    pub fn has_struck(&self) -> bool {
        self.state.lock().unwrap().struck.is_some()
    }

    /// Ends the fault and forgets the plan. Returns once the server has answered what was delayed.
    pub async fn recover(&self) {
        self.state.lock().unwrap().plan = None;
        self.state.lock().unwrap().struck = None;
        while self.state.lock().unwrap().delayed_requests > 0 {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl State {
    /// The fault that strikes the request which has just arrived.
    fn strike(&mut self) -> Option<Fault> {
        let plan = self.plan.as_mut()?;
        if plan.spared_requests > 0 {
            plan.spared_requests -= 1;
            return None;
        }
        let fault = plan.fault;
        self.plan = None;
        self.struck = Some(fault);
        if fault == Fault::Delay {
            self.delayed_requests += 1;
        }
        Some(fault)
    }
}

async fn accept(listener: TcpListener, state: Arc<Mutex<State>>) {
    // The connections end with this task, since it owns them.
    let mut connections = JoinSet::new();
    while let Ok((client, _)) = listener.accept().await {
        connections.spawn(relay(client, state.clone()));
        while connections.try_join_next().is_some() {}
    }
}

/// Takes each read for one request, which holds for a client that waits for its replies.
async fn relay(mut client: TcpStream, state: Arc<Mutex<State>>) -> io::Result<()> {
    let target = state.lock().unwrap().target;
    let mut server = TcpStream::connect(("127.0.0.1", target)).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let mut request = vec![0; 1 << 16];
    let mut reply = vec![0; 1 << 16];
    loop {
        let length = tokio::select! {
            length = client.read(&mut request) => length?,
            length = server.read(&mut reply) => {
                match length? {
                    0 => return Ok(()),
                    length => client.write_all(&reply[..length]).await?,
                }
                continue;
            }
        };
        if length == 0 || state.lock().unwrap().struck == Some(Fault::Outage) {
            return Ok(());
        }
        let request = &request[..length];
        state.lock().unwrap().requests += 1;
        let fault = state.lock().unwrap().strike();
        match fault {
            None => server.write_all(request).await?,
            Some(Fault::LostReply | Fault::Outage) => {
                exchange(&mut server, request).await?;
                return Ok(());
            }
            Some(Fault::Delay) => {
                while state.lock().unwrap().struck == Some(Fault::Delay) {
                    tokio::time::sleep(Duration::from_millis(5)).await;
                }
                let answer = exchange(&mut server, request).await;
                state.lock().unwrap().delayed_requests -= 1;
                client.write_all(&answer?).await?;
            }
        }
    }
}

/// Sends a request, and gives the first part of its reply.
async fn exchange(server: &mut TcpStream, request: &[u8]) -> io::Result<Vec<u8>> {
    server.write_all(request).await?;
    let mut reply = Vec::new();
    server.read_buf(&mut reply).await?;
    Ok(reply)
}
