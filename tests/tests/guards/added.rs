//! Guards that are added to a finished catalog.

use tool_runtime::guard::{Approval, Guard, Limit, Rule};
use tool_runtime::tooling::{diff, load, snapshot};
use tool_runtime::{
    Catalog, CatalogError, CatalogErrorKind, Language, ToolError, catalog, rule, tool,
};

/// Reads.
#[tool(read_only)]
fn read(#[doc = "The file."] file: &str) -> &str {
    file
}

/// It is short.
#[rule]
fn short(file: &str) -> Result<(), ToolError> {
    match file.len() {
        ..4 => Ok(()),
        _ => Err(ToolError::new("too_long", "No.")),
    }
}

/// Sends.
#[tool(timeout = "5s", max_calls = 5, max_output = 50, approval(unless = short(file)))]
async fn send(#[doc = "The file."] file: &str) -> &str {
    file
}

fn both() -> Catalog {
    catalog![readers: [read], senders: [send]].unwrap()
}

fn guards_of_send(catalog: &Catalog) -> Vec<String> {
    let guards = catalog.tool("send").unwrap().guards();
    guards.map(Guard::to_string).collect()
}

fn never() -> Rule {
    Rule::new("never", "It never holds.", ["file"], |_, _| async {
        Err(ToolError::new("never", "No."))
    })
}

#[track_caller]
fn assert_refused(added: Result<Catalog, CatalogError>, kind: CatalogErrorKind, reason: &str) {
    let error = added.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(reason), "{error}");
}

const A: &str = r#"{"file": "a"}"#;

#[test]
fn a_guard_holds_in_each_role_and_the_other_tool_is_watched_in_each_of_its_own() {
    let catalog = both().with_guard("send", "not_after(read(file))").unwrap();
    let dispatcher = catalog.bind(());
    let [reader, sender] =
        ["readers", "senders"].map(|role| dispatcher.role(role).unwrap().conversation("one"));
    assert_eq!(sender.call_blocking("send", A).code(), "ok");
    assert_eq!(reader.call_blocking("read", A).code(), "ok");
    assert_eq!(
        sender.call_blocking("send", A).code(),
        "precondition_failed"
    );
    assert_eq!(
        sender.call_blocking("send", r#"{"file": "b"}"#).code(),
        "ok"
    );
}

#[test]
fn the_sentence_is_in_the_catalogs_language_and_follows_a_prefix() {
    let catalog = both().with_language(Language::Portuguese);
    let catalog = catalog.with_guard("send", "not_after(read)").unwrap();
    let catalog = catalog.with_prefix("my_").unwrap();
    let description = catalog.tool("my_send").unwrap().description();
    assert!(
        description.contains("Regras:") && description.contains("my_read"),
        "{description}"
    );

    let session = catalog.bind(()).session();
    assert_eq!(session.call_blocking("my_read", A).code(), "ok");
    assert_eq!(
        session.call_blocking("my_send", A).code(),
        "precondition_failed"
    );
}

#[test]
fn a_closure_can_be_the_rule_of_a_written_tool() {
    let session = both()
        .with_guard("read", never())
        .unwrap()
        .bind(())
        .session();
    assert_eq!(session.call_blocking("read", A).code(), "never");
}

#[test]
fn an_added_guard_never_loosens_one_that_is_there() {
    let with = |declarations: [&str; 4]| {
        let mut catalog = both();
        for declaration in declarations {
            catalog = catalog.with_guard("send", declaration).unwrap();
        }
        catalog
    };
    let looser = with([
        r#"timeout = "1h""#,
        "max_calls = 6",
        "max_output = 51",
        "max_calls = 5",
    ]);
    assert_eq!(guards_of_send(&looser), guards_of_send(&both()));

    let stricter = with([
        r#"timeout = "1s""#,
        "max_calls = 4",
        "max_output = 49",
        "approval",
    ]);
    let expected = [
        "max_calls = 4",
        "approval",
        r#"timeout = "1000ms""#,
        "max_output = 49",
    ];
    assert_eq!(guards_of_send(&stricter), expected);

    let always = Rule::new("always", "It always holds.", ["file"], |_, _| async {
        Ok(())
    });
    let waived = stricter.with_guard("send", Approval::waived_by(always.clone()));
    let session = waived.unwrap().bind(()).session();
    assert_eq!(session.call_blocking("send", A).code(), "approval_required");

    let second_waiver = both().with_guard("send", Approval::waived_by(always));
    assert_refused(
        second_waiver,
        CatalogErrorKind::InvalidGuard,
        "already waived by `short`",
    );
}

#[test]
fn a_guard_that_cannot_be_enforced_is_refused() {
    use CatalogErrorKind::{InvalidGuard, NotFound};

    assert_refused(both().with_guard("sendd", "approval"), NotFound, "send");
    for (tool, declaration, reason) in [
        (
            "send",
            "not_after(fetch)",
            "`fetch`, which is not in the catalog",
        ),
        (
            "send",
            "not_after(read(path = file))",
            "no parameter `path`",
        ),
        ("send", "limit(sum(file) = 5)", "needs an integer"),
        ("send", "requires(send)", "cannot require itself"),
        ("send", "requires(read)", "not in the role `senders`"),
        ("send", "limit(call = 1)", "did you mean `calls`?"),
        ("read", r#"timeout = "1s""#, "cannot stop a sync body"),
    ] {
        assert_refused(both().with_guard(tool, declaration), InvalidGuard, reason);
    }

    let of_no_parameter = Rule::new("odd", "It is odd.", ["number"], |_, _| async { Ok(()) });
    assert_refused(
        both().with_guard("read", of_no_parameter),
        InvalidGuard,
        "no `number`",
    );

    let written = both();
    let mut guards = written.tool("send").unwrap().guards();
    let approval = guards
        .find(|guard| matches!(guard, Guard::Approval(_)))
        .unwrap();
    assert_refused(
        both().with_guard("read", approval.clone()),
        InvalidGuard,
        "belongs to the tool",
    );

    let circle = catalog![read, send]
        .unwrap()
        .with_guard("send", "requires(read)")
        .unwrap();
    assert_refused(
        circle.with_guard("read", "requires(send)"),
        InvalidGuard,
        "cycle",
    );
}

#[test]
fn a_merge_cannot_lose_a_guard_to_the_unguarded_copy_of_its_tool() {
    let guarded = both().with_guard("read", Limit::calls(1)).unwrap();
    assert_refused(
        both().merge(guarded.clone()),
        CatalogErrorKind::DuplicateName,
        "`read`",
    );

    let readers = guarded.role("readers").unwrap();
    let session = guarded.merge(readers).unwrap().bind(()).session();
    assert_eq!(session.call_blocking("read", A).code(), "ok");
    assert_eq!(session.call_blocking("read", A).code(), "limit_reached");
}

#[test]
fn a_tool_from_a_file_lists_an_added_guard_beside_its_own() {
    let file = load(&snapshot(&both())).unwrap().catalog;
    let guarded = file
        .clone()
        .with_guard("send", "not_after(read(file))")
        .unwrap();
    assert_eq!(
        guards_of_send(&guarded).len(),
        guards_of_send(&file).len() + 1
    );
    let changes = diff(&file, &guarded);
    let is_the_guard = |text: String| text.contains("`not_after(read(file))` is new");
    assert!(
        changes.iter().map(ToString::to_string).any(is_the_guard),
        "{changes:?}"
    );
}

#[test]
fn an_added_guard_holds_beside_the_dispatchers_default() {
    let calls_that_run = |declaration: &str, default: u32| {
        let catalog = both().with_guard("read", declaration).unwrap();
        let session = catalog.bind(()).with_max_calls(default).session();
        (0..9)
            .filter(|_| session.call_blocking("read", A).is_ok())
            .count()
    };
    assert_eq!(calls_that_run("max_calls = 100", 3), 3);
    assert_eq!(calls_that_run("max_calls = 2", 3), 2);

    let catalog = both().with_guard("read", "max_output = 100").unwrap();
    let session = catalog.bind(()).with_max_output(3).session();
    let cut = session
        .call_blocking("read", r#"{"file": "abcdef"}"#)
        .to_text();
    assert!(cut.starts_with("abc") && !cut.contains("abcd"), "{cut}");
}

#[test]
fn a_limit_that_is_copied_from_a_tool_and_changed_counts_as_its_new_self() {
    /// Pages.
    #[tool(limit(calls = 1))]
    fn page(#[doc = "The file."] file: &str) -> &str {
        file
    }

    let used = catalog![page].unwrap();
    let arguments = r#"{"file": "a"}"#;
    let session = used.bind(()).session();
    assert!(session.call_blocking("page", arguments).is_ok());
    let Some(Guard::Limit(limit)) = used.tool("page").unwrap().guards().next() else {
        panic!("it has a limit");
    };

    /// Pages.
    #[tool(name = "page")]
    fn unguarded(#[doc = "The file."] file: &str) -> &str {
        file
    }

    let shared = limit.clone().named("shared");
    let catalog = catalog![unguarded, read].unwrap();
    let catalog = catalog.with_guard("page", shared.clone()).unwrap();
    let catalog = catalog.with_guard("read", shared).unwrap();
    let session = catalog.bind(()).session();
    assert!(session.call_blocking("page", arguments).is_ok());
    let second = session.call_blocking("read", arguments);
    assert_eq!(second.code(), "limit_reached");
}

#[test]
fn a_default_limit_counts_each_tool_apart() {
    /// Lists.
    #[tool(read_only)]
    fn list(#[doc = "The file."] file: &str) -> &str {
        file
    }

    let dispatcher = catalog![read, list].unwrap().bind(()).with_max_calls(1);
    let session = dispatcher.session();
    let code = |tool| {
        session
            .call_blocking(tool, r#"{"file": "a"}"#)
            .code()
            .to_owned()
    };
    let codes = ["list", "read", "list", "read"].map(code);
    assert_eq!(codes, ["ok", "ok", "limit_reached", "limit_reached"]);
}
