//! Bearer tokens, each for one caller in one role.

use std::collections::HashMap;

use tool_runtime::mcp::{Caller, Server};

/// The caller that each token stands for.
pub type Tokens = HashMap<String, Caller>;

/// Reads `caller:role:token` entries, with commas between them.
pub fn parse(list: &str) -> Result<Tokens, &'static str> {
    let mut tokens = Tokens::new();
    for entry in list.split(',') {
        // Only two colons separate, so a token may hold more.
        let parts: Vec<&str> = entry.trim().splitn(3, ':').collect();
        match parts[..] {
            [caller, role, token] if !token.is_empty() => {
                tokens.insert(token.to_owned(), Caller::new(caller).with_role(role));
            }
            _ => return Err("SUPPORT_TOKENS is a list of caller:role:token, with commas between"),
        }
    }
    Ok(tokens)
}

/// Without tokens, the server is open to whoever can reach it.
pub fn require(server: Server, tokens: Option<Tokens>) -> Server {
    let Some(tokens) = tokens else {
        return server;
    };
    server.with_callers(move |request| {
        let token = request.bearer_token()?;
        tokens.get(token).cloned()
    })
}
