//! gRPC: the generated types are the argument and result types, so the `.proto`'s comments
//! describe them.

pub mod server;

mod proto {
    //! The messages, the client and the server that `build.rs` generates.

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
        let client = ShippingClient::connect(format!("http://{address}")).await?;
        Ok(Self(client))
    }
}

/// Gets the price and the delivery time for one parcel.
#[tool(read_only, timeout = "5s")]
pub async fn quote_shipping(
    #[state] shipping: &Shipping,
    /// What is to be sent.
    parcel: Parcel,
) -> Result<Price, ToolError> {
    // A call needs `&mut`, and clones share one connection.
    let mut client = shipping.0.clone();
    match client.quote(parcel).await {
        Ok(response) => Ok(response.into_inner()),
        Err(status) if status.code() == Code::FailedPrecondition => {
            let message = "Express does not reach that CEP. Ask again without it.";
            Err(ToolError::new("no_express", message).retryable())
        }
        Err(status) => Err(ToolError::internal(status)),
    }
}
