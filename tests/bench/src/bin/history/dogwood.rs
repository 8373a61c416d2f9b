//! The policies in Dogwood, on its interpreter in memory.
//!
//! Dogwood remembers a request whatever its verdict, so the host tells it what followed: `started`
//! when a body starts, `response` when it succeeds, and `released` when the call was refused or
//! ended with an error for the model.

use dogwood_language::{
    Authorizer, Event, LoweredPolicySet, PolicySchema, ServiceSchema, Validator, Value,
};

use crate::case::{Call, Case, Enforcer, Policy};

/// Each event needs a timestamp of its own, so a second of ours is this many of Dogwood's.
const TICKS: u64 = 3;
/// Dogwood has no operator without a window.
const FOR_EVER: &str = "30d";

const ACTIONS: &str = r#"
    namespace Shop {
        entity Caller;
        entity Server;
        type Input = { id: String, cents: Long, conversation: String };
        type Output = { id: String };
        action "find", "edit", "pay" appliesTo {
            principal: [Caller],
            resource: [Server],
            context: { input: Input, output?: Output }
        };
    }"#;

pub struct Dogwood(Authorizer);

impl Dogwood {
    pub fn new(policy: Policy) -> Self {
        let service = ServiceSchema::builder().event_schema_str(&event_schema());
        let service = service.build().unwrap();
        let actions = PolicySchema::from_cedarschema_str(ACTIONS).unwrap();
        let policies = LoweredPolicySet::from_str(&source(policy), &service, &actions).unwrap();
        let validation = Validator::new().validate(&policies);
        assert!(validation.validation_passed(), "{validation:?}");
        // Its documentation gives this as the cheaper way to keep principals apart.
        let builder = Authorizer::builder(policies).partition_temporal();
        Self(builder.build().unwrap())
    }

    pub fn permits(&mut self, call: &Call) -> bool {
        let response = self.0.is_authorized(&event(call, "request", 0)).unwrap();
        assert_eq!(response.diagnostics().errors().next(), None);
        response.allowed()
    }

    pub fn remember_refusal(&mut self, call: &Call) {
        self.0.is_authorized(&event(call, "released", 2));
    }
}

impl Enforcer for Dogwood {
    fn call(&mut self, call: &Call) -> bool {
        let is_permitted = self.permits(call);
        if is_permitted {
            self.remember(call);
        } else {
            self.remember_refusal(call);
        }
        is_permitted
    }

    fn remember(&mut self, call: &Call) {
        self.0.is_authorized(&event(call, "started", 1));
        let kind = match call.ending {
            "ok" => "response",
            "declined" => "released",
            _ => return,
        };
        self.0.is_authorized(&event(call, kind, 2));
    }
}

fn event_schema() -> String {
    let common = "pin callerPrincipal: principalType(A) = principal, \
                  callerResource: resourceType(A), requestId: String";
    format!(
        "max_window = {FOR_EVER}
         decision event <A>::request {{ ...inputs(A), {common} }}
         event <A>::started {{ ...inputs(A), {common} }}
         event <A>::response {{ ...inputs(A), ...outputs(A), {common} }}
         event <A>::released {{ ...inputs(A), {common} }}"
    )
}

fn event(call: &Call, kind: &str, tick: u64) -> Event {
    let mut event = Event::builder(&format!("Shop::Action::{}", call.tool), kind)
        .timestamp((call.second * TICKS + tick) as i64)
        .principal_for("Shop::Caller", call.caller)
        .resource_for("Shop::Server", "shop")
        .logged_field("requestId", Value::String(call.second.to_string()));
    for (name, value) in [
        ("id", Value::String(call.id.clone())),
        ("cents", Value::Int(call.cents.into())),
        ("conversation", Value::String(call.conversation.into())),
    ] {
        event = event.field("input", name, value.clone());
        event = event.request_context("input", name, value);
    }
    if kind == "response" {
        event = event.field("output", "id", Value::String(call.returned_id.clone()));
    }
    event.build()
}

fn source(policy: Policy) -> String {
    let mut source = String::from(
        r#"permit (principal, action, resource) when { action != Shop::Action::"pay" };"#,
    );
    for condition in conditions(policy) {
        source += r#"permit (principal, action == Shop::Action::"pay", resource)"#;
        source += &format!(" when temporal {{ {condition} }};\n");
    }
    source
}

/// A payment is permitted if any of these holds.
fn conditions(policy: Policy) -> Vec<String> {
    let most = policy.most;
    let within = match policy.within {
        Some(seconds) => format!("within {}s", seconds * TICKS),
        None => format!("within {FOR_EVER}"),
    };
    let past = |tool: &str, kind: &str, fields: &[&str]| {
        let mut fields = fields.to_vec();
        if !policy.per_caller {
            fields.push("input.conversation: context.input.conversation");
        }
        format!(
            r#"Shop::Action::"{tool}"::{kind}{{ {} }}"#,
            fields.join(", ")
        )
    };
    let same_id = "input.id: context.input.id";
    let returned = "output.id: context.input.id";
    let found = past("find", "response", &[returned]);
    let edited = past("edit", "started", &[same_id]);
    let calls = |fields: &[&str]| {
        let started = past("pay", "started", fields);
        format!("(count for (t: Timepoint). where (formerly {within} ({started} && tp(t))))")
    };
    // The requests that still hold their reservation, the present one included.
    let reserved = |field: &str| {
        let released = past("pay", "released", &["requestId: r"]);
        let request = past("pay", "request", &["requestId: r", field]);
        format!("(!{released} since {within} {request})")
    };

    let condition = match policy.case {
        Case::ReturnKey => format!("formerly {within} {found}"),
        Case::KeyAndLiteral => {
            let lookup = past("find", "response", &[same_id, r#"output.id: "0""#]);
            // A newer lookup with another result takes the permission back.
            let newer = past("find", "response", &[same_id]);
            format!("!{newer} since {within} {lookup}")
        }
        Case::EitherOr => {
            let lookups = [found, past("edit", "response", &[returned])];
            return lookups
                .map(|lookup| format!("formerly {within} {lookup}"))
                .into();
        }
        Case::Once => {
            let paid = past("pay", "started", &[same_id]);
            format!("!{paid} since {within} {found}")
        }
        Case::ResetBy => format!("!{edited} since {within} {found}"),
        Case::NotAfter => format!("!(formerly {within} {edited})"),
        Case::CallsInWindow => format!("{} < {most}", calls(&[])),
        Case::CallsPerKey => format!("{} < {most}", calls(&[same_id])),
        Case::SuccessesPerKey => {
            let reserved = reserved(same_id);
            format!("(count for (r: String). where {reserved}) <= {most}")
        }
        Case::Sum => {
            let reserved = reserved("input.cents: c");
            format!("(sum c for (c: Long), (r: String). where {reserved}) <= {most}")
        }
        Case::Distinct => {
            let reserved = reserved("input.id: k");
            format!("(count for (k: String). where (exists (r: String). {reserved})) <= {most}")
        }
    };
    vec![condition]
}
