//! A shop whose API also has a field that no model should see.

use std::net::SocketAddr;

use async_graphql::{EmptyMutation, EmptySubscription, Object, Request, Schema, SimpleObject};
use axum::routing::post;
use axum::{Json, Router};

use crate::loopback;

#[derive(SimpleObject)]
struct Product {
    name: &'static str,
    cents: u32,
    supplier_cents: u32,
}

const PRODUCTS: [Product; 3] = [
    Product {
        name: "Wi-Fi 6 router",
        cents: 34990,
        supplier_cents: 21000,
    },
    Product {
        name: "Travel router",
        cents: 14990,
        supplier_cents: 8000,
    },
    Product {
        name: "Mesh extender",
        cents: 19990,
        supplier_cents: 12000,
    },
];

struct Query;

#[Object]
impl Query {
    async fn products(&self, matching: String, first: usize) -> Vec<Product> {
        let wanted = matching.to_lowercase();
        PRODUCTS
            .into_iter()
            .filter(|product| product.name.to_lowercase().contains(&wanted))
            .take(first)
            .collect()
    }
}

/// Starts the shop on loopback.
pub async fn start() -> std::io::Result<SocketAddr> {
    let schema = Schema::new(Query, EmptyMutation, EmptySubscription);
    let answer = async move |Json(request): Json<Request>| Json(schema.execute(request).await);
    let router = Router::new().route("/graphql", post(answer));
    loopback::serve(router).await
}
