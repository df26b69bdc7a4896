//! What the user named as a program.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::choose::{Preference, choose};
use super::language::Languages;
use super::sources::{self, Author, Sources};
use crate::files::{Digest, shown};
use crate::problem::Problem;

/// The name of the built-in solver.
pub const BUILTIN: &str = "builtin";

/// A program that is yet to be made ready.
#[derive(Clone, Debug)]
pub enum Spec {
    /// The built-in solver.
    Builtin,
    /// A binary or a script.
    Executable(PathBuf),
    /// Source files.
    Sources(Sources),
    /// A command line, and the folder that its paths are relative to.
    Command(String, PathBuf),
}

impl Spec {
    /// Reads a solver's name as the command line gives it.
    pub fn of_argument(argument: &Path, problem: &Problem, languages: &Languages) -> Result<Self> {
        let name = argument.to_string_lossy();
        if name == BUILTIN || problem.config.solvers.contains_key(&*name) {
            return Self::of_setting(&name, problem, languages);
        }
        if argument.exists() {
            return Self::of_path(
                &std::path::absolute(argument)?,
                problem,
                languages,
                Author::Stranger,
            );
        }
        if let Some(on_path) = which::which(argument).ok().filter(|_| !name.contains('/')) {
            return Ok(Self::Executable(on_path));
        }
        let names = problem
            .config
            .solvers
            .keys()
            .map(String::as_str)
            .chain([BUILTIN])
            .collect::<Vec<_>>()
            .join(", ");
        let here = std::fs::read_dir(".")
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name().to_string_lossy().into_owned());
        let likeness = |file: &String| strsim::jaro_winkler(file, &name);
        let nearest = here
            .filter(|file| languages.of(file).is_some() && likeness(file) > 0.8)
            .max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
        let advice = match nearest {
            _ if name.contains(' ') => "For a command line, use --cmd.".to_owned(),
            nearest => nearest.map(|file| format!("Did you mean {file}?")).unwrap_or_default(),
        };
        bail!(
            "no such solver: {name}\nA solver is an executable, a source file, a folder of \
             sources or one of these names: {names}. {advice}"
        )
    }

    /// Reads a value in `judge.toml`: a name from `[solvers]`, a path, or else a command line.
    pub fn of_setting(setting: &str, problem: &Problem, languages: &Languages) -> Result<Self> {
        let root = &problem.config.root;
        let setting = problem.config.solvers.get(setting).map_or(setting, String::as_str);
        let path = root.join(setting);
        if setting == BUILTIN {
            Ok(Self::Builtin)
        } else if path.exists() {
            Self::of_path(&path, problem, languages, Author::Setter)
        } else if setting.contains(' ') || which::which(setting).is_ok() {
            Self::of_line(setting, root, languages, Author::Setter)
        } else {
            bail!(
                "{} names {setting}, but {} does not exist",
                problem.config.shown_path(),
                shown(&path)
            )
        }
    }

    /// A command line. If it starts with a source file, that is built and gets the rest.
    pub fn of_line(line: &str, base: &Path, languages: &Languages, author: Author) -> Result<Self> {
        let words =
            shlex::split(line).filter(|_| !super::command::needs_shell(line)).unwrap_or_default();
        if let Some((first, arguments)) = words.split_first()
            && let Some(language) = languages.of(first).filter(|_| base.join(first).is_file())
        {
            let sources = Sources::from_file(&base.join(first), language, author)?;
            return Ok(Self::Sources(Sources { arguments: arguments.to_vec(), ..sources }));
        }
        Ok(Self::Command(line.to_owned(), base.to_owned()))
    }

    /// A file or a folder.
    pub fn of_path(
        path: &Path,
        problem: &Problem,
        languages: &Languages,
        author: Author,
    ) -> Result<Self> {
        if !path.is_dir() {
            return Ok(match languages.of(&path.to_string_lossy()) {
                Some(language) => Self::Sources(Sources::from_file(path, language, author)?),
                None => Self::Executable(path.to_owned()),
            });
        }
        let preference = Preference { pick: None, problem: problem.name.clone() };
        match choose(&sources::in_folder(path, languages, author)?, languages, &preference, false) {
            Some(sources) => {
                Ok(Self::Sources(Sources { folder: Some(path.to_owned()), ..sources }))
            }
            None => bail!("{} holds no source file ({})", shown(path), languages.endings()),
        }
    }

    /// Its source files, if it has any.
    pub fn sources(&self) -> Option<&Sources> {
        if let Self::Sources(sources) = self { Some(sources) } else { None }
    }

    /// The files on disk that it is made of.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Builtin => Vec::new(),
            Self::Executable(path) => vec![path.clone()],
            Self::Sources(Sources { folder, files, .. }) => folder
                .iter()
                .flat_map(|folder| files.iter().map(|file| folder.join(&file.name)))
                .collect(),
            Self::Command(line, base) => super::command::words(line)
                .into_iter()
                .map(|word| base.join(word.text))
                .filter(|path| path.is_file())
                .collect(),
        }
    }

    /// Stands for the program's own content, on any machine.
    pub fn digest(&self) -> Digest {
        let contents = || -> Vec<_> {
            self.files()
                .iter()
                .map(|path| std::fs::File::open(path).and_then(Digest::of_reader).ok())
                .collect()
        };
        match self {
            Self::Builtin => Digest::of(env!("CARGO_PKG_VERSION")),
            Self::Sources(sources) => sources.digest(),
            Self::Executable(_) => Digest::of(&contents()),
            Self::Command(line, _) => Digest::of(&(line, contents())),
        }
    }
}
