//! From argument text to a typed value, by each library's path.

use std::convert::Infallible;
use std::hint::black_box;
use std::marker::PhantomData;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use garde::Validate;
use rig_agent::tool::ToolSet;
use rig_core::tool::{Tool, ToolContext};
use rmcp::handler::server::tool::parse_json_object;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_str};
use tool_runtime::{Catalog, catalog};

use crate::payloads::{self, Large, Medium, Small};
use crate::{Group, Member};

struct RigTool<T>(PhantomData<fn(T)>);

impl<T: DeserializeOwned + Send + Sync> Tool for RigTool<T> {
    const NAME: &'static str = "tool";
    type Args = T;
    type Output = String;
    type Error = Infallible;

    fn description(&self) -> String {
        "A tool.".to_owned()
    }

    fn parameters(&self) -> Value {
        serde_json::json!({"type": "object"})
    }

    async fn call(&self, _: &mut ToolContext, arguments: T) -> Result<String, Infallible> {
        black_box(arguments);
        Ok("Done.".to_owned())
    }
}

/// No call here waits, so no executor's cost need be in the figures.
fn now<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => panic!("a call waited"),
    }
}

fn validator(catalog: &Catalog, name: &str) -> jsonschema::Validator {
    jsonschema::validator_for(&catalog.tool(name).unwrap().input_schema().to_json()).unwrap()
}

fn valid<T: DeserializeOwned + Validate<Context = ()> + Send + Sync + 'static>(
    catalog: &'static Catalog,
    name: &'static str,
    text: &'static str,
) -> Group {
    let tool = catalog.tool(name).unwrap();
    let session = catalog.bind(()).session();
    let validator = validator(catalog, name);
    let rig = ToolSet::from_tools(vec![RigTool::<T>(PhantomData)]);
    let members = vec![
        Member::new("bare from_str", move || {
            black_box(from_str::<T>(black_box(text))).is_ok()
        }),
        Member::new("ours: decode and check", move || {
            tool_runtime::__private::decodes(tool, text)
        }),
        Member::new("ours: Session::call", move || {
            now(session.call(name, text)).is_ok()
        }),
        Member::new("from_str, then garde", move || {
            from_str::<T>(text).unwrap().validate().is_ok()
        }),
        Member::new("jsonschema, then from_value", move || {
            let value: Value = from_str(text).unwrap();
            validator.is_valid(&value) && serde_json::from_value::<T>(value).is_ok()
        }),
        Member::new("rmcp: decoding alone", move || {
            let object = from_str(text).unwrap();
            black_box(parse_json_object::<T>(object)).is_ok()
        }),
        Member::new("rig: ToolSet::execute", move || {
            now(rig.execute("tool", text, &mut ToolContext::default())).is_success()
        }),
    ];
    Group {
        name: name.to_owned(),
        members,
    }
}

fn three_faults(catalog: &Catalog) -> Group {
    let session = catalog.bind(()).session();
    let validator = validator(catalog, "small");
    let by_jsonschema = move || {
        let value: Value = from_str(payloads::THREE_FAULTS).unwrap();
        // Our refusal has a path and a message for each fault, so the peer must write both too.
        let faults: Vec<_> = validator
            .iter_errors(&value)
            .map(|error| (error.instance_path().to_string(), error.to_string()))
            .collect();
        black_box(faults).len() == 3
    };
    let by_us = move || {
        let outcome = now(session.call("small", payloads::THREE_FAULTS));
        outcome
            .error()
            .is_some_and(|error| error.problems().len() == 3)
    };
    Group {
        name: "three faults".to_owned(),
        members: vec![
            Member::new("jsonschema: iter_errors", by_jsonschema),
            Member::new("ours: Session::call", by_us),
        ],
    }
}

/// Valid arguments in three sizes, and a refusal.
pub fn paths() -> Vec<Group> {
    let catalog = catalog![payloads::small, payloads::medium, payloads::large].unwrap();
    // The members borrow tools and text, and are kept until the program ends.
    let catalog = Box::leak(Box::new(catalog));
    vec![
        valid::<Small>(catalog, "small", payloads::SMALL),
        valid::<Medium>(catalog, "medium", payloads::MEDIUM),
        valid::<Large>(catalog, "large", payloads::items(1000, 3).leak()),
        three_faults(catalog),
    ]
}
