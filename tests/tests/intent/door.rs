//! The two ways in which the caller reaches the shop: a conversation, and MCP with receipts.

use serde_json::Value;
use tool_runtime::{Dispatcher, Session};

use crate::mcp::harness::http::{Running, with_names};

pub enum Door {
    Conversation(Session),
    Receipts { server: Running, caller: String },
}

pub struct Answer {
    pub text: String,
    pub receipt: Option<String>,
}

impl Door {
    pub fn open(dispatcher: Dispatcher, caller: String, uses_receipts: bool) -> Self {
        if uses_receipts {
            let server = Running::start(with_names(dispatcher));
            return Self::Receipts { server, caller };
        }
        Self::Conversation(dispatcher.for_caller(caller).conversation("chat"))
    }

    pub async fn call(&self, tool: &str, mut arguments: Value, receipt: Option<&str>) -> Answer {
        match self {
            Self::Conversation(session) => Answer {
                text: session.call(tool, &arguments.to_string()).await.to_text(),
                receipt: None,
            },
            Self::Receipts { server, caller } => {
                if let Some(receipt) = receipt {
                    arguments["get_receipt"] = receipt.into();
                }
                let result = server.client.call(caller, tool, arguments).await;
                Answer {
                    text: result["content"].to_string(),
                    receipt: result["structuredContent"]["get_receipt"]
                        .as_str()
                        .map(str::to_owned),
                }
            }
        }
    }
}
