//! `judge init`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Status;
use super::options::Colour;
use crate::files::{self, shown};
use crate::model::text::visible;
use crate::problem::config::{Config, FILE_NAME};
use crate::problem::{
    USUAL_FOLDERS,
    package::{self, programs_in},
};
use crate::report::console::Console;

macro_rules! samples {
    ($($file:literal),*) => {
        [$((concat!("cases/sample/", $file), include_str!(concat!("../../cases/maze/sample/", $file)))),*]
    };
}

const SAMPLES: [(&str, &str); 6] =
    samples!["01.in", "01.out", "02.in", "02.out", "03.in", "03.out"];

/// Start a problem: write a judge.toml and sample cases. Nothing is overwritten
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Examples:\n  judge init && judge run\n  judge init --blank sorting")]
pub(super) struct Args {
    /// Where [default: here]
    folder: Option<PathBuf>,
    /// For a problem of your own, with no box-pushing cases
    #[arg(long)]
    blank: bool,
}

pub(super) fn run(args: &Args, colour: Colour) -> Result<Status> {
    let mut console = Console::new(false, colour.forced());
    let folder = args.folder.clone().unwrap_or_default();
    let config = Config::file_in(&folder);
    if config.symlink_metadata().is_ok() {
        console
            .line(format!("{} exists already, so nothing was written.", visible(shown(&config))));
        return Ok(Status::Fine);
    }
    // Boards must not get mixed in among someone's own cases.
    let own_cases =
        USUAL_FOLDERS.into_iter().find(|name| !programs_in(&folder.join(name)).is_empty());
    let is_blank = args.blank || own_cases.is_some();
    let text = if folder.join(package::FILE_NAME).is_file() && own_cases == Some("data") {
        include_str!("init/package.toml")
    } else if is_blank {
        include_str!("init/blank.toml")
    } else {
        include_str!("init/box-pushing.toml")
    };
    let text = text.replacen("\"cases\"", &format!("\"{}\"", own_cases.unwrap_or("cases")), 1);
    for (name, text) in
        [(FILE_NAME, text.as_str())].into_iter().chain(SAMPLES.into_iter().filter(|_| !is_blank))
    {
        files::create_new(&folder.join(name), |out| out.write_all(text.as_bytes()))?;
        console.line(format!("wrote {}", visible(shown(&folder.join(name)))));
    }
    if own_cases.is_none() {
        std::fs::create_dir_all(folder.join("cases/sample")).context("cannot make cases/sample")?;
    }
    console.line(match is_blank {
        true => {
            "Next: put pairs such as 1.in and 1.out in the cases folder, then `judge run \
             YOUR_PROGRAM`."
        }
        false => {
            "Next: `judge run` judges the built-in solver, and `judge run YOUR_PROGRAM` yours."
        }
    });
    Ok(Status::Fine)
}
