//! A CRM with a wordy API. The account `busy` is rate-limited, and `slow` never answers.

use std::net::SocketAddr;

use axum::Router;
use axum::extract::{Path, Request};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::json;

async fn account(Path(id): Path<String>) -> Response {
    let history: Vec<_> = (0..75)
        .map(|day| json!({"day": day, "event": "sync"}))
        .collect();
    match id.as_str() {
        "42" => {
            format!("{:#}", json!({"name": "Padaria Sol", "plan": "fibre 500", "overdue": false, "history": history}))
                .into_response()
        }
        "busy" => (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "7")]).into_response(),
        "slow" => std::future::pending().await,
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Starts it, for clients with this token.
pub async fn start(token: &str) -> std::io::Result<SocketAddr> {
    let expected = format!("Bearer {token}");
    let authorise = move |request: Request, next: Next| {
        let is_known = request
            .headers()
            .get("authorization")
            .is_some_and(|sent| *sent == expected);
        async move {
            if is_known {
                next.run(request).await
            } else {
                StatusCode::UNAUTHORIZED.into_response()
            }
        }
    };
    let router = Router::new()
        .route("/accounts/{id}", get(account))
        .route("/accounts/{id}/notes", post(account))
        .route(
            "/admin",
            get(async || r#"{"name":"ADMIN","plan":"","overdue":false}"#),
        );
    crate::serve(router.layer(from_fn(authorise))).await
}
