//! Argument types of every shape, among them those that ignore or buffer their input.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroI8;

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use tool_runtime::{Catalog, Dispatcher, ToolError, catalog, tool};

/// Gives each item the derives that an argument and a result need.
macro_rules! wire {
    ($($item:item)*) => { $(#[derive(Deserialize, Serialize, JsonSchema)] $item)* };
}

wire!(
    struct Small(#[schemars(range(min = 1, max = 5))] u8);

    #[serde(rename_all = "snake_case")]
    enum Unit {
        A,
        LongName,
    }

    struct Record {
        #[schemars(length(min = 1, max = 3), pattern(r"^\w*$"))]
        short_text: String,
        #[serde(alias = "N")]
        n: Small,
        #[serde(skip_serializing_if = "Option::is_none")]
        unit: Option<Unit>,
        #[serde(default)]
        #[schemars(length(max = 2), inner(range(min = -1, max = 2)))]
        shares: Vec<f64>,
    }

    enum External {
        Off,
        One(Small),
        Two(Small, bool),
        Named { n: Small },
    }

    #[serde(tag = "kind", rename_all = "lowercase")]
    enum Internal {
        A,
        B { n: Small },
        C(Record),
    }

    #[serde(tag = "t", content = "c")]
    enum Adjacent {
        A,
        B(Small),
        C(Vec<Unit>),
    }

    #[serde(untagged)]
    enum Untagged {
        List(Vec<Small>),
        Flag(bool),
        Word(Unit),
        Pair { n: Small, m: Small },
        Single { n: u8 },
    }

    struct Flattened {
        id: Small,
        #[serde(flatten)]
        rest: BTreeMap<String, Small>,
    }

    struct FlattenedEnum {
        id: Small,
        #[serde(flatten)]
        inner: Internal,
    }

    struct Tree {
        n: Small,
        children: Vec<Tree>,
    }

    struct Raw(#[schemars(with = "Vec<Small>")] Box<RawValue>);
);

/// Reads nothing of its value, and so stands for any valid one.
#[derive(Deserialize, JsonSchema)]
struct Ignored(#[schemars(with = "Record")] IgnoredAny);

impl Serialize for Ignored {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Record {
            short_text: "a".into(),
            n: Small(1),
            unit: None,
            shares: Vec::new(),
        }
        .serialize(serializer)
    }
}

/// Swallows every error, and gives a value that its schema refuses.
#[derive(Serialize, JsonSchema)]
struct Forgiving(Small);

impl<'de> Deserialize<'de> for Forgiving {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Small::deserialize(deserializer).unwrap_or(Small(0))))
    }
}

/// For each type, a catalog of two tools that give back what they got. `held` needs approval,
/// which shows the settled arguments.
macro_rules! catalogs {
    ($($type:ty),*) => {
        vec![$({
            /// Runs at once.
            #[tool]
            fn direct(
                #[doc = "It."] value: $type,
                #[doc = "More."]
                #[arg(default = 2, range(max = 3))]
                page_size: u32,
            ) -> Result<String, ToolError> {
                let got = serde_json::json!({"value": value, "page_size": page_size});
                serde_json::to_string(&got).map_err(ToolError::internal)
            }
            /// Waits.
            #[tool(approval)]
            fn held(
                #[doc = "It."] value: $type,
                #[doc = "More."]
                #[arg(default = 2, range(max = 3))]
                page_size: u32,
            ) -> Result<String, ToolError> {
                direct(value, page_size)
            }
            catalog![direct, held].unwrap()
        }),*]
    };
}

pub fn all() -> Vec<Catalog> {
    catalogs![
        Small, i32, f64, char, NonZeroI8, String, Unit, Record, Vec<Record>, Vec<Option<Small>>,
        (Small, String), [bool; 2], BTreeSet<u8>, BTreeMap<String, Record>, BTreeMap<u8, Unit>,
        External, Internal, Adjacent, Untagged, Vec<Option<Untagged>>, Flattened, FlattenedEnum,
        Tree, Value, Raw, Ignored, Forgiving, Vec<Forgiving>, jiff::civil::Date, uuid::Uuid
    ]
}

/// One type's tools, ready to be called and judged.
pub struct Subject {
    pub dispatcher: Dispatcher,
    pub on_the_full_path: Dispatcher,
    pub schema: Value,
    pub judge: jsonschema::Validator,
}

pub fn subjects(repair: bool) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for catalog in all() {
        let schema = tool_tests::schema(&catalog);
        let dispatcher = catalog.bind(()).with_repair(repair);
        subjects.push(Subject {
            on_the_full_path: tool_runtime::__private::on_the_full_path(dispatcher.clone()),
            dispatcher,
            judge: crate::properties::judge(&schema),
            schema,
        });
    }
    subjects
}
