//! From argument text to a typed value, by each library's path.

use std::convert::Infallible;
use std::hint::black_box;
use std::marker::PhantomData;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use garde::Validate;
use rig_agent::tool::ToolSet;
use rig_core::tool::{Tool, ToolContext};
use serde::de::DeserializeOwned;
use serde_json::{Value, from_str};
use tool_runtime::{Catalog, catalog};

use crate::Group;
use crate::payloads::{self, Large, Medium, Small};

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
    let (tool, session, validator) = (
        catalog.tool(name).unwrap(),
        catalog.bind(()).session(),
        validator(catalog, name),
    );
    let rig = ToolSet::from_tools(vec![RigTool::<T>(PhantomData)]);
    let bare = move || black_box(from_str::<T>(black_box(text))).is_ok();
    Group {
        name: name.to_owned(),
        members: vec![
            ("bare from_str", Box::new(bare)),
            (
                "ours: decode and check",
                Box::new(move || tool_runtime::__private::decodes(tool, text)),
            ),
            (
                "ours: Session::call",
                Box::new(move || now(session.call(name, text)).is_ok()),
            ),
            (
                "from_str, then garde",
                Box::new(move || from_str::<T>(text).unwrap().validate().is_ok()),
            ),
            (
                "jsonschema, then from_value",
                Box::new(move || {
                    from_str(text)
                        .ok()
                        .filter(|value| validator.is_valid(value))
                        .is_some_and(|value| serde_json::from_value::<T>(value).is_ok())
                }),
            ),
            (
                "rmcp: decoding alone",
                Box::new(move || {
                    black_box(rmcp::handler::server::tool::parse_json_object::<T>(
                        from_str(text).unwrap(),
                    ))
                    .is_ok()
                }),
            ),
            (
                "rig: ToolSet::execute",
                Box::new(move || {
                    now(rig.execute("tool", text, &mut ToolContext::default())).is_success()
                }),
            ),
        ],
    }
}

/// Valid arguments in three sizes, and a refusal.
pub fn paths() -> Vec<Group> {
    let catalog = Box::leak(Box::new(
        catalog![payloads::small, payloads::medium, payloads::large].unwrap(),
    ));
    let (session, validator) = (catalog.bind(()).session(), validator(catalog, "small"));
    let by_jsonschema = move || {
        let value: Value = from_str(payloads::THREE_FAULTS).unwrap();
        black_box(
            validator
                .iter_errors(&value)
                .map(|error| (error.instance_path().to_string(), error.to_string()))
                .collect::<Vec<_>>(),
        )
        .len()
            == 3
    };
    let by_us = move || {
        now(session.call("small", payloads::THREE_FAULTS))
            .error()
            .is_some_and(|error| error.problems().len() == 3)
    };
    vec![
        valid::<Small>(catalog, "small", payloads::SMALL),
        valid::<Medium>(catalog, "medium", payloads::MEDIUM),
        valid::<Large>(catalog, "large", payloads::items(1000, 3).leak()),
        Group {
            name: "three faults".to_owned(),
            members: vec![
                ("jsonschema: iter_errors", Box::new(by_jsonschema)),
                ("ours: Session::call", Box::new(by_us)),
            ],
        },
    ]
}
