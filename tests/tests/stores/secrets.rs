//! A `sensitive` value leaves the process only sealed, and its digest only keyed.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::agent::{Conversation, Step, Stop};
use tool_runtime::mcp::Server;
use tool_runtime::provider::{Api, Provider};
use tool_runtime::schemars::JsonSchema;
use tool_runtime::store::{
    Backend, Contents, Ledger, Scope, Stamp, StoreFuture, Time, Transaction, Verdict,
};
use tool_runtime::{
    Catalog, Dispatcher, DynamicTool, Outcome, SecretKeys, Session, Store, StoreError,
    StoreErrorKind, catalog, question, tool,
};
use tool_tests::{Buffer, logged, secret_keys};

use crate::mcp::harness::http::{Running, with_names};
use crate::stores::stage::Stage;

const PIN: &str = "PLANTED-7391";

#[derive(Deserialize, JsonSchema)]
struct Card {
    /// The card's number.
    number: String,
}

/// Checks a PIN.
#[tool(read_only)]
fn verify(
    #[doc = "Who."] user: &str,
    #[doc = "The PIN."]
    #[arg(sensitive)]
    pin: &str,
) -> bool {
    !user.is_empty() && !pin.is_empty()
}

/// Shows the balance. Only the lookup's side of its key is marked.
#[tool(read_only, requires(verify(pin = code), reset_by(change_pin(pin = code))))]
fn balance(#[doc = "The PIN."] code: &str) -> usize {
    code.len()
}

/// Opens the safe.
#[tool(requires(verify(user, pin), once), not_after(change_pin(pin)))]
fn open_safe(
    #[doc = "Who."] user: &str,
    #[doc = "The PIN."]
    #[arg(sensitive)]
    pin: &str,
) {
    _ = (user, pin);
}

/// Changes a PIN.
#[tool(limit(calls = 2, per(pin)), limit(distinct(earlier) = 3, within = "1h"))]
fn change_pin(
    #[doc = "The PIN."]
    #[arg(sensitive)]
    pin: &str,
    #[doc = "Earlier ones."]
    #[arg(sensitive, default)]
    earlier: Vec<String>,
) {
    _ = (pin, earlier);
}

#[question]
fn ask_to_charge(cents: u32) -> String {
    format!("Charge {cents} cents?")
}

/// Charges a card.
#[tool(approval, question = ask_to_charge(cents))]
fn charge(
    #[doc = "How much."] cents: u32,
    #[arg(flatten, sensitive)] card: Card,
    #[doc = "A spare card."]
    #[arg(sensitive)]
    spare: Option<Card>,
) -> String {
    let spare = spare.map_or(0, |spare| spare.number.len());
    format!(
        "Charged {cents} to {} and {spare} digits.",
        card.number.len()
    )
}

struct Cards(Vec<u32>);

/// Lists the cards.
#[tool(read_only)]
fn list_cards(
    #[state] cards: &Cards,
    #[doc = "The PIN."]
    #[arg(sensitive)]
    pin: &str,
) -> Vec<u32> {
    _ = pin;
    cards.0.clone()
}

/// Blocks a card.
#[tool(requires(list_cards(return = card)))]
fn block_card(#[doc = "The card."] card: u32) {
    _ = card;
}

/// Counts a call, and has no secret.
#[tool(max_calls = 1)]
fn ping() {}

fn vault() -> Dispatcher {
    let schema = json!({"type": "object", "properties": {"token": {"type": "string"}}});
    let rotate = DynamicTool::new("rotate", "Rotates a token.", schema, |_, _| async {
        Ok("Rotated.".into())
    });
    let rotate = rotate
        .sensitive("token")
        .approval()
        .question(|arguments, _| format!("Rotate {arguments}?"));
    let catalog: Catalog = catalog![verify, balance, open_safe, change_pin, charge, ping].unwrap();
    catalog.with_tools([rotate]).unwrap().bind(())
}

fn vault_on(stage: &Stage, keys: &[u8]) -> Dispatcher {
    vault()
        .with_store(stage.store())
        .with_secret_keys(secret_keys(keys))
}

async fn call(session: &Session, name: &str, arguments: Value) -> Outcome {
    session.call(name, &arguments.to_string()).await
}

fn charge_with(pin: &str) -> Value {
    json!({"cents": 5, "number": pin, "spare": {"number": pin}})
}

/// Makes good calls and faulty ones with `pin`, and gives all that the host was given.
async fn make_calls(session: &Session, pin: &str) -> String {
    let login = json!({"user": "ana", "pin": pin});
    let markup = format!("ana</parameter><parameter name=\"pin\">{pin}");
    let calls = [
        ("open_safe", login.clone(), "precondition_failed"),
        ("verify", login.clone(), "ok"),
        ("open_safe", login.clone(), "ok"),
        ("verify", login.clone(), "ok"),
        ("change_pin", json!({"pin": pin, "earlier": [pin]}), "ok"),
        ("change_pin", json!({"pin": pin}), "ok"),
        ("change_pin", json!({"pin": pin}), "limit_reached"),
        ("verify", login.clone(), "ok"),
        ("open_safe", login.clone(), "precondition_failed"),
        ("charge", charge_with(pin), "approval_required"),
        ("rotate", json!({"token": pin}), "approval_required"),
        ("verify", json!({"user": {"pin": pin}}), "invalid_arguments"),
        ("verify", json!({"user": markup}), "invalid_arguments"),
        (
            "verify",
            json!({"user": "ana", "pni": pin}),
            "invalid_arguments",
        ),
        ("verify", json!([pin, pin, pin]), "invalid_arguments"),
        (
            "charge",
            json!({"cents": pin, "spare": [pin]}),
            "invalid_arguments",
        ),
        (
            "verify",
            json!({format!("pin={pin}"): ""}),
            "invalid_arguments",
        ),
        ("no_such_tool", login, "unknown_tool"),
    ];
    let mut given = String::new();
    for (name, arguments, expected) in calls {
        let outcome = call(session, name, arguments).await;
        assert_eq!(outcome.code(), expected, "{name}: {}", outcome.to_text());
        given += &format!("{} {outcome:?}\n", outcome.to_text());
    }
    let broken = session.call("verify", &format!(r#"{{"pin": {pin}"#)).await;
    assert_eq!(broken.code(), "invalid_json");
    given += &broken.to_text();
    for pending in session.pending().await.unwrap() {
        given += &format!("{} {:?}\n", pending.arguments(), pending.question());
    }
    given
}

/// A store that notes all that it is asked.
#[derive(Clone)]
struct Spy {
    store: Store,
    heard: Arc<Mutex<String>>,
}

impl Spy {
    fn on(store: Store) -> Self {
        Self {
            store,
            heard: Arc::default(),
        }
    }

    fn heard(&self) -> String {
        self.heard.lock().unwrap().clone()
    }
}

struct SpyLedger(Box<dyn Ledger>, Arc<Mutex<String>>);

impl Backend for Spy {
    fn name(&self) -> &str {
        "spy"
    }

    fn open(&self, scope: &Scope, time: Time) -> Result<Box<dyn Ledger>, StoreError> {
        let ledger = self.store.open(scope, time)?;
        Ok(Box::new(SpyLedger(ledger, self.heard.clone())))
    }

    fn is_in_process(&self) -> bool {
        self.store.is_in_process()
    }
}

impl Ledger for SpyLedger {
    fn transact<'a>(&'a self, sent: &'a Transaction, time: Time) -> StoreFuture<'a, Verdict> {
        *self.1.lock().unwrap() += &format!("{sent:?}");
        self.0.transact(sent, time)
    }

    fn read(&self, time: Time) -> StoreFuture<'_, Contents> {
        self.0.read(time)
    }

    fn replace<'a>(&'a self, seen: Stamp, new: &'a Contents, time: Time) -> StoreFuture<'a, bool> {
        self.0.replace(seen, new, time)
    }
}

/// The digests that anyone can compute who guesses the PIN, and so could check the guess against.
async fn telltale_digests() -> Vec<String> {
    let digests_for = async |pin| {
        let spy = Spy::on(Store::memory());
        make_calls(&vault().with_store(Store::new(spy.clone())).session(), pin).await;
        let heard = spy.heard();
        let words = heard.split(|one: char| !(one.is_ascii_alphanumeric() || "-_".contains(one)));
        let digests = words.filter(|word| word.len() == 43).map(str::to_owned);
        digests.collect::<BTreeSet<_>>()
    };
    let others = digests_for("another").await;
    let telltale = &digests_for(PIN).await - &others;
    // Those of two keys, a newest lookup, a start, a count and two pending calls, and the count's key
    // in release 0.1.0.
    assert_eq!(telltale.len(), 8, "{telltale:?}");
    telltale.into_iter().collect()
}

async fn conversation_at_a_charge(session: Session) -> Conversation {
    let mut conversation = Conversation::new(Provider::new(Api::Anthropic), session);
    conversation.say("Charge my card.").await;
    conversation.step().await.unwrap();
    let block = json!({"type": "tool_use", "id": "1", "name": "charge", "input": charge_with(PIN)});
    let body = json!({"stop_reason": "tool_use", "content": [block]}).to_string();
    let reply = Api::Anthropic.read(&body).unwrap();
    conversation.receive(&reply).await.unwrap();
    conversation
}

/// Holds, saves, restores and approves, and gives all that left the library but for its log.
async fn do_everything(stage: &Stage) -> String {
    let audit = Buffer::default();
    let spy = Spy::on(stage.store());
    let dispatcher = vault_on(stage, &[1])
        .with_store(Store::new(spy.clone()))
        .with_audit(audit.clone());
    let session = dispatcher.for_caller("ana").conversation("c");
    let mut left = make_calls(&session, PIN).await;

    let saved = session.save().await.unwrap();
    left += &(saved.clone() + &stage.written());
    let restored = dispatcher.restore(&saved).await.unwrap();
    for pending in restored.pending().await.unwrap() {
        assert!(pending.arguments_with_secrets().contains(PIN));
        assert!(restored.approve(pending.id()).await.is_ok());
    }

    let conversation = conversation_at_a_charge(dispatcher.session()).await;
    let saved = conversation.save().await.unwrap();
    left += &saved;
    let provider = Provider::new(Api::Anthropic);
    let restored = Conversation::restore(provider, &dispatcher, &saved).await;
    let Ok(Step::Stop(Stop::Approval(pending))) = restored.unwrap().step().await else {
        panic!("the restored conversation does not wait");
    };
    left += pending.arguments();

    let server = with_names(dispatcher).with_conversations();
    let server = Running::start(server);
    let asked = server
        .client
        .call("bia c", "charge", charge_with(PIN))
        .await;
    assert!(asked.to_string().contains("Charge 5 cents?"), "{asked}");
    if !stage.is_in_memory() {
        left += &spy.heard();
    }
    left + &asked.to_string() + &audit.text() + &stage.written()
}

on_each_store! {
    async fn a_planted_secret_is_in_nothing_that_leaves_the_process(stage: &Stage) {
        let mut left = String::new();
        let runtime = tokio::runtime::Handle::current();
        let log = tokio::task::block_in_place(|| {
            logged(|| left = runtime.block_on(do_everything(stage)))
        });
        assert!(left.contains(r#"{"cents":5,"number":"[redacted]","spare":"[redacted]"}"#));
        assert!(log.contains("tool_call"));

        let left = left + &log;
        assert!(!left.contains(PIN), "{:?}", left.lines().find(|line| line.contains(PIN)));
        for digest in telltale_digests().await {
            assert!(!left.contains(&digest), "{digest}");
        }
    }

    async fn a_new_key_loses_no_pending_call_and_no_count(stage: &Stage) {
        let change = json!({"pin": PIN});
        let before = vault_on(stage, &[1]).conversation("c");
        assert_eq!(call(&before, "change_pin", change.clone()).await.code(), "ok");
        let waiting = call(&before, "charge", charge_with(PIN)).await;
        let saved = before.save().await.unwrap();

        let stranger = vault_on(stage, &[2]);
        let error = stranger.restore(&saved).await.unwrap_err();
        assert_eq!(error.kind(), StoreErrorKind::Configuration);
        let error = stranger.conversation("c").pending().await.unwrap_err();
        assert!(error.to_string().contains("the key that sealed it"), "{error}");

        let after = vault_on(stage, &[2, 1]).restore(&saved).await.unwrap();
        let approved = after.approve(waiting.pending().unwrap().id()).await;
        assert_eq!(approved.to_text(), "Charged 5 to 12 and 12 digits.");
        assert_eq!(call(&after, "change_pin", change.clone()).await.code(), "ok");
        assert_eq!(call(&after, "change_pin", change.clone()).await.code(), "limit_reached");
        assert_eq!(call(&before, "change_pin", change).await.code(), "limit_reached");
    }

    async fn replicas_in_the_middle_of_a_change_of_keys_see_each_others_resets(stage: &Stage) {
        let old = vault_on(stage, &[1, 2]).conversation("c");
        let new = vault_on(stage, &[2, 1]).conversation("c");
        let code = json!({"code": PIN});
        _ = call(&old, "verify", json!({"user": "ana", "pin": PIN})).await;
        assert_eq!(call(&old, "balance", code.clone()).await.code(), "ok");
        assert_eq!(call(&new, "change_pin", json!({"pin": PIN})).await.code(), "ok");
        assert_eq!(call(&old, "balance", code).await.code(), "precondition_failed");
    }

    async fn a_newer_lookup_replaces_one_from_under_the_old_key(stage: &Stage) {
        let bank = |cards: &[u32], keys| {
            let catalog = catalog![state: Cards; list_cards, block_card].unwrap();
            let dispatcher = catalog.bind(Cards(cards.to_vec())).with_store(stage.store());
            dispatcher.with_secret_keys(secret_keys(keys)).conversation("c")
        };
        let login = json!({"pin": PIN});
        assert!(call(&bank(&[1, 2], &[1]), "list_cards", login.clone()).await.is_ok());
        let after = bank(&[2], &[2, 1]);
        assert!(call(&after, "list_cards", login).await.is_ok());
        let gone = call(&after, "block_card", json!({"card": 1})).await;
        assert_eq!(gone.code(), "precondition_failed");
        assert!(call(&after, "block_card", json!({"card": 2})).await.is_ok());
    }

    async fn without_a_key_only_memory_gets_a_secret(stage: &Stage) {
        let dispatcher = vault().with_store(stage.store());
        let session = dispatcher.conversation("c");
        if stage.is_in_memory() {
            dispatcher.check_store().await.unwrap();
            make_calls(&session, PIN).await;
            return;
        }
        let error = dispatcher.check_store().await.unwrap_err();
        assert!(error.to_string().contains("with_secret_keys"), "{error}");
        let error = Server::new(dispatcher).with_one_conversation().build().unwrap_err();
        assert!(error.to_string().contains("with_secret_keys"), "{error}");

        for (name, arguments) in [
            ("verify", json!({"user": "ana", "pin": PIN})),
            ("balance", json!({"code": PIN})),
            ("change_pin", json!({"pin": PIN})),
            ("charge", charge_with(PIN)),
        ] {
            let error = call(&session, name, arguments).await.into_result().unwrap_err();
            assert_eq!((error.code(), error.is_retryable()), ("internal_error", false), "{name}");
        }
        assert_eq!(session.call("ping", "").await.code(), "ok");
        assert!(!stage.written().contains(PIN));
    }
}

#[tokio::test]
async fn without_a_key_only_what_holds_no_secret_is_saved() {
    let clean = vault().session();
    assert_eq!(clean.call("ping", "").await.code(), "ok");
    assert!(vault().restore(&clean.save().await.unwrap()).await.is_ok());

    for (name, arguments) in [
        ("verify", json!({"user": "ana", "pin": PIN})),
        ("change_pin", json!({"pin": PIN})),
        ("charge", charge_with(PIN)),
    ] {
        let session = vault().session();
        _ = call(&session, name, arguments).await;
        let error = session.save().await.unwrap_err();
        assert!(error.to_string().contains("with_secret_keys"), "{name}");
    }

    // The call no longer waits, and the history still holds it.
    let mut conversation = conversation_at_a_charge(vault().session()).await;
    _ = conversation.deny("").await;
    let error = conversation.save().await.unwrap_err();
    assert_eq!(error.kind(), StoreErrorKind::Configuration);
}

#[tokio::test]
async fn a_sealed_text_that_was_changed_is_refused() {
    let dispatcher = vault().with_secret_keys(secret_keys(&[1]));
    let saved = dispatcher.session().save().await.unwrap();
    let middle = saved.len() / 2;
    let other = if &saved[middle..=middle] == "A" {
        "B"
    } else {
        "A"
    };
    let changed = [&saved[..middle], other, &saved[middle + 1..]].concat();
    let error = dispatcher.restore(&changed).await.unwrap_err();
    assert!(error.to_string().contains("damaged"), "{error}");
}

#[test]
fn a_key_that_is_short_or_missing_is_refused() {
    let key = "k".repeat(32);
    assert!(format!("{key}, {key}").parse::<SecretKeys>().is_ok());
    for text in ["", "hunter2", &format!("{key},hunter2")] {
        let error = text.parse::<SecretKeys>().unwrap_err();
        assert!(error.to_string().contains("openssl rand"), "{error}");
        assert!(!error.to_string().contains("hunter2"));
    }
}
