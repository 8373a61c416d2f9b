//! The guarded tools. Their bodies do nothing but report to the model.

use std::sync::{Arc, Mutex, MutexGuard};

use tool_runtime::{Catalog, Context, ToolError, catalog, rule, tool};

use crate::jobs::Scheduler;
use crate::model::{Caller, Model};
use crate::request::{MISSING_ORDER, Request, SMALL_AMOUNT, Tool};

/// What every body that succeeds returns.
pub const RESULT: &str = "Carried out.";

#[derive(Clone, Default)]
pub struct World {
    model: Arc<Mutex<Model>>,
    pub scheduler: Arc<Scheduler>,
}

impl World {
    pub fn model(&self) -> MutexGuard<'_, Model> {
        self.model.lock().unwrap()
    }

    fn start_body(&self, cx: &Context, request: Request) -> usize {
        let caller = *cx.get::<Caller>().unwrap();
        self.model().start_body(caller, request)
    }

    fn finish_body(&self, body: usize) -> String {
        self.model().finish_body(body);
        RESULT.to_owned()
    }
}

pub fn catalog() -> Catalog<World> {
    catalog![state: World; get_order, refund, pay, credit, ping].unwrap()
}

/// The amount is small.
#[rule]
async fn small(#[state] world: &World, amount: u64) -> Result<(), String> {
    world.scheduler.pause().await;
    if amount <= SMALL_AMOUNT {
        Ok(())
    } else {
        Err("Too much.".into())
    }
}

/// Looks an order up.
#[tool(read_only)]
async fn get_order(
    #[state] world: &World,
    #[context] cx: &Context,
    #[doc = "The order."] order: u64,
    #[doc = "How much."] amount: u64,
    #[doc = "The request."] tag: u64,
) -> Result<String, ToolError> {
    if order == MISSING_ORDER {
        return Err(ToolError::new("not_found", "No such order."));
    }
    let request = Request {
        tool: Tool::GetOrder,
        order,
        amount,
        tag,
    };
    let body = world.start_body(cx, request);
    world.scheduler.pause().await;
    Ok(world.finish_body(body))
}

/// Refunds.
#[tool(
    destructive,
    requires(get_order(order), once),
    approval(unless = small(amount))
)]
async fn refund(
    #[state] world: &World,
    #[context] cx: &Context,
    #[doc = "The order."] order: u64,
    #[doc = "How much."] amount: u64,
    #[doc = "The request."] tag: u64,
) -> String {
    let request = Request {
        tool: Tool::Refund,
        order,
        amount,
        tag,
    };
    let body = world.start_body(cx, request);
    world.scheduler.pause().await;
    world.finish_body(body)
}

/// Pays. The body is sync, so it waits for the blocking pool after its claim.
#[tool(destructive, requires(get_order(order), once), max_calls = 3)]
fn pay(
    #[state] world: &World,
    #[context] cx: &Context,
    #[doc = "The order."] order: u64,
    #[doc = "How much."] amount: u64,
    #[doc = "The request."] tag: u64,
) -> String {
    let request = Request {
        tool: Tool::Pay,
        order,
        amount,
        tag,
    };
    let body = world.start_body(cx, request);
    world.finish_body(body)
}

/// Credits.
#[tool(
    requires(get_order(order), within = "10m"),
    approval(unless = small(amount)),
    max_calls = 4
)]
async fn credit(
    #[state] world: &World,
    #[context] cx: &Context,
    #[doc = "The order."] order: u64,
    #[doc = "How much."] amount: u64,
    #[doc = "The request."] tag: u64,
) -> String {
    let request = Request {
        tool: Tool::Credit,
        order,
        amount,
        tag,
    };
    let body = world.start_body(cx, request);
    world.scheduler.pause().await;
    world.finish_body(body)
}

/// Pings.
#[tool(max_calls = 2)]
async fn ping(
    #[state] world: &World,
    #[context] cx: &Context,
    #[doc = "The order."] order: u64,
    #[doc = "How much."] amount: u64,
    #[doc = "The request."] tag: u64,
) -> String {
    let request = Request {
        tool: Tool::Ping,
        order,
        amount,
        tag,
    };
    let body = world.start_body(cx, request);
    world.scheduler.pause().await;
    world.finish_body(body)
}
