//! A carrier whose express service covers only Greater São Paulo.

use std::net::SocketAddr;

use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};

use super::proto::shipping_server::{Shipping, ShippingServer};
use super::proto::{Parcel, Price};

struct Carrier;

#[tonic::async_trait]
impl Shipping for Carrier {
    async fn quote(&self, request: Request<Parcel>) -> Result<Response<Price>, Status> {
        let parcel = request.into_inner();
        let cents = 1500 + parcel.grams / 2;
        if !parcel.express() {
            return Ok(Response::new(Price { cents, days: 5 }));
        }
        let is_in_greater_sao_paulo = parcel.cep.starts_with('0');
        if !is_in_greater_sao_paulo {
            return Err(Status::failed_precondition("no express route"));
        }
        Ok(Response::new(Price {
            cents: cents.saturating_mul(2),
            days: 1,
        }))
    }
}

/// Starts the carrier on loopback.
pub async fn start() -> std::io::Result<SocketAddr> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    let service = ShippingServer::new(Carrier);
    let incoming = TcpIncoming::from(listener);
    tokio::spawn(Server::builder().serve_with_incoming(service, incoming));
    Ok(address)
}
