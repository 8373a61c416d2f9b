//! REST: one tool for each endpoint. The token stays in the state, and statuses become next steps.

pub mod server;

use std::error::Error;
use std::net::SocketAddr;

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, Response, StatusCode, Url};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tool_runtime::{ToolError, tool};

/// A client of the CRM's API.
pub struct Crm {
    client: Client,
    base: Url,
}

#[derive(Debug, thiserror::Error, ToolError)]
pub enum CrmError {
    #[error("There is no account with that id. Ask the customer to confirm it.")]
    #[tool(retryable)]
    AccountNotFound,
    #[error("The CRM is busy. Wait {0} seconds, then call again.")]
    #[tool(retryable)]
    RateLimited(u32),
    #[error(transparent)]
    #[tool(internal)]
    Other(#[from] reqwest::Error),
}

impl Crm {
    pub fn new(address: SocketAddr, token: &str) -> Result<Self, Box<dyn Error>> {
        let mut header = HeaderValue::try_from(format!("Bearer {token}"))?;
        header.set_sensitive(true);
        let client = Client::builder()
            .default_headers(HeaderMap::from_iter([(AUTHORIZATION, header)]))
            .build()?;
        Ok(Self {
            client,
            base: format!("http://{address}").parse()?,
        })
    }

    /// The id is one segment, whatever it holds. URLs have no way to write `.` or `..` as one.
    fn account(&self, id: &str, rest: &[&str]) -> Result<Url, CrmError> {
        if id
            .trim_matches(|c: char| c == '.' || c.is_control())
            .is_empty()
        {
            return Err(CrmError::AccountNotFound);
        }
        let mut url = self.base.clone();
        url.path_segments_mut()
            .expect("an HTTP URL has a path")
            .extend(["accounts", id])
            .extend(rest);
        Ok(url)
    }
}

async fn send(request: RequestBuilder) -> Result<Response, CrmError> {
    let response = request.send().await?;
    match response.status() {
        StatusCode::NOT_FOUND => Err(CrmError::AccountNotFound),
        StatusCode::TOO_MANY_REQUESTS => {
            let wait = response
                .headers()
                .get(RETRY_AFTER)
                .and_then(|wait| wait.to_str().ok()?.parse().ok());
            Err(CrmError::RateLimited(wait.unwrap_or(60)))
        }
        _ => Ok(response.error_for_status()?),
    }
}

/// The three fields, of hundreds, that the model needs. serde skips the rest.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Account {
    name: String,
    plan: String,
    overdue: bool,
}

/// Gets a customer account's name, its plan and whether it is overdue.
#[tool(read_only, timeout = "2s")]
pub async fn get_account(
    #[state] crm: &Crm,
    /// The account.
    #[arg(length(max = 64))]
    id: &str,
) -> Result<Account, CrmError> {
    Ok(send(crm.client.get(crm.account(id, &[])?))
        .await?
        .json()
        .await?)
}

/// Adds a note to a customer account's history, for the next colleague to read.
#[tool(timeout = "2s")]
pub async fn add_note(
    #[state] crm: &Crm,
    /// The account.
    #[arg(length(max = 64))]
    id: &str,
    /// What happened.
    #[arg(length(min = 5, max = 1000))]
    text: &str,
) -> Result<(), CrmError> {
    send(
        crm.client
            .post(crm.account(id, &["notes"])?)
            .json(&serde_json::json!({"text": text})),
    )
    .await
    .map(drop)
}
