//! An old server without an SDK. It sends any list as it is, and exits unless `initialize` is the
//! first thing that it hears.

use std::io::stdin;
use std::time::Duration;

use serde_json::{Value, json};

use crate::folder::Folder;

pub fn serve(folder: &Folder) {
    for (index, line) in stdin().lines().enumerate() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let arguments = &request["params"]["arguments"];
        let result = match request["method"].as_str() {
            Some("initialize") => json!({
                "protocolVersion": "2024-11-05",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "raw", "version": "1"},
            }),
            _ if index == 0 => std::process::exit(1),
            Some("tools/list") => {
                if folder.list()["isRestless"] == true {
                    announce();
                }
                folder.list()
            }
            Some("tools/call") => {
                folder.log("call");
                if arguments["do"] == "announce" {
                    announce();
                }
                arguments["result"].clone()
            }
            _ => continue,
        };
        let response = json!({"jsonrpc": "2.0", "id": request["id"], "result": result});
        println!("{response}");
    }
}

fn announce() {
    let notification = json!({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"});
    println!("{notification}");
}

/// Outlasts any test, but does not stay for good if a test fails to end it.
pub fn linger() {
    std::thread::sleep(Duration::from_secs(120));
}
