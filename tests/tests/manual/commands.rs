//! The reference of commands and flags is made from the programs' own grammars.

use std::collections::BTreeMap;
use std::path::Path;

use clap::{Arg, Command};
use tool_runtime::cli;

use super::pages::{ROOT, read};

const REWRITE: &str = "UPDATE_SNAPSHOTS=1 cargo test --test integration manual::commands";
const OPENING: &str = "\
# Commands and flags

This page is made from the programs' own definitions, with every feature on. The tables of commands
name each command's flags, and [the last table](#flags) explains them. There, `app` stands for your
application. [The command line](command-line.md) says which features they need.
";

struct Program {
    heading: &'static str,
    grammar: Command,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Usage {
    /// The flag with its value, such as `--audit <FILE>`.
    spelling: String,
    meaning: String,
}

/// The ways in which one flag is used, each with the commands that use it so.
type Usages = BTreeMap<Usage, Vec<String>>;

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('<', "\\<")
}

fn value_name(argument: &Arg) -> String {
    argument.get_value_names().unwrap()[0].to_string()
}

fn flag_name(flag: &Arg) -> String {
    format!("`--{}`", flag.get_long().unwrap())
}

fn shown_arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    let is_claps = |argument: &Arg| ["help", "version"].contains(&argument.get_id().as_str());
    command
        .get_arguments()
        .filter(move |argument| !argument.is_hide_set() && !is_claps(argument))
}

fn meaning(argument: &Arg) -> String {
    let mut text = format!("{}.", argument.get_help().expect("help for each argument"));
    if !argument.get_action().takes_values() {
        return cell(&text);
    }
    let mut choices = Vec::new();
    for choice in argument.get_possible_values() {
        choices.push(format!("`{}`", choice.get_name()));
    }
    if !choices.is_empty() {
        text += &format!(" The values are {}.", choices.join(", "));
    }
    if let [default] = argument.get_default_values()
        && !default.is_empty()
    {
        text += &format!(" The default is `{}`.", default.display());
    }
    cell(&text)
}

fn command_row(command: &Command) -> String {
    let mut usage = command.get_name().to_owned();
    let mut about = cell(&format!("{}.", command.get_about().unwrap()));
    let mut flags = Vec::new();
    for argument in shown_arguments(command) {
        if argument.is_positional() {
            let name = value_name(argument);
            if argument.is_required_set() {
                usage += &format!(" {name}");
            } else {
                usage += &format!(" [{name}]");
            }
            about += &format!(" `{name}`: {}", meaning(argument));
        } else if !argument.is_global_set() {
            flags.push(flag_name(argument));
        }
    }
    format!("| `{usage}` | {about} | {} |\n", flags.join(", "))
}

fn commands(program: &Program) -> impl Iterator<Item = &Command> {
    let all = program.grammar.get_subcommands();
    all.filter(|command| command.get_name() != "help")
}

fn program_section(program: &Program) -> String {
    let mut section = format!("\n## {}\n\n", program.heading);
    let common: Vec<String> = shown_arguments(&program.grammar).map(flag_name).collect();
    if !common.is_empty() {
        section += &format!("Each command also takes {}.\n\n", common.join(", "));
    }
    section += "| Command | What it does | Flags |\n|---|---|---|\n";
    for command in commands(program) {
        section += &command_row(command);
    }
    section
}

fn gather_flags(programs: &[Program]) -> BTreeMap<String, Usages> {
    let mut flags: BTreeMap<String, Usages> = BTreeMap::new();
    for program in programs {
        for command in commands(program) {
            for flag in shown_arguments(command).filter(|flag| !flag.is_positional()) {
                let mut place = program.grammar.get_name().to_owned();
                if !flag.is_global_set() {
                    place += &format!(" {}", command.get_name());
                }
                let usage = Usage {
                    spelling: flag.to_string(),
                    meaning: meaning(flag),
                };
                let usages = flags
                    .entry(flag.get_long().unwrap().to_owned())
                    .or_default();
                let places = usages.entry(usage).or_default();
                if !places.contains(&place) {
                    places.push(place);
                }
            }
        }
    }
    flags
}

fn flags_section(programs: &[Program]) -> String {
    let mut section = "\n## Flags\n\n| Flag | What it does |\n|---|---|\n".to_owned();
    for usages in gather_flags(programs).values() {
        for (Usage { spelling, meaning }, places) in usages {
            let mut label = format!("`{spelling}`");
            if usages.len() > 1 {
                label += &format!(" in `{}`", places.join("`, `"));
            }
            section += &format!("| {label} | {meaning} |\n");
        }
    }
    section
}

fn reference() -> String {
    let mut programs = [
        Program {
            heading: "Your application",
            grammar: cli::grammar().name("app"),
        },
        Program {
            heading: "tool-catalog",
            grammar: cli::grammar_for_files(),
        },
        Program {
            heading: "tool-proxy",
            grammar: tool_proxy::grammar(),
        },
    ];
    let mut page = format!("<!-- To write this page again, run: {REWRITE} -->\n\n{OPENING}");
    for program in &mut programs {
        program.grammar.build();
        page += &program_section(program);
    }
    page + &flags_section(&programs)
}

#[test]
fn the_reference_is_current() {
    let page = Path::new(ROOT).join("docs/commands.md");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some_and(|value| value == "1") {
        std::fs::write(&page, reference()).unwrap();
    }
    assert!(read(&page) == reference(), "run `{REWRITE}`");
}
