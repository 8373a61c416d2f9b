//! Random policies and calls, as plain data that the catalog and the model each read.

use fastrand::Rng;
use serde_json::{Value, json};

pub const TOOLS: usize = 4;
/// This tool is read-only and has no guard.
pub const READER: usize = 0;
/// This tool returns text. The others return JSON.
pub const TEXT_TOOL: usize = 1;

/// The guards of each tool.
pub type Policy = Vec<Guards>;

#[derive(Clone, Debug, Default)]
pub struct Guards {
    pub requires: Vec<Requires>,
    pub not_after: Vec<NotAfter>,
    pub limits: Vec<Limit>,
}

#[derive(Clone, Debug)]
pub struct Requires {
    pub code: String,
    pub alternatives: Vec<Pattern>,
    pub resets: Vec<Pattern>,
    pub once: bool,
    pub if_present: bool,
    pub within: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct NotAfter {
    pub pattern: Pattern,
    pub options: Options,
}

#[derive(Clone, Debug)]
pub struct Limit {
    pub measure: Measure,
    pub most: u64,
    pub per: Vec<&'static str>,
    pub is_shared: bool,
    pub if_present: bool,
    pub options: Options,
}

#[derive(Clone, Copy, Debug)]
pub enum Measure {
    Calls,
    Successes,
    Sum(&'static str),
    Distinct(&'static str),
}

#[derive(Clone, Debug)]
pub struct Options {
    /// Tells the guards apart, in refusals and in the model.
    pub code: String,
    pub within: Option<u64>,
    pub per_caller: bool,
    pub asks: bool,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub tool: usize,
    pub keys: Vec<Key>,
}

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub theirs: &'static str,
    pub mine: Mine,
}

#[derive(Clone, Copy, Debug)]
pub enum Mine {
    /// Both sides are bare parameters.
    Whole(&'static str),
    Path(&'static str),
    Literal(&'static str),
}

/// A call. Its arguments also tell the body how to end and what to return.
#[derive(Clone, Debug)]
pub struct Request {
    pub tool: usize,
    pub arguments: Value,
}

const fn key(theirs: &'static str, mine: Mine) -> Key {
    Key { theirs, mine }
}

const ARGUMENT_KEYS: &[&[Key]] = &[
    &[],
    &[key("id", Mine::Whole("id"))],
    &[key("id", Mine::Whole("id"))],
    &[key("id", Mine::Whole("other"))],
    &[key("other", Mine::Whole("other"))],
    &[key("ids", Mine::Whole("ids"))],
    &[key("id", Mine::Literal("a"))],
    &[key("id", Mine::Path("items.id"))],
    &[key("id", Mine::Path("labels.*"))],
    &[key("items.id", Mine::Path("id"))],
    &[key("items.id", Mine::Path("ids"))],
    &[
        key("id", Mine::Whole("id")),
        key("items.kind", Mine::Literal("x")),
    ],
    &[
        key("items.id", Mine::Path("items.id")),
        key("items.kind", Mine::Path("items.kind")),
    ],
];

const RETURN_KEYS: &[&[Key]] = &[
    &[key("return.id", Mine::Path("id"))],
    &[key("return.id", Mine::Path("other"))],
    &[key("return.ids", Mine::Path("id"))],
    &[key("return.ids", Mine::Path("ids"))],
    &[key("return.labels.*", Mine::Path("items.id"))],
    &[key("return.items.id", Mine::Path("labels.*"))],
    &[
        key("id", Mine::Whole("id")),
        key("return.id", Mine::Literal("a")),
    ],
    &[
        key("id", Mine::Whole("id")),
        key("return.ids", Mine::Path("ids")),
    ],
    &[
        key("return.items.id", Mine::Path("id")),
        key("return.items.kind", Mine::Literal("x")),
    ],
    &[
        key("return.ids", Mine::Path("ids")),
        key("return.labels.*", Mine::Path("other")),
    ],
    &[
        key("return.items.id", Mine::Path("items.id")),
        key("return.items.kind", Mine::Path("items.kind")),
    ],
];

const TEXT_KEYS: &[&[Key]] = &[
    &[key("return", Mine::Path("id"))],
    &[key("return", Mine::Path("ids"))],
    &[
        key("id", Mine::Whole("id")),
        key("return", Mine::Literal("a")),
    ],
];

pub fn random_policy(rng: &mut Rng) -> Policy {
    let shared = Limit {
        is_shared: true,
        ..random_limit(rng, "shared".into())
    };
    let mut policy = vec![Guards::default()];
    for tool in 1..TOOLS {
        let mut guards = Guards::default();
        for index in 0..pick(rng, &[0, 0, 1, 1, 1, 2]) {
            let code = format!("requires_{tool}_{index}");
            guards.requires.push(random_requires(rng, tool, code));
        }
        for index in 0..pick(rng, &[0, 0, 0, 0, 1, 1, 2]) {
            let watched = rng.usize(..TOOLS);
            guards.not_after.push(NotAfter {
                pattern: random_pattern(rng, watched, ARGUMENT_KEYS),
                options: random_options(rng, format!("not_after_{tool}_{index}")),
            });
        }
        for index in 0..pick(rng, &[0, 0, 1, 1, 2]) {
            let code = format!("limit_{tool}_{index}");
            guards.limits.push(random_limit(rng, code));
        }
        if rng.u8(..3) == 0 {
            guards.limits.push(shared.clone());
        }
        policy.push(guards);
    }
    policy
}

/// A tool requires only the tools before it, since a catalog refuses a circle.
fn random_requires(rng: &mut Rng, tool: usize, code: String) -> Requires {
    let mut alternatives = Vec::new();
    for _ in 0..pick(rng, &[1, 1, 2]) {
        let lookup = rng.usize(..tool);
        let keys = match rng.u8(..5) {
            0 | 1 => ARGUMENT_KEYS,
            _ if lookup == TEXT_TOOL => TEXT_KEYS,
            _ => RETURN_KEYS,
        };
        alternatives.push(random_pattern(rng, lookup, keys));
    }
    let mut resets = Vec::new();
    for _ in 0..pick(rng, &[0, 0, 1, 2]) {
        let edit = rng.usize(1..TOOLS);
        if alternatives.iter().all(|lookup| lookup.tool != edit) {
            resets.push(random_pattern(rng, edit, ARGUMENT_KEYS));
        }
    }
    let mut keys = alternatives.iter().flat_map(|lookup| &lookup.keys);
    let needs_an_optional_value =
        keys.any(|key| key.theirs.starts_with("return") && matches!(key.mine, Mine::Path("other")));
    Requires {
        if_present: needs_an_optional_value || rng.bool(),
        code,
        alternatives,
        resets,
        once: rng.u8(..3) == 0,
        within: random_window(rng),
    }
}

fn random_pattern(rng: &mut Rng, tool: usize, keys: &[&[Key]]) -> Pattern {
    Pattern {
        tool,
        keys: pick(rng, keys).to_vec(),
    }
}

fn random_limit(rng: &mut Rng, code: String) -> Limit {
    let measure = match rng.u8(..10) {
        0 | 1 => Measure::Calls,
        2 | 3 => Measure::Successes,
        4 | 5 => Measure::Sum("cents"),
        6 => Measure::Sum("items.cents"),
        _ => Measure::Distinct(pick(rng, &["id", "other", "ids", "items.id"])),
    };
    let most = match measure {
        Measure::Calls | Measure::Successes => rng.u64(1..=3),
        Measure::Sum(_) => rng.u64(3..=12),
        Measure::Distinct(_) => rng.u64(1..=2),
    };
    let per = match (rng.u8(..8), measure) {
        (0 | 1, Measure::Distinct("id")) | (2, Measure::Distinct("other")) => vec![],
        (0 | 1, _) => vec!["id"],
        (2, _) => vec!["other"],
        (3, Measure::Calls | Measure::Successes | Measure::Sum(_)) => vec!["id", "other"],
        (4, _) => vec!["items.kind"],
        _ => vec![],
    };
    Limit {
        measure,
        most,
        per,
        is_shared: false,
        if_present: matches!(measure, Measure::Sum("cents")) || rng.bool(),
        options: random_options(rng, code),
    }
}

fn random_options(rng: &mut Rng, code: String) -> Options {
    Options {
        code,
        within: random_window(rng),
        per_caller: rng.u8(..4) == 0,
        asks: rng.u8(..4) == 0,
    }
}

fn random_window(rng: &mut Rng) -> Option<u64> {
    pick(rng, &[None, None, Some(30), Some(60)])
}

impl Request {
    /// `tag` keeps two calls from being the same pending call.
    pub fn random(rng: &mut Rng, tag: usize) -> Self {
        let tool = rng.usize(..TOOLS);
        let mut arguments = random_record(rng);
        arguments["tag"] = json!(tag);
        arguments["ending"] = json!(match rng.u8(..10) {
            0 | 1 => "declined",
            2 => "internal_error",
            _ => "ok",
        });
        arguments["result"] = match tool {
            TEXT_TOOL => json!(random_id(rng)),
            _ => random_record(rng),
        };
        Self { tool, arguments }
    }

    /// The code that its body ends with.
    pub fn ending(&self) -> &str {
        self.arguments["ending"].as_str().unwrap()
    }
}

fn random_record(rng: &mut Rng) -> Value {
    let mut ids = Vec::new();
    let mut items = Vec::new();
    let mut labels = json!({});
    for _ in 0..rng.u8(..3) {
        ids.push(random_id(rng));
    }
    for _ in 0..rng.u8(..3) {
        let kind = pick(rng, &["x", "y"]);
        items.push(json!({"id": random_id(rng), "kind": kind, "cents": rng.u8(..4)}));
    }
    for _ in 0..rng.u8(..3) {
        labels[pick(rng, &["first", "second"])] = json!(random_id(rng));
    }
    let mut record = json!({"id": random_id(rng), "ids": ids, "items": items, "labels": labels});
    if rng.u8(..3) != 0 {
        record["other"] = json!(random_id(rng));
    }
    if rng.u8(..5) != 0 {
        record["cents"] = json!(rng.u8(..5));
    }
    record
}

fn random_id(rng: &mut Rng) -> &'static str {
    pick(rng, &["a", "a", "b", "b", "c"])
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
