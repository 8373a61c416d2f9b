//! Writes the policy that `init` prints.

use std::collections::HashSet;

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};
use tool_runtime::Tool;
use tool_runtime::mcp::client::Connection;

use super::draft::Draft;
use crate::terminal::on_one_line;

pub(super) const INTRODUCTION: &str = r#"# A policy for tool-proxy. Only the tools that are listed here are offered, so delete those that the
# model does not need. Then give the others guards, such as these:
#
#   guards = ['approval']
#   guards = ['limit(successes = 20, within = "1h", scope = caller)']
#
# To ask before a write once untrusted text has been read, give the tools that read such text
# `tags = ["untrusted"]`, and the writes this guard:
#
#   guards = ['not_after(tagged(untrusted), else = approval)']
"#;

fn quoted(text: &str) -> String {
    let builder = TomlStringBuilder::new(text);
    let literal = builder.as_literal().filter(|_| text.contains(['\\', '"']));
    literal.unwrap_or(builder.as_basic()).to_toml_value()
}

pub(super) fn server(draft: &Draft) -> String {
    let mut lines = vec![format!("[servers.{}]", draft.name.to_toml_key())];
    for (key, value) in &draft.settings {
        lines.push(format!("{key} = {}", quoted(value)));
    }
    if !draft.args.is_empty() {
        let args: Vec<String> = draft.args.iter().map(|argument| quoted(argument)).collect();
        lines.insert(2, format!("args = [{}]", args.join(", ")));
    }
    for (table, settings) in [("env", &draft.env), ("headers", &draft.headers)] {
        for (key, value) in settings {
            lines.push(format!("{table}.{} = {}", key.to_toml_key(), quoted(value)));
        }
    }
    if draft.has_an_env_file {
        lines.push("# The proxy reads no `envFile`. Add each of its variables as `env.NAME = \"${NAME}\"`.".into());
    }
    format!("\n{}\n", lines.join("\n"))
}

#[derive(Default)]
pub(super) struct Tools {
    pub text: String,
    taken: HashSet<String>,
}

impl Tools {
    pub(super) fn add(&mut self, server: &str, connection: &Connection) {
        for tool in connection.catalog::<()>().tools() {
            let name = self.free_name(server, tool.name());
            self.text += &format!("\n# {}\n", summary(tool));
            self.text += &format!(
                "[tools.{}]\nserver = {}\n",
                name.to_toml_key(),
                quoted(server)
            );
            if let Some(upstream) = tool.upstream_name().filter(|upstream| *upstream != name) {
                self.text += &format!("upstream = {}\n", quoted(upstream));
            }
        }
        for withheld in connection.withheld() {
            self.text += &format!("\n# {}\n", on_one_line(&withheld.to_string()));
        }
    }

    /// The first server to have a name keeps it.
    fn free_name(&mut self, server: &str, name: &str) -> String {
        let suffix = server.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        let with_its_server = format!("{name:.44}_{suffix:.16}");
        let numbered = (2..).map(|number| format!("{with_its_server}{number}"));
        let mut names = [name.to_owned(), with_its_server.clone()]
            .into_iter()
            .chain(numbered);
        names
            .find(|name| self.taken.insert(name.clone()))
            .unwrap_or_default()
    }
}

fn summary(tool: &Tool) -> String {
    let effect = match (tool.is_read_only(), tool.is_destructive()) {
        (true, _) => "reads",
        (false, false) => "writes",
        (false, true) => "may destroy",
    };
    let first_line = tool.description().trim().lines().next().unwrap_or_default();
    let first_sentence = first_line.split_inclusive(". ").next().unwrap_or_default();
    on_one_line(&format!("({effect}) {:.100}", first_sentence.trim_end()))
}
