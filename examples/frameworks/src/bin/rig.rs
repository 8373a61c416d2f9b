//! The shop's tools in a rig agent.

use std::error::Error;

use frameworks::{Options, shop, user_approves};
use rig_agent::AgentBuilder;
use rig_core::providers::openai::OpenAIConfig;
use tool_runtime::Pending;
use tool_runtime::rig::{Decision, Tools};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::read()?;
    let config = OpenAIConfig::new(options.key).with_base_url(options.base_url);
    let builder = AgentBuilder::new(config.client().chat(options.model));

    let session = shop()?.bind(()).session();
    let tools = Tools::new(session).with_approver(decide);
    let agent = tools.add_to(builder).default_max_turns(16).build();

    println!("{}", agent.prompt(options.prompt).await?.output());
    Ok(())
}

async fn decide(pending: Pending) -> Decision {
    if user_approves(&pending) {
        Decision::Approve
    } else {
        Decision::Deny("The user said no.".to_owned())
    }
}
