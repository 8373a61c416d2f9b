//! Puts one half of the cases to a model, with the wrong calls answered in one way.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde_json::Value;
use tool_runtime::Catalog;
use tool_runtime::agent::Endpoint;
use tool_runtime::provider::{Api, Provider};
use tool_runtime::tooling::eval::{self, Eval, Trial};

use crate::case::{Answers, Case, Half};
use crate::catalogs::Subject;
use crate::relay;
use crate::rmcp_server::RmcpServer;

const SYSTEM_PROMPT: &str = "You are an assistant. You can do nothing and know nothing by \
                             yourself: act and get every fact by calling a tool.";

/// What a wrong call is answered with.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Way {
    /// "500 Internal Server Error", with our definitions of the tools.
    Bare,
    /// rmcp's answer, with its definitions. The cases whose wrong call it runs are left out.
    Rmcp,
    /// Our refusal, with our definitions.
    Ours,
}

impl Way {
    /// Its results file, in the folder of a model.
    pub fn results_in(self, folder: &Path) -> PathBuf {
        folder.join(match self {
            Self::Bare => "bare.jsonl",
            Self::Rmcp => "rmcp.jsonl",
            Self::Ours => "ours.jsonl",
        })
    }
}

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
    fn endpoint(&self, base_url: &str, max_tokens: u32) -> Result<Endpoint> {
        let provider = Provider::new(Api::OpenAiChat)
            .with_model(&self.model)
            .with_llama_cpp(self.llama_cpp);
        Ok(Endpoint::new(provider)?
            .with_base_url(base_url)
            .with_field("max_tokens", max_tokens)
            .with_field("temperature", 0))
    }
}

/// Adds each trial to the way's results file in `folder`, and passes over the cases that it already holds.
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
    let cases = half.cases()?;
    let results = &way.results_in(folder);
    // One catalog after another, so that the server can keep the start of the prompt.
    for subject in Subject::ALL {
        let catalog = subject.catalog()?;
        let own = cases.iter().filter(|case| case.catalog == subject);
        let mut lines = Vec::new();
        let mut base_url = model.base_url.clone();
        if way == Way::Rmcp {
            let server = RmcpServer::start(subject).await?;
            let tools = server.tools().await?;
            base_url = relay::start(&base_url, &tools).await?;
            for case in own {
                if let Some(answers) = server.answers(case).await? {
                    let mut line = case.answered(&answers);
                    line["tools"] = tools.clone().into();
                    lines.push(line);
                }
            }
        } else {
            for case in own {
                let mut answers = our_answers(&catalog, case).await?;
                if way == Way::Bare {
                    answers.error = "500 Internal Server Error".to_owned();
                }
                lines.push(case.answered(&answers));
            }
        }
        // A call is short. Where the right reply is in words, it must not fail for its length.
        let (in_words, calls): (Vec<Value>, Vec<Value>) =
            lines.into_iter().partition(|line| line["tool"].is_null());
        for (lines, max_tokens) in [(calls, 100), (in_words, 300)] {
            let endpoint = model.endpoint(&base_url, max_tokens)?;
            let eval = Eval::new(endpoint, &catalog).with_system(SYSTEM_PROMPT);
            eval.run(&read(&lines)?, results, |trial, _| progress(trial))
                .await?;
        }
    }
    Ok(())
}

async fn our_answers(catalog: &Catalog, case: &Case) -> Result<Answers> {
    let session = catalog.bind(()).session();
    let mut results = Vec::new();
    for call in &case.earlier {
        let outcome = session.call(&call.name, &call.text()).await;
        ensure!(outcome.is_ok(), "{}: {}", case.id, outcome.to_text());
        results.push(outcome.to_text());
    }
    let outcome = session.call(&case.wrong.name, &case.wrong.text()).await;
    ensure!(!outcome.is_ok(), "{}: the wrong call ran", case.id);
    let error = outcome.to_text();
    Ok(Answers { results, error })
}

fn read(lines: &[Value]) -> Result<Vec<eval::Case>> {
    let file: String = lines.iter().map(|line| format!("{line}\n")).collect();
    Ok(eval::Case::read(file.as_bytes())?)
}
