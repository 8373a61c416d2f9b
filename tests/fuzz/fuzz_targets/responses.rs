//! No response panics a reader, and only a complete reply has calls.
#![no_main]

use tool_runtime::provider::{Api, Finish, Provider};
use tool_runtime::{Outcome, ToolError};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for &api in Api::ALL {
        let Ok(reply) = api.read(text) else { continue };
        if *reply.finish() != Finish::Complete {
            assert!(reply.calls().is_empty());
        }
        let outcomes = vec![Outcome::from(ToolError::from("No.")); reply.calls().len()];
        Provider::new(api).results(reply.calls(), &outcomes);
    }
});
