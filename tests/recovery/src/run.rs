//! Puts one half of the cases to a model, with the wrong calls answered in one way.

use std::path::Path;

use anyhow::Result;
use tool_runtime::agent::Endpoint;
use tool_runtime::provider::{Api, Provider};
use tool_runtime::tooling::eval::{Case, Eval, Trial};

use crate::case::Half;
use crate::relay;
use crate::way::Way;

const SYSTEM_PROMPT: &str = "You are an assistant. You can do nothing and know nothing by \
                             yourself: act and get every fact by calling a tool.";

/// Room enough for a model that explains itself before it makes the right call.
const MAX_TOKENS: u32 = 300;

/// A model behind OpenAI's Chat API.
#[derive(Clone, Debug, clap::Args)]
pub struct Model {
    /// The model's id
    #[arg(long)]
    pub model: String,
    /// Its server's base URL, which ends in /v1
    #[arg(long, value_name = "URL")]
    pub base_url: String,
    /// The server is llama.cpp
    #[arg(long)]
    pub llama_cpp: bool,
}

impl Model {
    fn endpoint(&self, base_url: &str) -> Result<Endpoint> {
        let provider = Provider::new(Api::OpenAiChat)
            .with_model(&self.model)
            .with_llama_cpp(self.llama_cpp);
        Ok(Endpoint::new(provider)?
            .with_base_url(base_url)
            .with_field("max_tokens", MAX_TOKENS)
            .with_field("temperature", 0))
    }
}

/// Adds each trial to the way's results file in `folder`, and passes over the cases that it already
/// holds.
///
/// # Errors
/// If a case is faulty, a request fails, or the file is from another run.
pub async fn run(
    half: Half,
    way: Way,
    model: &Model,
    folder: &Path,
    mut progress: impl FnMut(&Trial),
) -> Result<()> {
    let results = way.results_in(folder);
    for question in way.questions(half).await? {
        let base_url = match question.edit {
            Some(edit) => relay::start(&model.base_url, edit).await?,
            None => model.base_url.clone(),
        };
        let endpoint = model.endpoint(&base_url)?;
        let cases = Case::read(question.line.to_string().as_bytes())?;
        let eval = Eval::new(endpoint, &question.subject.catalog()?).with_system(SYSTEM_PROMPT);
        eval.run(&cases, &results, |trial, _| progress(trial))
            .await?;
    }
    Ok(())
}
