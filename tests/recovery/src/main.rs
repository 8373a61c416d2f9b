//! The benchmark's command line.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use recovery::{Half, Model, Way};

/// Measure whether a model's next reply is right after a wrong call
#[derive(Parser)]
enum Command {
    /// Put the cases to a model
    Run {
        half: Half,
        way: Way,
        /// The folder for this model's results; a run goes on from what is already there
        results: PathBuf,
        #[command(flatten)]
        model: Model,
    },
    /// Print the tables for a folder that has the results of every way
    Summary { half: Half, results: PathBuf },
}

#[tokio::main]
async fn main() -> Result<()> {
    match Command::parse() {
        Command::Run {
            half,
            way,
            results,
            model,
        } => {
            fs::create_dir_all(&results)?;
            recovery::run(half, way, &model, &results, |trial| {
                eprintln!("{} {}", trial.id, trial.verdict);
            })
            .await?;
        }
        Command::Summary { half, results } => {
            print!("{}", recovery::summary(half, &results).await?)
        }
    }
    Ok(())
}
