//! The languages: `languages.toml`, with the changes that `judge.toml` makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::pattern::Pattern;
use crate::files::extension;
use crate::problem::config::{Config, LanguageConfig, OneOrMany};

pub(super) const BUILT_IN: &str = include_str!("languages.toml");

/// How one language is built and run. `languages.toml` explains the fields.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// Its key in the tables, such as `cpp`.
    #[serde(skip)]
    pub id: String,
    /// Its name for people, such as `C++`.
    pub name: String,
    pub(super) extensions: Vec<String>,
    pub(super) companions: Vec<String>,
    pub(super) headers: Vec<String>,
    pub(super) tool: OneOrMany,
    pub(super) needs: Vec<String>,
    pub(super) install: Option<String>,
    pub(super) probe: Option<String>,
    pub(super) flags: Vec<String>,
    pub(super) build: Option<String>,
    pub(super) precompile: Option<String>,
    pub(super) run: String,
    pub(super) time_factor: Option<f64>,
    pub(super) env: BTreeMap<String, String>,
    pub(super) read: Vec<String>,
    pub(super) entry: Option<Pattern>,
    pub(super) acts: Option<Pattern>,
    pub(super) imports: Option<Pattern>,
    pub(super) clashes: Option<Pattern>,
    pub(super) looks_beside: Option<Pattern>,
    pub(super) crash: Option<Pattern>,
    pub(super) rewrite: Option<(Pattern, String)>,
    pub(super) warm: Option<String>,
    pub(super) plain_names: bool,
    pub(super) lenient: bool,
    pub(super) hello: Option<String>,
}

impl Language {
    fn change(&mut self, to: &LanguageConfig) -> Result<()> {
        if let Some(name) = &to.name {
            self.name.clone_from(name);
        }
        if let Some(extensions) = &to.extensions {
            self.extensions = extensions
                .0
                .iter()
                .map(|ending| ending.trim_start_matches('.').to_lowercase())
                .collect();
        }
        if let Some(tool) = &to.tool {
            (self.tool, self.install) = (tool.clone(), None);
        }
        for flags in to.flags.iter().flat_map(|flags| &flags.0) {
            self.flags
                .extend(shlex::split(flags).context("`flags` has a quote that is not closed")?);
        }
        if let Some(build) = &to.build {
            (self.build, self.precompile) =
                (Some(build.clone()).filter(|build| !build.is_empty()), None);
        }
        if let Some(run) = &to.run {
            self.run.clone_from(run);
        }
        self.time_factor = to.time_factor.map(|factor| factor.0);
        self.env.extend(to.env.clone());
        self.read.extend(to.read.clone());
        ensure!(
            !self.extensions.is_empty() && !self.run.is_empty(),
            "a new language needs `extensions` and `run`"
        );
        self.build.iter().chain([&self.run]).try_for_each(|line| super::template::check(line))?;
        if self.tool.0.is_empty() {
            let first_word = self.build.as_ref().unwrap_or(&self.run).split_whitespace().next();
            self.tool.0.extend(first_word.filter(|word| !word.contains('{')).map(str::to_owned));
        }
        ensure!(!self.tool.0.is_empty(), "a new language needs a `tool`");
        Ok(())
    }

    /// Whether the file is one that the compiler is given.
    pub(super) fn compiles(&self, name: &str) -> bool {
        let ending = extension(name);
        self.extensions.contains(&ending) || self.companions.contains(&ending)
    }

    pub(super) fn is_header(&self, name: &str) -> bool {
        self.headers.contains(&extension(name))
    }
}

/// All the languages that a problem knows.
#[derive(Clone, Debug)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// The built-in ones, changed and extended by `config`.
    pub fn new(config: &Config) -> Result<Self> {
        let mut built_in: BTreeMap<String, Language> = toml::from_str(BUILT_IN)?;
        let mut all = Vec::new();
        for (id, change) in &config.languages {
            let known = built_in.iter().find(|(key, known)| {
                key.eq_ignore_ascii_case(id) || known.name.eq_ignore_ascii_case(id)
            });
            let known =
                known.map(|(key, _)| key.clone()).and_then(|key| built_in.remove_entry(&key));
            let (key, mut language) = known.unwrap_or_else(|| {
                (id.clone(), Language { name: id.clone(), ..Language::default() })
            });
            language.change(change).with_context(|| {
                format!(
                    "{}: [languages.{id}] (built in are c, cpp, rust, python, java, javascript \
                     and go)",
                    config.shown_path()
                )
            })?;
            all.push((key, language));
        }
        // The user's come first, so that they can claim an ending.
        Ok(Self(
            all.into_iter()
                .chain(built_in)
                .map(|(id, language)| Arc::new(Language { id, ..language }))
                .collect(),
        ))
    }

    /// Each of them.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    /// The language that a file's ending tells.
    pub fn of(&self, name: &str) -> Option<&Arc<Language>> {
        let ending = extension(name);
        self.iter().find(|language| language.extensions.contains(&ending))
    }

    /// Whether a file with this name could be part of a program.
    pub fn may_use(&self, name: &str) -> bool {
        self.iter().any(|language| language.compiles(name) || language.is_header(name))
    }

    /// The endings of source files, as a list for a message.
    pub fn endings(&self) -> String {
        let endings = self.iter().filter_map(|language| language.extensions.first());
        endings.map(|ending| format!(".{ending}")).collect::<Vec<_>>().join(", ")
    }
}
