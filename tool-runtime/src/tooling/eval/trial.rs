//! Puts one case to the model and judges the reply.

use std::error::Error;
use std::sync::Arc;

use serde_json::{Value, json};

use super::case::{Case, Earlier, matches};
use super::results::{Trial, VERSION};
use super::settings::Eval;
use super::verdict::Verdict;
use crate::catalog::guard::Guards;
use crate::catalog::tool::Origin;
use crate::catalog::{Catalog, Entry, Tool, Tools};
use crate::dispatch::{Call, Dispatcher, Outcome, Session, digest};
use crate::json::Json;
use crate::output::Output;
use crate::provider::{Api, Choice, Finish, Reply, Turn};
use crate::tooling::file;

type Failure = Box<dyn Error + Send + Sync>;

pub(super) fn without_bodies(tools: &Tools) -> Dispatcher {
    let hollow = |entry: &Entry| {
        let Tool {
            name,
            title,
            description,
            input,
            output,
            effects,
            guards,
            ..
        } = &*entry.tool;
        let tool = Tool {
            name: name.clone(),
            title: title.clone(),
            description: description.clone(),
            input: input.clone(),
            output: output.clone(),
            effects: *effects,
            guards: Guards {
                requires: guards.requires.clone(),
                ..Guards::default()
            },
            origin: Origin::Closure,
            handler: Box::new(file::without_a_body()),
        };
        Entry {
            tool: Arc::new(tool),
            key_sets: entry.key_sets.clone(),
        }
    };
    Catalog::<()>::of(Arc::new(tools.entries.iter().map(hollow).collect())).bind(())
}

pub(super) struct Prepared {
    dispatcher: Dispatcher,
    turn: Turn,
    history: Vec<Value>,
    pub fingerprint: String,
}

impl Eval {
    /// Finds a case's faults before any request is paid for.
    pub(super) fn prepare(&self, case: &Case) -> Result<Prepared, Failure> {
        let dispatcher = match case.tools.as_ref().map(file::from_value).transpose()? {
            Some(own) => own
                .skipped
                .into_iter()
                .next()
                .map_or(Ok(own.catalog.bind(())), Err)?,
            None => self.dispatcher.clone(),
        };
        if let Some(name) = case
            .tool
            .iter()
            .chain(case.earlier.iter().map(|call| &call.name))
            .find(|name| dispatcher.tools.get(name).is_none())
        {
            return Err(dispatcher.tools.explain_unknown(name).into());
        }
        let (api, turn) = (
            self.endpoint.provider.api,
            self.endpoint
                .provider
                .turn_with(&dispatcher.tools, Choice::Auto)?,
        );
        let mut history = vec![api.user_message(&case.request)];
        history.extend(
            case.earlier
                .iter()
                .enumerate()
                .flat_map(|(index, earlier)| exchange(api, &format!("call_{index}"), earlier)),
        );
        let fingerprint = digest([
            self.endpoint
                .body(&self.system, &history, &turn)
                .to_string(),
            json!([case.tool, case.arguments]).to_string(),
        ]);
        Ok(Prepared {
            dispatcher,
            turn,
            history,
            fingerprint,
        })
    }

    pub(super) async fn try_case(
        &self,
        case: &Case,
        Prepared {
            dispatcher,
            turn,
            mut history,
            fingerprint,
        }: Prepared,
    ) -> Result<Trial, Failure> {
        let session = dispatcher.session();
        for Earlier {
            name, arguments, ..
        } in &case.earlier
        {
            session
                .call(name, &arguments.to_string())
                .await
                .into_result()
                .map_err(|error| format!("its earlier call of {name} fails: {error}"))?;
        }
        let reply = self.ask(&mut history, &turn).await?;
        let (verdict, mut recovered) = (judge(case, &reply, &session), None);
        if verdict != Verdict::Correct {
            let outcomes = turn.run(&session, reply.calls()).await;
            if outcomes.iter().any(|outcome| !outcome.is_ok()) {
                history.extend(self.endpoint.provider.api.results(reply.calls(), &outcomes));
                recovered = Some(
                    judge(case, &self.ask(&mut history, &turn).await?, &session)
                        == Verdict::Correct,
                );
            }
        }
        let trace = if verdict == Verdict::Correct {
            Vec::new()
        } else {
            history
        };
        Ok(Trial {
            version: VERSION,
            fingerprint,
            id: case.id.clone(),
            verdict,
            recovered,
            trace,
        })
    }

    async fn ask(&self, history: &mut Vec<Value>, turn: &Turn) -> Result<Reply, Failure> {
        let reply = self
            .endpoint
            .complete(
                &self.endpoint.body(&self.system, history, turn),
                &mut |_| {},
            )
            .await?;
        history.extend_from_slice(reply.history());
        history.extend(
            (*reply.finish() != Finish::Complete).then(|| json!({"incomplete": reply.text()})),
        );
        Ok(reply)
    }
}

fn judge(case: &Case, reply: &Reply, session: &Session) -> Verdict {
    let (expected, call) = match (&case.tool, reply.calls().first()) {
        _ if *reply.finish() != Finish::Complete => return Verdict::Incomplete,
        (None, None) => return Verdict::Correct,
        (None, Some(_)) => return Verdict::NeedlessCall,
        (Some(_), None) => return Verdict::MissingCall,
        (Some(expected), Some(call)) => (expected, call),
    };
    let Some(Entry { tool, .. }) = session
        .dispatcher
        .tools
        .meant(&call.name)
        .filter(|entry| entry.tool.name == *expected)
    else {
        return Verdict::WrongTool;
    };
    let read = tool.read(
        &call.arguments,
        &session.dispatcher.settings.reading,
        &mut Vec::new(),
    );
    let Ok((_, sent)) = read else {
        return Verdict::InvalidArguments;
    };
    let is_right = |(name, expected): (&String, &Value)| {
        let default = tool
            .input
            .root()
            .property(name)
            .and_then(|property| property.node.default.as_ref())
            .map(Json::from);
        matches(expected, sent.get(name)) || matches(expected, sent.get(name).or(default.as_ref()))
    };
    match (case.arguments.iter().all(is_right), reply.calls().len()) {
        (false, _) => Verdict::WrongValues,
        (true, 1) => Verdict::Correct,
        (true, _) => Verdict::NeedlessCall,
    }
}

/// An earlier call and its result, as if the model had made it.
fn exchange(
    api: Api,
    id: &str,
    Earlier {
        name,
        arguments,
        result,
    }: &Earlier,
) -> Vec<Value> {
    let text = arguments.to_string();
    let made = match api {
        Api::Anthropic => {
            json!({"role": "assistant", "content": [{"type": "tool_use", "id": id, "name": name, "input": arguments}]})
        }
        Api::OpenAiResponses => {
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": text})
        }
        _ => {
            json!({"role": "assistant", "tool_calls": [{"type": "function", "id": id, "function": {"name": name, "arguments": text}}]})
        }
    };
    let output = Output::from(
        result
            .as_str()
            .map_or_else(|| result.to_string(), str::to_owned),
    );
    let outcome = Outcome {
        result: Ok(output),
        repairs: Vec::new(),
        pending: None,
    };
    [made]
        .into_iter()
        .chain(api.results(&[Call::new(id, name, text)], &[outcome]))
        .collect()
}
