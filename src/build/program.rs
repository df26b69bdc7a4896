//! A program that is ready to run. Solvers, checkers, generators and validators are all this.

use std::path::PathBuf;
use std::sync::Arc;

use super::language::Language;
use crate::model::Limits;
use crate::sandbox::Launch;

/// What came of building.
#[derive(Clone, Debug)]
pub enum Built {
    /// It can run.
    Ready(Program),
    /// It is the author's fault that it cannot; this is the compiler's message.
    Failed(String),
}

/// A program that is ready to run.
#[derive(Clone, Debug)]
pub struct Program {
    /// How it is started.
    pub launch: Launch,
    /// What a lenient build forgave.
    pub forgiven: Vec<String>,
    /// For one built from source: its language and its place in the cache.
    origin: Option<(Arc<Language>, PathBuf)>,
    /// How many files that place held.
    file_count: usize,
}

impl Program {
    pub(super) fn unbuilt(launch: Launch) -> Self {
        Self { launch, forgiven: Vec::new(), origin: None, file_count: 0 }
    }

    pub(super) fn built(
        launch: Launch,
        language: Arc<Language>,
        folder: PathBuf,
        forgiven: Vec<String>,
    ) -> Self {
        let file_count = super::compile::files_in(&folder).len();
        Self { launch, forgiven, origin: Some((language, folder)), file_count }
    }

    /// The same program with more arguments.
    pub fn with_arguments<T: AsRef<str>>(&self, arguments: impl IntoIterator<Item = T>) -> Launch {
        let mut launch = self.launch.clone();
        launch.argv.extend(arguments.into_iter().map(|argument| argument.as_ref().into()));
        launch
    }

    /// `limits` with its language's time factor applied.
    pub fn scaled(&self, limits: Limits) -> Limits {
        match self.origin.as_ref().and_then(|(language, _)| language.time_factor) {
            Some(factor) => limits.with_cpu(limits.cpu.mul_f64(factor)),
            None => limits,
        }
    }

    /// Whether its files are still there. Someone may empty the cache at any moment.
    pub fn is_intact(&self) -> bool {
        self.origin
            .as_ref()
            .is_none_or(|(_, folder)| super::compile::files_in(folder).len() == self.file_count)
    }

    /// Whether `stderr` shows an uncaught exception, which exits like a verdict of "wrong".
    pub fn has_crashed(&self, stderr: &[u8], languages: &super::Languages) -> bool {
        let own = |language: &&Arc<Language>| {
            self.origin.as_ref().is_none_or(|(own, _)| own.id == language.id)
        };
        languages
            .iter()
            .filter(own)
            .filter_map(|language| language.crash.as_ref())
            .any(|crash| crash.matches(stderr))
    }

    /// `text` without the path of the cache, which stack traces give away.
    pub fn without_paths(&self, text: String) -> String {
        match &self.origin {
            Some((_, folder)) => text.replace(&format!("{}/", folder.display()), ""),
            None => text,
        }
    }
}
