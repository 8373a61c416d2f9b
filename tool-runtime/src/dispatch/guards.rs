//! Enforces the guards, in order: prerequisites, rules, limits, approval.

use super::futures::interruptible;
use super::path::{Attempt, Traces, interrupted};
use super::session::Session;
use super::store::{Claim, Need, Refusal, StoreError};
use super::token::digest;
use crate::catalog::describe::duration;
use crate::catalog::guard::{Halt, Prerequisite, Rule, Subjects};
use crate::catalog::tool::Ready;
use crate::catalog::{Decoded, Entry, Tool, invalid_arguments};
use crate::error::{INTERNAL, Problem, ToolError};
use crate::json::Json;
use crate::schema::Problems;
use crate::text::{count, shorten};

impl Attempt<'_> {
    /// `Ok` means that the body must start: the lookups are used up and the call is counted.
    pub(super) async fn pass_guards(
        &self,
        tool: &Tool,
        decoded: &Decoded<'_>,
        traces: &mut Traces,
    ) -> Result<(), ToolError> {
        let (guards, limits) = (&tool.guards, self.session.settings().limits(tool));
        let json = decoded.json.as_ref().unwrap_or(&Json::Null);
        let needs: Vec<Need> = guards
            .requires
            .iter()
            .enumerate()
            .map(|(index, one)| self.need(tool, json, index, one))
            .collect();
        let limit = limits.max_calls.map(|max| (tool.name.as_str(), max));

        if !guards.rules.is_empty() || guards.approval.is_some() {
            // A rule may look into data that only the lookup entitles the caller to.
            self.claim(
                tool,
                json,
                Claim {
                    needs: &needs,
                    limit: None,
                    commit: false,
                },
            )
            .await?;
            let rules = self.pass_rules(tool, &*decoded.ready);
            let cancellation = self.session.context.control.cancellation.as_ref();
            let needs_approval = interruptible(rules, limits.timeout_ms, cancellation)
                .await
                .map_err(|why| interrupted(&why, None))??;
            if needs_approval {
                self.claim(
                    tool,
                    json,
                    Claim {
                        needs: &[],
                        limit,
                        commit: false,
                    },
                )
                .await?;
                return Err(self.hold(tool, json, traces).await);
            }
        }
        self.claim(
            tool,
            json,
            Claim {
                needs: &needs,
                limit,
                commit: true,
            },
        )
        .await
    }

    fn need(
        &self,
        tool: &Tool,
        json: &Json<'_>,
        index: usize,
        prerequisite: &Prerequisite,
    ) -> Need {
        let receipt = self
            .receipts
            .as_ref()
            .map(|all| all.get(index).map_or("", String::as_str));
        let keys = prerequisite
            .keys
            .iter()
            .map(|(theirs, mine)| (theirs, key_value(tool, json, mine)));
        Need {
            key: lookup_key(&prerequisite.tool, keys, receipt),
            within: prerequisite.within_ms,
            use_up: prerequisite.once,
        }
    }

    pub(super) fn lookups(&self, entry: &Entry, json: &Json<'_>) -> Vec<String> {
        let key = |names: &Vec<String>| {
            let keys = names
                .iter()
                .map(|name| (name, key_value(&entry.tool, json, name)));
            lookup_key(&entry.tool.name, keys, self.issues_receipt.as_deref())
        };
        entry.key_sets.iter().map(key).collect()
    }

    async fn claim(&self, tool: &Tool, json: &Json<'_>, claim: Claim<'_>) -> Result<(), ToolError> {
        if claim.needs.is_empty() && claim.limit.is_none() {
            return Ok(());
        }
        match self
            .session
            .ledger()
            .map_err(unavailable)?
            .claim(&claim, self.session.time())
            .await
            .map_err(unavailable)?
        {
            None => Ok(()),
            Some(Refusal::Missing(index)) => {
                Err(self.unmet(tool, json, &tool.guards.requires[index]))
            }
            Some(Refusal::LimitReached) => {
                let calls = count(claim.limit.map_or(0, |(_, max)| max as usize), "call");
                let message = format!(
                    "{} allows {calls} in one conversation, and none is left. Do not call it again; go on with what you have, or tell the user.",
                    tool.name
                );
                Err(ToolError::new("limit_reached", message))
            }
        }
    }

    fn unmet(&self, tool: &Tool, json: &Json<'_>, prerequisite: &Prerequisite) -> ToolError {
        let lookup = self.session.dispatcher.tools.get(&prerequisite.tool);
        let is_secret = |tool: &Tool, name: &str| {
            tool.input
                .root()
                .property(name)
                .is_some_and(|found| found.node.sensitive)
        };
        let keys =
            prerequisite
                .keys
                .iter()
                .map(|(theirs, mine)| match key_value(tool, json, mine) {
                    _ if is_secret(tool, mine)
                        || lookup.is_some_and(|lookup| is_secret(&lookup.tool, theirs)) =>
                    {
                        format!("this call's {mine} as {theirs}")
                    }
                    value if value == "null" => format!("no {theirs}"),
                    value => format!("{theirs} {}", shorten(&value, 200)),
                });
        let with = Some(keys.collect::<Vec<_>>().join(" and "))
            .filter(|keys| !keys.is_empty())
            .map(|keys| format!(" with {keys}"));
        let mut message = prerequisite.message.clone().unwrap_or_else(|| {
            let mut message = format!(
                "Call {}{} first and read its result, then call {} again.",
                prerequisite.tool,
                with.unwrap_or_default(),
                tool.name
            );
            message.extend(
                prerequisite
                    .within_ms
                    .map(|age| format!(" A lookup counts for {}.", duration(age))),
            );
            message
                + if prerequisite.once {
                    " Each lookup allows one call."
                } else {
                    ""
                }
        });
        if self.receipts.is_some() {
            message += &format!(
                " Send the receipt from that new {} result; one that is missing, old, used or for other values is refused.",
                prerequisite.tool
            );
        }
        ToolError::new(
            prerequisite
                .error
                .clone()
                .unwrap_or("precondition_failed".into()),
            message,
        )
        .retryable()
    }

    /// Runs the rules, and says whether the call still needs a person's approval.
    async fn pass_rules(&self, tool: &Tool, ready: &dyn Ready) -> Result<bool, ToolError> {
        let mut failures: Vec<(&Rule, ToolError)> = Vec::new();
        for rule in tool.guards.rules.iter().filter(|rule| rule.on_argument) {
            match self.check(tool, rule, ready).await {
                Err(Halt::Failed(error)) if error.code() == INTERNAL => return Err(error),
                Err(Halt::Failed(error)) => failures.push((rule, error)),
                Ok(()) | Err(Halt::Absent) => {}
            }
        }
        if !failures.is_empty() {
            return Err(together(tool, failures));
        }
        for rule in tool.guards.rules.iter().filter(|rule| !rule.on_argument) {
            if let Err(Halt::Failed(error)) = self.check(tool, rule, ready).await {
                return Err(error);
            }
        }
        let Some(approval) = tool.guards.approval.as_ref().filter(|_| !self.approved) else {
            return Ok(false);
        };
        match &approval.unless {
            // Only a rule that ran and passed waives the approval.
            Some(rule) => Ok(self.check(tool, rule, ready).await.is_err()),
            None => Ok(true),
        }
    }

    async fn check(&self, tool: &Tool, rule: &Rule, ready: &dyn Ready) -> Result<(), Halt> {
        let check = rule.check.ok_or_else(|| {
            Halt::Failed(ToolError::internal("a rule from a catalog file cannot run"))
        })?;
        check(
            &*self.session.settings().state,
            &self.session.context,
            Subjects { tool, rule, ready },
        )
        .await
    }
}

impl Session {
    /// A lookup that cannot be stored still has its result. It just permits nothing.
    pub(super) async fn remember(&self, lookups: &[String]) -> bool {
        let stored = async { self.ledger()?.remember(lookups, self.time()).await };
        stored
            .await
            .inspect_err(|error| tracing::warn!(%error, "a lookup was not stored"))
            .is_ok()
    }
}

/// One failure keeps its rule's own code and message.
fn together(tool: &Tool, mut failures: Vec<(&Rule, ToolError)>) -> ToolError {
    let mut problems = Problems::default();
    for (rule, error) in &failures {
        problems.add(|| Problem::new("rule", rule.parameters.concat(), error.message()));
    }
    match failures.pop() {
        Some((_, only)) if failures.is_empty() => only.with_problems(problems.listed),
        _ => invalid_arguments(&tool.name, problems),
    }
}

/// The value that the body gets for `name`, in canonical form.
fn key_value(tool: &Tool, json: &Json<'_>, name: &str) -> String {
    let default = || {
        tool.input
            .root()
            .property(name)?
            .node
            .default
            .as_ref()
            .map(|value| Json::from(value).canonical())
    };
    json.get(name)
        .map(Json::canonical)
        .or_else(default)
        .unwrap_or_else(|| "null".to_owned())
}

fn lookup_key<'k>(
    tool: &str,
    keys: impl Iterator<Item = (&'k String, String)>,
    receipt: Option<&str>,
) -> String {
    let keys = keys.flat_map(|(name, value)| [name.clone(), value]);
    digest(
        [tool.to_owned()]
            .into_iter()
            .chain(keys)
            .chain(receipt.map(str::to_owned)),
    )
}

pub(super) fn unavailable(error: StoreError) -> ToolError {
    tracing::error!(%error, "a guard could not be checked");
    ToolError::new(
        INTERNAL,
        "The call's conditions cannot be checked right now, so it did not run. Try again shortly.",
    )
    .retryable()
}
