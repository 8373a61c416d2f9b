//! How a client without a token finds out where to get one.

use std::io::ErrorKind;

use axum::Router;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tool_runtime::mcp::{Caller, HttpOptions, ProtectedResource, Server};

use crate::mcp::harness::folder::Folder;
use crate::mcp::harness::http::{Client, Running, serve_router};
use crate::mcp::harness::messages::text;

// These are only ever text in a reply.
const RESOURCE: &str = "https://tools.example.com/mcp";
const ISSUER: &str = "https://login.example.com";
const PATH: &str = "/.well-known/oauth-protected-resource/mcp";

fn resource() -> ProtectedResource {
    let resource = ProtectedResource::new(RESOURCE, [ISSUER]).unwrap();
    resource.with_scopes(["orders:read", "refunds"]).unwrap()
}

fn protected(folder: &Folder) -> Server {
    Server::new(folder.dispatcher())
        .with_callers(|request| (request.bearer_token()? == "good").then(|| Caller::new("ana")))
}

async fn challenge(request: RequestBuilder) -> String {
    let response = request.send().await.unwrap();
    assert_eq!(response.status(), 401);
    let challenge = &response.headers()["www-authenticate"];
    challenge.to_str().unwrap().to_owned()
}

async fn metadata(client: &Client, path: &str) -> Value {
    let response = client.at(Method::GET, path).send().await.unwrap();
    assert_eq!(response.headers()["content-type"], "application/json");
    serde_json::from_str(&response.text().await.unwrap()).unwrap()
}

async fn assert_leads_to_the_issuer(client: &Client) {
    let expected = format!(
        r#"Bearer resource_metadata="https://tools.example.com{PATH}", scope="orders:read refunds""#
    );
    assert_eq!(challenge(client.at(Method::POST, "/mcp")).await, expected);
    assert_eq!(
        challenge(client.bare(Method::POST, "expired")).await,
        format!(r#"{expected}, error="invalid_token""#)
    );
    assert_eq!(
        metadata(client, PATH).await,
        json!({
            "resource": RESOURCE,
            "authorization_servers": [ISSUER],
            "bearer_methods_supported": ["header"],
            "scopes_supported": ["orders:read", "refunds"]
        })
    );
    let posted = client.at(Method::POST, PATH).send().await.unwrap();
    assert_eq!(posted.status(), 405);
    assert_eq!(text(&client.call("good", "ping", json!({})).await), "pong");
}

#[tokio::test]
async fn a_401_leads_to_metadata_that_needs_no_token() {
    let folder = Folder::new();
    let options = HttpOptions::new().with_protected_resource(resource());
    let server = Running::start_with(protected(&folder), options);
    assert_leads_to_the_issuer(&server.client).await;
}

#[tokio::test]
async fn the_metadata_can_be_mounted_beside_the_service() {
    let folder = Folder::new();
    let options = HttpOptions::new().with_protected_resource(resource());
    let service = protected(&folder).build().unwrap().into_service(options);
    let router = Router::new()
        .route_service("/mcp", service)
        .merge(resource().router());
    assert_leads_to_the_issuer(&serve_router(router).await).await;
}

#[tokio::test]
async fn the_well_known_path_goes_between_the_host_and_the_path() {
    let folder = Folder::new();
    for (url, origin, rest) in [
        ("https://example.com", "https://example.com", ""),
        ("https://example.com/", "https://example.com", ""),
        ("http://[::1]:8080/a/mcp/", "http://[::1]:8080", "/a/mcp/"),
    ] {
        let resource = ProtectedResource::new(url, [ISSUER]).unwrap();
        let options = HttpOptions::new().with_protected_resource(resource);
        let server = Running::start_with(protected(&folder), options);
        let path = format!("/.well-known/oauth-protected-resource{rest}");
        assert_eq!(
            challenge(server.client.at(Method::POST, "/mcp")).await,
            format!(r#"Bearer resource_metadata="{origin}{path}""#)
        );
        assert_eq!(metadata(&server.client, &path).await["resource"], url);
    }
}

#[tokio::test]
async fn a_server_without_oauth_has_a_bare_challenge_and_no_metadata() {
    let folder = Folder::new();
    let server = Running::start(protected(&folder));
    let client = &server.client;
    assert_eq!(challenge(client.bare(Method::POST, "bad")).await, "Bearer");
    let response = client.at(Method::GET, PATH).send().await.unwrap();
    assert_eq!(response.status(), 404);
}

#[test]
fn text_that_would_change_the_header_is_refused() {
    for text in ["a\",error=\"b", "a\\", "a\r\nset-cookie:b", "a b", "ação"] {
        let url = format!("{RESOURCE}/{text}");
        assert!(ProtectedResource::new(url, [ISSUER]).is_err(), "{text}");
        assert!(resource().with_scopes([text]).is_err(), "{text}");
    }
}

#[test]
fn a_url_that_oauth_does_not_allow_is_refused() {
    for url in [
        "",
        "/mcp",
        "example.com",
        "http://example.com/mcp",
        "https://ana@example.com/mcp",
        "https://example.com/mcp?a=1",
        "https://example.com/mcp#a",
        "https://example.com/{tenant}",
    ] {
        assert!(ProtectedResource::new(url, [ISSUER]).is_err(), "{url}");
        assert!(ProtectedResource::new(RESOURCE, [url]).is_err(), "{url}");
    }
    assert!(ProtectedResource::new("https://example.com/:tenant", [ISSUER]).is_err());
    assert!(ProtectedResource::new(RESOURCE, Vec::<String>::new()).is_err());
}

#[tokio::test]
async fn a_protected_resource_that_checks_no_token_does_not_start() {
    let folder = Folder::new();
    let handler = Server::new(folder.dispatcher()).build().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let options = HttpOptions::new().with_protected_resource(resource());
    let served = handler.serve_http(listener, options, async {}).await;
    assert_eq!(served.unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[cfg(unix)]
#[tokio::test]
async fn the_command_line_refuses_oauth_that_it_cannot_serve() {
    use crate::mcp::harness::process::Process;

    for (flags, words) in [
        ("", "--oauth-issuer"),
        (" --oauth-issuer login", "must start with `https://`"),
        (
            " --oauth-issuer https://a.example --oauth-scope ação",
            "is not an OAuth scope",
        ),
        (" --oauth-issuer https://a.example", "needs `with_callers`"),
    ] {
        let folder = Folder::new();
        let arguments = format!("serve --http 0 --oauth-resource {RESOURCE}{flags}");
        let mut process = Process::start(&folder, &arguments);
        assert_eq!(process.exit_code().await, Some(2));
        process.assert_told(words);
    }
}
