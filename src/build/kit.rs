//! A language together with its toolchain on this machine.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::cache::Cache;
use super::command::{SHELL, needs_shell};
use super::language::Language;
use super::sources::Sources;
use super::template::Values;
use super::toolchain::{self, Toolchain};
use crate::model::Size;
use crate::problem::config::Config;
use crate::sandbox::Launch;

pub(super) struct Kit {
    pub language: Arc<Language>,
    pub toolchain: Toolchain,
    /// What `judge.toml` and the language let its programs read.
    pub extras: Vec<OsString>,
    /// Lets a program see the toolchain.
    equipped: Launch,
}

/// What `[sandbox]` lets every program read.
pub(super) fn extra_reads(config: &Config) -> impl Iterator<Item = OsString> {
    config.sandbox.read.iter().map(|path| config.root.join(path).into())
}

impl Language {
    /// A program in this language that prints 42.
    pub fn hello(self: &Arc<Self>) -> Option<Sources> {
        Some(Sources::single(
            self,
            &format!("hello.{}", self.extensions.first()?),
            self.hello.as_ref()?,
        ))
    }
}

impl Kit {
    pub fn find(language: &Language, config: &Config, cache: &Cache) -> Result<Self> {
        let toolchain = Toolchain::find(language, &config.root, cache)?;
        let named = language.read.iter().flat_map(|path| toolchain::expand(&config.root, path));
        let mut extras: Vec<_> = named.map(OsString::from).chain(extra_reads(config)).collect();
        extras.sort();
        let mut equipped = Launch::default();
        toolchain.equip(&mut equipped);
        Ok(Self { language: Arc::new(language.clone()), toolchain, extras, equipped })
    }

    /// One of the language's commands, ready to start.
    pub fn launch(
        &self,
        command: &str,
        values: Values,
        memory: Size,
        sees_toolchain: bool,
    ) -> Result<Launch> {
        let tool = &self.toolchain.tool;
        let values = values
            .memory(memory)
            .one("tool", tool)
            .one("bin", tool.parent().unwrap_or(tool))
            .many("flags", &self.language.flags);
        let mut launch = if sees_toolchain { self.equipped.clone() } else { Launch::default() };
        launch.read.extend_from_slice(&self.extras);
        let variables = self.language.env.iter();
        launch.env.extend(variables.map(|(name, value)| {
            (name.clone(), values.fill_word(value).to_string_lossy().into_owned())
        }));
        if needs_shell(command) {
            launch.argv =
                vec![SHELL.into(), "-c".into(), values.quoted()?.fill_word(command), "sh".into()];
            return Ok(launch);
        }
        launch.argv = values.fill(command)?;
        let first = launch.argv.first_mut().context("the language's command is empty")?;
        if !first.as_encoded_bytes().contains(&b'/') {
            let is_tool = self.language.tool.0.iter().any(|name| name.as_str() == *first);
            let found = if is_tool {
                Some(self.toolchain.clone())
            } else {
                which::which(&*first).ok().map(|path| Toolchain::plain(&path))
            };
            let found = found.with_context(|| {
                format!(
                    "{} needs {}, which is not on the PATH",
                    self.language.name,
                    Path::new(first).display()
                )
            })?;
            *first = found.tool.clone().into();
            found.equip(&mut launch);
        }
        Ok(launch)
    }
}
