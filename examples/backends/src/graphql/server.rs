//! A shop whose API also has a field that no model should see.

use std::net::SocketAddr;

use async_graphql::{EmptyMutation, EmptySubscription, Object, Request, Schema, SimpleObject};
use axum::routing::post;
use axum::{Json, Router};

#[derive(SimpleObject)]
struct Product {
    name: &'static str,
    cents: u32,
    supplier_cents: u32,
}

struct Query;

#[Object]
impl Query {
    async fn products(&self, matching: String, first: usize) -> Vec<Product> {
        let all = [
            ("Wi-Fi 6 router", 34990, 21000),
            ("Travel router", 14990, 8000),
            ("Mesh extender", 19990, 12000),
        ];
        let found = all
            .into_iter()
            .filter(|(name, ..)| name.to_lowercase().contains(&matching.to_lowercase()));
        found
            .take(first)
            .map(|(name, cents, supplier_cents)| Product {
                name,
                cents,
                supplier_cents,
            })
            .collect()
    }
}

/// Starts it.
pub async fn start() -> std::io::Result<SocketAddr> {
    let schema = Schema::new(Query, EmptyMutation, EmptySubscription);
    crate::serve(Router::new().route(
        "/graphql",
        post(async move |Json(request): Json<Request>| Json(schema.execute(request).await)),
    ))
    .await
}
