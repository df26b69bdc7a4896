//! A program that is ready to run. Solvers, checkers, generators and validators are all this.

use std::path::PathBuf;
use std::sync::Arc;

use super::language::Language;
use crate::model::{Limits, SourceText};
use crate::sandbox::{Folder, Launch};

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
    launch: Launch,
    /// What a lenient build forgave.
    pub forgiven: Vec<String>,
    /// For one built from source: its language and its place in the cache.
    origin: Option<(Arc<Language>, PathBuf)>,
    /// How many files that place held.
    file_count: usize,
    /// Files that it needs in its working folder.
    brought: Arc<[SourceText]>,
}

impl Program {
    pub(super) fn unbuilt(launch: Launch) -> Self {
        Self { launch, forgiven: Vec::new(), origin: None, file_count: 0, brought: Arc::default() }
    }

    pub(super) fn built(
        launch: Launch,
        language: Arc<Language>,
        folder: PathBuf,
        forgiven: Vec<String>,
    ) -> Self {
        let file_count = super::compile::files_in(&folder).len();
        Self {
            launch,
            forgiven,
            origin: Some((language, folder)),
            file_count,
            brought: Arc::default(),
        }
    }

    pub(super) fn bringing(self, files: Vec<SourceText>) -> Self {
        Self { brought: files.into(), ..self }
    }

    /// Puts in `folder` what it needs there, and returns how it is started.
    pub fn move_into(&self, folder: &mut Folder) -> std::io::Result<&Launch> {
        self.brought.iter().try_for_each(|file| folder.put(&file.name, file.text.as_bytes()))?;
        Ok(&self.launch)
    }

    /// The same program with more arguments.
    pub fn with_arguments<T: AsRef<str>>(&self, arguments: impl IntoIterator<Item = T>) -> Self {
        let mut program = self.clone();
        program.launch.argv.extend(arguments.into_iter().map(|argument| argument.as_ref().into()));
        program
    }

    /// The same with each value where its arguments have `{name}`, or else after them all.
    pub fn with_values(&self, values: &[(&str, String)]) -> Self {
        let mut program = self.clone();
        for argument in &mut program.launch.argv {
            for (name, value) in values {
                if let Some(text) = argument.to_str() {
                    *argument = text.replace(&format!("{{{name}}}"), value).into();
                }
            }
        }
        if program.launch == self.launch {
            self.with_arguments(values.iter().map(|(_, value)| value))
        } else {
            program
        }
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
