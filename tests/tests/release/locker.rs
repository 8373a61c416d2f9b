//! Tools whose guards go by a secret. Release 0.1.0 saved `v2/secrets.json` after [`calls`].

use tool_runtime::{Dispatcher, catalog, tool};

/// Looks at the locker.
#[tool(read_only)]
fn look() {}

/// Tries a PIN.
#[tool(limit(calls = 2, per(pin)))]
fn try_pin(
    #[doc = "The PIN."]
    #[arg(sensitive)]
    pin: &str,
) {
    _ = pin;
}

/// Sets a PIN that nobody has tried.
#[tool(not_after(try_pin(pin)))]
fn set_pin(
    #[doc = "The PIN."]
    #[arg(sensitive)]
    pin: &str,
) {
    _ = pin;
}

/// Opens the locker.
#[tool(requires(look, reset_by(try_pin(pin))))]
fn open(
    #[doc = "The PIN."]
    #[arg(sensitive)]
    pin: &str,
) {
    _ = pin;
}

/// Empties the locker.
#[tool(approval)]
fn empty(
    #[doc = "The PIN."]
    #[arg(sensitive)]
    pin: &str,
) -> String {
    format!("Emptied with {pin}.")
}

pub const PIN: &str = r#"{"pin": "PIN-2718"}"#;

pub fn calls() -> [(&'static str, &'static str); 3] {
    [("look", "{}"), ("try_pin", PIN), ("empty", PIN)]
}

/// Its clock stands still.
pub fn dispatcher() -> Dispatcher {
    let now = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_900_000_000);
    let catalog = catalog![look, try_pin, set_pin, open, empty].unwrap();
    catalog.bind(()).with_clock(move || now)
}
