//! The parts of what is said about guards on history.

/// A call of another tool.
pub(crate) struct EarlierCall<'a> {
    pub tool: &'a str,
    pub keys: Vec<NamedKey>,
}

/// A value that such a call must have taken, or returned.
pub(crate) struct NamedKey {
    pub is_returned: bool,
    /// Its path among the arguments or in the result. It is empty for the result as a whole.
    pub name: String,
    pub value: KeyValue,
}

pub(crate) enum KeyValue {
    /// Whatever this call has at the path.
    Own(String),
    Json(String),
    Absent,
    /// The value is sensitive, so it goes by its path in this call.
    Secret(String),
}

/// Over which calls a guard holds.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub within_ms: Option<u64>,
    pub per_caller: bool,
}

/// What a limit allows.
pub(crate) struct Allowance<'a> {
    pub counted: Counted,
    pub max: u64,
    /// The paths for each of whose values it holds.
    pub per: Vec<String>,
    pub name: Option<&'a str>,
    pub extent: Extent,
}

pub(crate) enum Counted {
    Calls,
    Successes,
    Sum(String),
    Distinct(String),
}
