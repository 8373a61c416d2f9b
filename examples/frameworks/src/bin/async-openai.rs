//! The shop's tools in a loop on async-openai.

use std::error::Error;

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use frameworks::{Options, shop, user_approves};
use serde_json::{Value, json};
use tool_runtime::agent::{Conversation, Step, Stop};
use tool_runtime::provider::{Api, Provider};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::read()?;
    let config = OpenAIConfig::new()
        .with_api_base(options.base_url)
        .with_api_key(options.key);
    let client = Client::with_config(config);

    let api = Api::OpenAiChat;
    let dispatcher = shop()?.bind(()).with_blocking(tokio::task::spawn_blocking);
    let mut conversation = Conversation::new(Provider::new(api), dispatcher.session());
    conversation.say(&options.prompt).await;
    loop {
        match conversation.step().await? {
            Step::Ask(turn) => {
                let messages = conversation.history();
                let mut request = json!({"model": options.model, "messages": messages});
                turn.apply(&mut request);
                let body: Value = client.chat().create_byot(request).await?;
                conversation.receive(&api.read(&body.to_string())?).await?;
            }
            Step::Stop(Stop::Approval(pending)) => {
                if user_approves(&pending) {
                    conversation.approve().await?;
                } else {
                    conversation.deny("The user said no.").await?;
                }
            }
            Step::Stop(Stop::Answer(answer)) => {
                println!("{answer}");
                return Ok(());
            }
            Step::Stop(other) => return Err(format!("the model gave no answer: {other:?}").into()),
        }
    }
}
