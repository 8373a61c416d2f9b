//! What the guards should permit, worked out only from what callers and bodies can see.
//!
//! The moment of a claim cannot be seen. It lies between the last event of the call's turn and the
//! start of its body, and the model objects only if no moment in that span would permit the body.

use std::collections::{HashMap, HashSet};

use tool_runtime::Pending;

use crate::request::{DAY, Request, Tool};

/// Who makes a call. Bodies find it in their context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Caller {
    Agent,
    Job(u64),
}

/// A place in the episode's list of events.
type Moment = usize;

#[derive(Default)]
pub struct Model {
    events: Vec<String>,
    violations: Vec<String>,
    seconds: u64,
    turns: Vec<Turn>,
    latest_turns: HashMap<Caller, usize>,
    bodies: Vec<Body>,
    /// The ids of the pending calls that have run or were denied.
    decided: HashSet<String>,
    /// How often the store has had a reason to forget its counts.
    fresh_starts: usize,
}

/// One call, batch or approval.
struct Turn {
    approves: Option<Pending>,
    last_event: Moment,
    last_event_seconds: u64,
    /// Its lookups were stored no later than this.
    end_seconds: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Body {
    pub request: Request,
    pub caller: Caller,
    pub has_finished: bool,
    turn: usize,
    claimed_after: Moment,
    started: Moment,
    /// For a lookup: whether a `once` tool has used it.
    is_spent: bool,
}

impl Model {
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    pub fn bodies_of(&self, tool: Tool) -> usize {
        let bodies = self.bodies.iter();
        bodies.filter(|body| body.request.tool == tool).count()
    }

    pub fn note(&mut self, event: String) -> Moment {
        self.events.push(event);
        self.events.len()
    }

    pub fn object(&mut self, violation: String) {
        self.note(format!("VIOLATION: {violation}"));
        self.violations.push(violation);
    }

    pub fn assert_no_violation(&self, seed: u64) {
        if let Some(violation) = self.violations.first() {
            println!("{}", self.events.join("\n"));
            panic!("SEED={seed}: {violation}");
        }
    }

    pub fn pass_time(&mut self, seconds: u64) {
        self.note(format!("{seconds} seconds pass"));
        self.seconds += seconds;
        if seconds >= DAY {
            self.forgive_counts();
        }
    }

    pub fn forgive_counts(&mut self) {
        self.fresh_starts += 1;
    }

    pub fn begin_turn(&mut self, caller: Caller, approves: Option<Pending>) {
        self.end_turn(caller);
        self.latest_turns.insert(caller, self.turns.len());
        self.turns.push(Turn {
            approves,
            last_event: self.events.len(),
            last_event_seconds: self.seconds,
            end_seconds: None,
        });
    }

    pub fn end_turn(&mut self, caller: Caller) {
        if let Some(&turn) = self.latest_turns.get(&caller) {
            self.turns[turn].end_seconds.get_or_insert(self.seconds);
        }
    }

    /// The call has run or was denied.
    pub fn decide(&mut self, pending: &Pending) {
        if !self.decided.insert(pending.id().to_owned()) {
            let request = Request::shown_by(pending);
            self.object(format!("the pending {request:?} was decided twice"));
        }
    }

    pub fn see_pending(&mut self, listed: &[Pending]) {
        let requests: Vec<Request> = listed.iter().map(Request::shown_by).collect();
        for (index, request) in requests.iter().enumerate() {
            if requests[..index].contains(request) {
                self.object(format!("{request:?} is pending twice"));
            }
        }
    }

    /// Checks each guard of a body that starts. Gives the number that `finish_body` takes.
    pub fn start_body(&mut self, caller: Caller, request: Request) -> usize {
        let turn = self.latest_turns[&caller];
        let body = Body {
            request,
            caller,
            has_finished: false,
            turn,
            claimed_after: self.turns[turn].last_event,
            started: self.note(format!("{caller:?} starts the body of {request:?}")),
            is_spent: false,
        };

        let guards = request.tool.guards();
        if let Some(seconds) = guards.lookup_within {
            self.check_lookup(&body, seconds);
        }
        if guards.uses_up_the_lookup {
            self.spend_lookup(&body);
        }
        if let Some(amount) = guards.needs_approval_above
            && request.amount > amount
        {
            self.spend_approval(&body);
        }
        if let Some(max_calls) = guards.max_calls {
            self.check_count(&body, max_calls);
        }

        self.turns[turn].last_event = body.started;
        self.turns[turn].last_event_seconds = self.seconds;
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    pub fn finish_body(&mut self, number: usize) {
        let body = &mut self.bodies[number];
        body.has_finished = true;
        let event = format!("the body of {:?} finishes", body.request);
        self.note(event);
    }

    fn check_lookup(&mut self, body: &Body, within_seconds: u64) {
        let claimed = self.turns[body.turn].last_event_seconds;
        for lookup in &self.bodies {
            let stored = self.turns[lookup.turn].end_seconds.unwrap_or(self.seconds);
            if lookup.is_lookup_for(body) && claimed <= stored + within_seconds {
                return;
            }
        }
        self.object(format!("{:?} ran with no recent lookup", body.request));
    }

    /// Takes the oldest lookup that could count, which leaves the most for later bodies.
    fn spend_lookup(&mut self, body: &Body) {
        let mut last_use = 0;
        for earlier in &self.bodies {
            if earlier.request.tool.guards().uses_up_the_lookup
                && earlier.request.order == body.request.order
                && earlier.started <= body.claimed_after
            {
                last_use = last_use.max(earlier.claimed_after);
            }
        }
        for lookup in &mut self.bodies {
            if lookup.is_lookup_for(body) && !lookup.is_spent && lookup.started > last_use {
                lookup.is_spent = true;
                return;
            }
        }
        let request = body.request;
        self.object(format!("{request:?} ran with no lookup since the last use"));
    }

    fn spend_approval(&mut self, body: &Body) {
        match self.turns[body.turn].approves.clone() {
            Some(pending) if Request::shown_by(&pending) == body.request => self.decide(&pending),
            _ => self.object(format!("{:?} ran without approval", body.request)),
        }
    }

    fn check_count(&mut self, body: &Body, max_calls: usize) {
        if self.bodies_of(body.request.tool) >= max_calls * (1 + self.fresh_starts) {
            self.object(format!("{:?} ran over its limit", body.request));
        }
    }
}

impl Body {
    /// A lookup in the same batch does not count, since nobody has read its result.
    fn is_lookup_for(&self, other: &Self) -> bool {
        self.request.tool == Tool::GetOrder
            && self.request.order == other.request.order
            && self.has_finished
            && self.turn != other.turn
    }
}
