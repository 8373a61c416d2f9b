//! State that is a trait object.

use std::sync::Arc;

use serde_json::json;
use tool_runtime::{Dispatcher, Provides, State, ToolError, catalog, rule, tool};

use crate::existing::call;

trait Repository: Send + Sync {
    fn name(&self) -> &'static str;
}

struct Named(&'static str);

impl Repository for Named {
    fn name(&self) -> &'static str {
        self.0
    }
}

/// The repository has a name.
#[rule]
fn is_named(#[state] repository: &dyn Repository) -> Result<(), ToolError> {
    match repository.name() {
        "" => Err("No name.".into()),
        _ => Ok(()),
    }
}

/// Names the repository.
#[tool(rule(is_named()))]
async fn which(#[state] repository: &dyn Repository) -> &'static str {
    repository.name()
}

fn answer(dispatcher: &Dispatcher) -> String {
    call(&dispatcher.session(), "which", json!({})).to_text()
}

#[test]
fn a_test_can_swap_the_object_that_is_the_state() {
    let catalog = catalog![state: Arc<dyn Repository>; which].unwrap();
    assert_eq!(answer(&catalog.bind(Arc::new(Named("real")))), "real");
    assert_eq!(answer(&catalog.bind(Arc::new(Named("fake")))), "fake");
    assert!(answer(&catalog.bind(Arc::new(Named("")))).contains("No name."));
}

#[test]
fn a_field_lends_its_object_beside_other_state() {
    /// Names all three.
    #[tool]
    fn all(
        #[state] repository: &dyn Repository,
        #[state] clock: &(dyn Fn() -> u32 + Send + Sync),
        #[state] shop: &String,
    ) -> String {
        format!("{} {} {shop}", repository.name(), clock())
    }
    #[derive(State)]
    struct App {
        repository: Arc<dyn Repository>,
        clock: Box<dyn Fn() -> u32 + Send + Sync>,
        shop: String,
    }
    let dispatcher = catalog![state: App; which, all].unwrap().bind(App {
        repository: Arc::new(Named("real")),
        clock: Box::new(|| 12),
        shop: "north".into(),
    });
    assert_eq!(answer(&dispatcher), "real");
    assert_eq!(
        call(&dispatcher.session(), "all", json!({})).to_text(),
        "real 12 north"
    );
}

#[test]
fn a_hand_written_provides_still_compiles_and_wins() {
    #[derive(State)]
    struct App {
        repository: Arc<dyn Repository>,
    }
    impl Provides<dyn Repository> for App {
        fn provide(&self) -> &(dyn Repository + 'static) {
            &Named("by hand")
        }
    }
    let app = App {
        repository: Arc::new(Named("the field")),
    };
    assert_eq!(
        answer(&catalog![state: App; which].unwrap().bind(app)),
        "by hand"
    );
}
