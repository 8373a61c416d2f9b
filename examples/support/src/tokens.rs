//! Bearer tokens, each for one caller in one role.

use std::collections::HashMap;

use tool_runtime::mcp::{Caller, Server};

pub type Tokens = HashMap<String, Caller>;

/// Reads `caller:role:token` entries, with commas between them.
pub fn parse(list: &str) -> Result<Tokens, &'static str> {
    let entry = |entry: &str| match entry.trim().splitn(3, ':').collect::<Vec<_>>()[..] {
        [caller, role, token] if !token.is_empty() => {
            Ok((token.to_owned(), Caller::new(caller).with_role(role)))
        }
        _ => Err("SUPPORT_TOKENS is a list of caller:role:token, with commas between"),
    };
    list.split(',').map(entry).collect()
}

/// Without tokens, the server is open to whoever can reach it.
pub fn require(server: Server, tokens: Option<Tokens>) -> Server {
    match tokens {
        Some(tokens) => {
            server.with_callers(move |request| tokens.get(request.bearer_token()?).cloned())
        }
        None => server,
    }
}
