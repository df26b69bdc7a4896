//! The source files of one program, read into memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::imports::{imports_of, reach};
use super::language::{Language, Languages};
use crate::files::{self, Digest, decode, is_litter, name_text, shown};
use crate::model::{Size, SourceText};

/// The most source text that one submission may have.
pub const MOST_SOURCE: Size = Size::mib(16);

/// Folders that hold what a tool made or fetched, not what a student wrote.
const GENERATED: [&str; 8] = [
    "node_modules",
    "__pycache__",
    "site-packages",
    "venv",
    "target",
    "cmakefiles",
    "cmake-build-debug",
    "cmake-build-release",
];

/// Whether a file or folder with this name is not to be looked into.
pub fn is_ignored(name: &std::ffi::OsStr) -> bool {
    is_litter(name) || GENERATED.iter().any(|folder| name.eq_ignore_ascii_case(folder))
}

/// A source file as UTF-8 with LF line ends.
pub fn source_text(name: String, bytes: &[u8]) -> SourceText {
    let text = decode(bytes).replace("\r\n", "\n");
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
    SourceText { name, text: text.trim_end_matches('\x1a').to_owned() }
}

/// How far the links in a folder of sources are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// Whoever set the problem: links lead anywhere.
    Setter,
    /// A stranger: only links that stay inside the folder are followed.
    Stranger,
}

/// One program.
#[derive(Clone, Debug)]
pub struct Sources {
    /// Its language.
    pub language: Arc<Language>,
    /// Its files; the first is the main one.
    pub files: Vec<SourceText>,
    /// Those of them that may be another program's instead.
    pub(super) borrowed: Vec<String>,
    /// If there were other programs beside it: how it was chosen.
    pub choice: Option<String>,
    /// The folder that the files were read from, if they were on disk.
    pub folder: Option<PathBuf>,
    /// What it is started with.
    pub arguments: Vec<String>,
}

impl Sources {
    pub(super) fn of(language: &Arc<Language>, files: Vec<SourceText>) -> Self {
        Self {
            language: language.clone(),
            files,
            borrowed: Vec::new(),
            choice: None,
            folder: None,
            arguments: Vec::new(),
        }
    }

    /// A program of one file.
    pub fn single(language: &Arc<Language>, name: &str, text: &str) -> Self {
        Self::of(language, vec![SourceText { name: name.to_owned(), text: text.to_owned() }])
    }

    /// The file at `path`, with the headers beside it that it includes.
    pub fn from_file(path: &Path, language: &Arc<Language>, author: Author) -> Result<Self> {
        let folder = path.parent().unwrap_or(path);
        let mut room = MOST_SOURCE;
        let name = name_text(path.file_name().unwrap_or_default().as_encoded_bytes());
        let mut files = vec![read(path, name, &mut room)?];
        let mut scanned = 0;
        while let Some(file) = files.get(scanned) {
            // The file beside a stranger's may be a classmate's, so only headers come along.
            let wanted = imports_of(file, language);
            let may_come = |name: &str| {
                language.is_header(name) || (author == Author::Setter && language.compiles(name))
            };
            for name in wanted {
                let header = folder.join(&name);
                let is_new = files.iter().all(|file| file.name != name);
                if is_new
                    && may_come(&name)
                    && header.is_file()
                    && may_follow(&header, folder, author)
                {
                    files.push(read(&header, name, &mut room)?);
                }
            }
            scanned += 1;
        }
        Ok(Self { folder: Some(folder.to_owned()), ..Self::of(language, files) })
    }

    /// Stands for what the program is, whatever its files are called.
    pub fn digest(&self) -> Digest {
        let mut texts: Vec<_> = self.files.iter().map(|file| file.text.trim()).collect();
        texts.sort_unstable();
        Digest::of(&(&self.language.id, texts, &self.arguments))
    }

    pub(super) fn main(&self) -> &SourceText {
        &self.files[0]
    }

    /// The same without what it borrowed, if it did.
    pub(super) fn own_part(&self) -> Option<Self> {
        self.part(|name| !self.borrowed.iter().any(|borrowed| borrowed == name))
    }

    /// The same without the sources that the main file has no connection to, if there are any.
    pub(super) fn core(&self) -> Option<Self> {
        let reached = reach(self.main(), &self.files, &self.language);
        self.part(|name| self.language.is_header(name) || reached.contains(name))
    }

    fn part(&self, keeps: impl Fn(&str) -> bool) -> Option<Self> {
        let files: Vec<_> = self.files.iter().filter(|file| keeps(&file.name)).cloned().collect();
        (files.len() < self.files.len()).then(|| Self { files, ..self.clone() })
    }
}

fn may_follow(path: &Path, folder: &Path, author: Author) -> bool {
    // A link that changes the ending could pass a case's file off as a source.
    let stays_inside = |(real, folder): (PathBuf, PathBuf)| {
        real.starts_with(folder) && files::extension(real) == files::extension(path)
    };
    author == Author::Setter
        || path.canonicalize().ok().zip(folder.canonicalize().ok()).is_some_and(stays_inside)
}

fn read(path: &Path, name: String, room: &mut Size) -> Result<SourceText> {
    let failed = || format!("cannot read {}", shown(path));
    let size = path.metadata().with_context(failed)?.len();
    ensure!(
        size <= room.0,
        "{} is too large: a program's sources may have {MOST_SOURCE} in all",
        shown(path)
    );
    room.0 -= size;
    Ok(source_text(name, &std::fs::read(path).with_context(failed)?))
}

/// The files under `folder` that could be part of a program.
pub(super) fn in_folder(
    folder: &Path,
    languages: &Languages,
    author: Author,
) -> Result<Vec<SourceText>> {
    let (mut files, mut room) = (Vec::new(), MOST_SOURCE);
    let entries = WalkDir::new(folder)
        .follow_links(author == Author::Setter)
        .min_depth(1)
        .sort_by_file_name();
    for entry in entries.into_iter().filter_entry(|entry| !is_ignored(entry.file_name())) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => bail!("cannot read {}: {error}", shown(folder)),
        };
        let name = name_text(entry.relative_path().as_os_str().as_encoded_bytes());
        if languages.may_use(&name)
            && entry.path().is_file()
            && may_follow(entry.path(), folder, author)
        {
            files.push(read(entry.path(), name, &mut room)?);
        }
    }
    Ok(files)
}
