//! The research tools on real files and a real site on loopback.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::Router;
use axum::response::Redirect;
use axum::routing::get;
use research::Library;
use serde_json::{Value, json};
use tool_runtime::Session;
use tool_runtime::tooling::{Lint, assert_snapshot};
use url::Url;

fn session(root: &Path, sites: &[Url]) -> Session {
    research::catalog()
        .unwrap()
        .bind(Library::open(root, sites).unwrap())
        .session()
}

/// The output, or the error's code.
async fn call(session: &Session, name: &str, arguments: Value) -> Value {
    session
        .call(name, &arguments.to_string())
        .await
        .into_result()
        .map_or_else(|error| error.code().into(), |output| output.to_json())
}

async fn serve(router: Router) -> Url {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap())
        .parse()
        .unwrap();
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

#[test]
fn the_catalog_is_as_committed_and_lints_clean() {
    let catalog = research::catalog().unwrap();
    assert_snapshot(&catalog, "catalog.json");
    assert_eq!(Lint::new().run(&catalog), []);
    assert!(
        catalog.role("synthesis").unwrap().tool("search").is_none()
            && catalog.tool(research::FIRST_TOOL).is_some()
    );
}

#[tokio::test]
async fn a_question_goes_from_search_to_a_report() {
    let session = session(Path::new("documents"), &[]);
    let hits = call(&session, "search", json!({"query": "flour"})).await;
    let file = &hits[0]["file"];
    assert_eq!(
        (hits.as_array().unwrap().len(), &hits[0]["title"]),
        (1, &json!("Tide mills of Porto Calmo"))
    );
    assert!(
        call(&session, "load_document", json!({"url": hits[0]["url"]}))
            .await
            .as_str()
            .unwrap()
            .contains("sluice")
    );

    assert_eq!(
        call(&session, "summarize_content", json!({"file": file})).await,
        "precondition_failed"
    );
    assert_eq!(
        call(&session, "extract_metadata", json!({"file": file})).await["date"],
        "2024-03-18"
    );
    assert_eq!(
        call(
            &session,
            "summarize_content",
            json!({"file": file, "length": 2})
        )
        .await
        .as_str()
        .unwrap()
        .matches('.')
        .count(),
        2
    );
    let entities = call(&session, "enrich_entities", json!({"file": file})).await;
    assert_eq!(
        (&entities[3]["name"], &entities[3]["mentions"]),
        (&json!("Salt Gate"), &json!(2))
    );

    let verify = async |quotation: &str| {
        call(
            &session,
            "verify_fact",
            json!({"file": file, "quotation": quotation}),
        )
        .await
        .as_str()
        .unwrap()
        .to_owned()
    };
    assert!(
        verify("cheaper flour in 1911")
            .await
            .starts_with("Confirmed: The mills closed")
    );
    assert!(
        verify("cheaper flour in 1912")
            .await
            .starts_with("Not confirmed")
    );
    let report = call(
        &session,
        "compose_report",
        json!({"heading": "<Mills>", "findings": [{"statement": "They closed in 1911.", "source": file}]}),
    )
    .await;
    assert_eq!(
        report,
        "# \\<Mills\\>\n\n- They closed in 1911. (*Tide mills of Porto Calmo*)"
    );
}

#[tokio::test]
#[cfg(unix)]
async fn a_file_must_be_under_the_root_with_links_resolved() {
    let folder = tempfile::tempdir().unwrap();
    let (root, secret) = (
        folder.path().join("library"),
        folder.path().join("library-secret.md"),
    );
    std::fs::create_dir(&root).unwrap();
    std::fs::write(&secret, "classified").unwrap();
    std::fs::write(root.join("a.md"), "# A").unwrap();
    std::os::unix::fs::symlink(&secret, root.join("link.md")).unwrap();
    let session = session(&root, &[]);
    assert_eq!(
        call(
            &session,
            "extract_metadata",
            json!({"file": root.join("a.md")})
        )
        .await["title"],
        "A"
    );
    for file in [
        secret.clone(),
        root.join("../library-secret.md"),
        root.join("link.md"),
        PathBuf::from("a.md"),
        root.clone(),
    ] {
        assert_eq!(
            call(&session, "extract_metadata", json!({"file": file})).await,
            "not_in_library",
            "{file:?}"
        );
    }
    assert_eq!(
        call(
            &session,
            "load_document",
            json!({"url": Url::from_file_path(secret).unwrap()})
        )
        .await,
        "not_in_library"
    );
    assert_eq!(
        call(&session, "search", json!({"query": "classified"})).await,
        json!([])
    );
}

#[tokio::test]
async fn a_url_is_judged_as_parsed_and_again_after_a_redirect() {
    let visits = Arc::new(AtomicUsize::new(0));
    let counter = visits.clone();
    let other = serve(
        Router::new().fallback(async move || counter.fetch_add(1, Ordering::SeqCst).to_string()),
    )
    .await;
    let away = other.to_string();
    let site = Router::new()
        .route("/page", get("the page"))
        .route("/moved", get(async || Redirect::to("/page")))
        .route("/loop", get(async || Redirect::to("/loop")))
        .route("/away", get(async move || Redirect::to(&away)));
    let site = serve(site).await;
    let session = session(Path::new("documents"), std::slice::from_ref(&site));
    for (url, expected) in [
        (format!("{site}moved"), "the page"),
        (format!("{site}away"), "url_not_allowed"),
        (format!("{site}loop"), "page_unavailable"),
        (
            format!("http://{}@{}/", site.authority(), other.authority()),
            "url_not_allowed",
        ),
        (format!("{other}?{site}"), "url_not_allowed"),
    ] {
        assert_eq!(
            call(&session, "load_document", json!({"url": url})).await,
            expected,
            "{url}"
        );
    }
    assert_eq!(visits.load(Ordering::SeqCst), 0);
}
