//! A CRM with a wordy API. The account `busy` is rate-limited, and `slow` never answers.

use std::net::SocketAddr;

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::json;

use crate::loopback;

async fn account(Path(id): Path<String>) -> Response {
    match id.as_str() {
        "42" => wordy_account().into_response(),
        "busy" => (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "7")]).into_response(),
        "slow" => std::future::pending().await,
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Over 300 lines of JSON, of which a model needs three.
fn wordy_account() -> String {
    let history: Vec<_> = (0..75)
        .map(|day| json!({"day": day, "event": "sync"}))
        .collect();
    let account = json!({
        "name": "Padaria Sol",
        "plan": "fibre 500",
        "overdue": false,
        "history": history,
    });
    format!("{account:#}")
}

/// Shaped like an account, so that a tool which an id of `../admin` led here would succeed.
async fn admin() -> &'static str {
    r#"{"name":"ADMIN","plan":"","overdue":false}"#
}

async fn authorise(State(expected): State<String>, request: Request, next: Next) -> Response {
    let sent = request.headers().get("authorization");
    if sent.is_some_and(|sent| *sent == expected) {
        next.run(request).await
    } else {
        StatusCode::UNAUTHORIZED.into_response()
    }
}

/// Starts the CRM on loopback, for clients with this token.
pub async fn start(token: &str) -> std::io::Result<SocketAddr> {
    let router = Router::new()
        .route("/accounts/{id}", get(account))
        .route("/accounts/{id}/notes", post(account))
        .route("/admin", get(admin))
        .layer(from_fn_with_state(format!("Bearer {token}"), authorise));
    loopback::serve(router).await
}
