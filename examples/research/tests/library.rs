//! The research tools on real files and a real site on loopback.

use std::path::Path;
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
    let library = Library::open(root, sites).unwrap();
    research::catalog().unwrap().bind(library).session()
}

/// The output, or the error's code.
async fn call(session: &Session, name: &str, arguments: Value) -> Value {
    let outcome = session.call(name, &arguments.to_string()).await;
    match outcome.into_result() {
        Ok(output) => output.to_json(),
        Err(error) => json!(error.code()),
    }
}

/// [`call`], for a tool whose output is text.
async fn call_for_text(session: &Session, name: &str, arguments: Value) -> String {
    let output = call(session, name, arguments).await;
    output.as_str().unwrap().to_owned()
}

async fn serve(router: Router) -> Url {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, router).into_future());
    Url::parse(&format!("http://{address}")).unwrap()
}

#[test]
fn the_catalog_is_as_committed_and_lints_clean() {
    let catalog = research::catalog().unwrap();
    assert_snapshot(&catalog, "catalog.json");
    assert_eq!(Lint::new().run(&catalog), []);
    assert!(catalog.role("synthesis").unwrap().tool("search").is_none());
    assert!(catalog.tool(research::FIRST_TOOL).is_some());
}

#[tokio::test]
async fn a_question_goes_from_search_to_a_report() {
    let session = session(Path::new("documents"), &[]);
    let hits = call(&session, "search", json!({"query": "flour"})).await;
    assert_eq!(hits.as_array().unwrap().len(), 1);
    assert_eq!(hits[0]["title"], "Tide mills of Porto Calmo");
    let document = call_for_text(&session, "load_document", json!({"url": hits[0]["url"]})).await;
    assert!(document.contains("sluice"));

    let file = &hits[0]["file"];
    let too_early = call(&session, "summarize_content", json!({"file": file})).await;
    assert_eq!(too_early, "precondition_failed");
    let metadata = call(&session, "extract_metadata", json!({"file": file})).await;
    assert_eq!(metadata["date"], "2024-03-18");
    let arguments = json!({"file": file, "length": 2});
    let summary = call_for_text(&session, "summarize_content", arguments).await;
    assert_eq!(summary.matches('.').count(), 2);
    let entities = call(&session, "enrich_entities", json!({"file": file})).await;
    assert_eq!(entities[3]["name"], "Salt Gate");
    assert_eq!(entities[3]["mentions"], 2);

    let verify = async |quotation: &str| {
        let arguments = json!({"file": file, "quotation": quotation});
        call_for_text(&session, "verify_fact", arguments).await
    };
    let right_year = verify("cheaper flour in 1911").await;
    assert!(right_year.starts_with("Confirmed: The mills closed"));
    let wrong_year = verify("cheaper flour in 1912").await;
    assert!(wrong_year.starts_with("Not confirmed"));

    let arguments = json!({
        "heading": "<Mills>",
        "findings": [{"statement": "They closed in 1911.", "source": file}],
    });
    let report = call(&session, "compose_report", arguments).await;
    assert_eq!(
        report,
        "# \\<Mills\\>\n\n- They closed in 1911. (*Tide mills of Porto Calmo*)"
    );
}

#[tokio::test]
#[cfg(unix)]
async fn a_file_must_be_under_the_root_with_links_resolved() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("library");
    // Its path starts with the root's as text, although it is outside the root.
    let secret = folder.path().join("library-secret.md");
    std::fs::create_dir(&root).unwrap();
    std::fs::write(&secret, "classified").unwrap();
    std::fs::write(root.join("a.md"), "# A").unwrap();
    std::os::unix::fs::symlink(&secret, root.join("link.md")).unwrap();
    let session = session(&root, &[]);
    let inside = root.join("a.md");
    let metadata = call(&session, "extract_metadata", json!({"file": inside})).await;
    assert_eq!(metadata["title"], "A");
    for file in [
        secret.clone(),
        root.join("../library-secret.md"),
        root.join("link.md"),
        root.clone(),
    ] {
        let refusal = call(&session, "extract_metadata", json!({"file": file})).await;
        assert_eq!(refusal, "not_in_library", "{file:?}");
    }
    let relative = call(&session, "extract_metadata", json!({"file": "a.md"})).await;
    assert_eq!(relative, "invalid_arguments");

    let url = Url::from_file_path(secret).unwrap();
    let refusal = call(&session, "load_document", json!({"url": url})).await;
    assert_eq!(refusal, "not_in_library");
    let hits = call(&session, "search", json!({"query": "classified"})).await;
    assert_eq!(hits, json!([]));
}

#[tokio::test]
async fn a_url_is_judged_as_parsed_and_again_after_a_redirect() {
    let visits = Arc::new(AtomicUsize::new(0));
    let counter = visits.clone();
    let count_visit = async move || counter.fetch_add(1, Ordering::SeqCst).to_string();
    let other = serve(Router::new().fallback(count_visit)).await;
    let away = other.to_string();
    let router = Router::new()
        .route("/page", get("the page"))
        .route("/moved", get(async || Redirect::to("/page")))
        .route("/loop", get(async || Redirect::to("/loop")))
        .route("/away", get(async move || Redirect::to(&away)));
    let site = serve(router).await;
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
        let answer = call(&session, "load_document", json!({"url": url})).await;
        assert_eq!(answer, expected, "{url}");
    }
    assert_eq!(visits.load(Ordering::SeqCst), 0);
}
