//! gRPC: the generated types are the argument and result types, so the `.proto`'s comments describe them.

pub mod server;

mod proto {
    tonic::include_proto!("shipping");
}

use std::net::SocketAddr;

use tonic::Code;
use tonic::transport::Channel;
use tool_runtime::{ToolError, tool};

use self::proto::shipping_client::ShippingClient;
use self::proto::{Parcel, Price};

/// A client of the carrier's service.
pub struct Shipping(ShippingClient<Channel>);

impl Shipping {
    pub async fn connect(address: SocketAddr) -> Result<Self, tonic::transport::Error> {
        ShippingClient::connect(format!("http://{address}"))
            .await
            .map(Self)
    }
}

/// Gets the price and the delivery time for one parcel.
#[tool(read_only, timeout = "5s")]
pub async fn quote_shipping(
    #[state] shipping: &Shipping,
    /// What is to be sent.
    parcel: Parcel,
) -> Result<Price, ToolError> {
    shipping
        .0
        .clone()
        .quote(parcel)
        .await
        .map(tonic::Response::into_inner)
        .map_err(|status| match status.code() {
            Code::FailedPrecondition => ToolError::new(
                "no_express",
                "Express does not reach that CEP. Ask again without it.",
            )
            .retryable(),
            _ => ToolError::internal(status),
        })
}
