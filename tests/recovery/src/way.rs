//! The ways to answer a wrong call, and what a model is shown in each.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use serde_json::Value;

use crate::case::{Case, Half};
use crate::catalogs::Subject;
use crate::ours;
use crate::relay::Edit;
use crate::rmcp_server::RmcpServer;

/// What a wrong call is answered with.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Way {
    /// "500 Internal Server Error", with our definitions of the tools.
    Bare,
    /// rmcp's answer, with its definitions. The cases whose wrong call it runs are left out.
    Rmcp,
    /// Our refusal as JSON, which is the default.
    Json,
    /// Our refusal as plain text.
    Plain,
    /// Our refusal as JSON, and the instruction of a loop that steers. The cases in which it does
    /// not steer are left out.
    Steered,
}

/// One case, as it is put to a model.
pub(crate) struct Question {
    pub id: String,
    pub subject: Subject,
    /// The case as a line for `eval`.
    pub line: Value,
    pub edit: Option<Edit>,
}

impl Way {
    /// Its results file, in the folder of a model.
    pub fn results_in(self, folder: &Path) -> PathBuf {
        folder.join(match self {
            Self::Bare => "bare.jsonl",
            Self::Rmcp => "rmcp.jsonl",
            Self::Json => "json.jsonl",
            Self::Plain => "plain.jsonl",
            Self::Steered => "steered.jsonl",
        })
    }

    /// One catalog's questions follow each other, so that a server can keep the start of the prompt.
    pub(crate) async fn questions(self, half: Half) -> Result<Vec<Question>> {
        let cases = half.cases()?;
        let mut questions = Vec::new();
        for subject in Subject::ALL {
            let rmcp = RmcpServer::start(subject).await?;
            for case in cases.iter().filter(|case| case.catalog == subject) {
                questions.extend(self.question(case, &rmcp).await?);
            }
        }
        Ok(questions)
    }

    /// `None` if this way leaves the case out.
    async fn question(self, case: &Case, rmcp: &RmcpServer) -> Result<Option<Question>> {
        let dispatcher = case.catalog.catalog()?.bind(());
        let dispatcher = dispatcher.with_plain_errors(self == Self::Plain);
        let mut answers = ours::answers(&dispatcher, case).await?;
        let mut edit = None;
        match self {
            Self::Json | Self::Plain => {}
            Self::Bare => answers.error = "500 Internal Server Error".to_owned(),
            Self::Rmcp => {
                let Some(theirs) = rmcp.answers(case).await? else {
                    return Ok(None);
                };
                answers = theirs;
                edit = Some(Edit::Tools(rmcp.tools().await?));
            }
            Self::Steered => {
                let Some(instruction) = ours::steering_instruction(&dispatcher, case).await? else {
                    return Ok(None);
                };
                edit = Some(Edit::Instruction(instruction));
            }
        }

        let mut line = case.answered(&answers);
        // The reply is judged by the schemas that the model saw.
        if let Some(Edit::Tools(tools)) = &edit {
            line["tools"] = tools.clone().into();
        }
        Ok(Some(Question {
            id: case.id.clone(),
            subject: case.catalog,
            line,
            edit,
        }))
    }
}
