//! `judge completions`: what shells, `man` and editors need to know about the judge.

use std::io::Write;

use anyhow::Result;
use clap_complete::Shell;

use super::Status;
use crate::problem::config::SCHEMA;

/// Print shell completions, the man page, or the JSON schema of judge.toml
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Examples:
  judge completions bash > ~/.local/share/bash-completion/completions/judge
  judge completions man > ~/.local/share/man/man1/judge.1
  judge completions schema > judge.schema.json")]
pub(super) struct Args {
    /// What to print [default: completions for $SHELL]
    #[arg(value_parser = ["bash", "elvish", "fish", "powershell", "zsh", "man", "schema"])]
    what: Option<String>,
}

pub(super) fn run(args: &Args, mut command: clap::Command) -> Result<Status> {
    let mut text = Vec::new();
    match args.what.as_deref() {
        Some("schema") => text.extend(SCHEMA.bytes()),
        Some("man") => manual(command, &mut text)?,
        shell => {
            let shell = shell
                .and_then(|name| name.parse().ok())
                .or_else(Shell::from_env)
                .unwrap_or(Shell::Bash);
            clap_complete::generate(shell, &mut command, "judge", &mut text);
        }
    }
    std::io::stdout().write_all(&text)?;
    Ok(Status::Fine)
}

/// One page with a section for each command, so that one file is all there is to install.
fn manual(command: clap::Command, out: &mut Vec<u8>) -> Result<()> {
    let page = clap_mangen::Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    page.render_extra_section(out)?;
    for part in command.get_subcommands() {
        let mut section = Vec::new();
        let page =
            clap_mangen::Man::new(part.clone().bin_name(format!("judge {}", part.get_name())));
        page.render_synopsis_section(&mut section)?;
        page.render_description_section(&mut section)?;
        page.render_options_section(&mut section)?;
        page.render_extra_section(&mut section)?;
        let section = String::from_utf8_lossy(&section).replace(".SH ", ".SS ");
        write!(out, ".SH \"JUDGE {}\"\n{section}", part.get_name().to_uppercase())?;
    }
    *out = String::from_utf8_lossy(out)
        .replace(" EXTRA\n", " EXAMPLES\n")
        .replace("\nExamples:\n", "\n")
        .replace("\nExample:\n", "\n")
        .into_bytes();
    Ok(())
}
