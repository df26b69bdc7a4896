//! A program's files as the compiler gets them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::sources::Sources;
use super::template::Values;
use super::{imports, syntax};
use crate::files::extension;
use crate::model::SourceText;

/// The name of what a compiler makes.
pub(super) const EXECUTABLE: &str = "judged-program";

/// Where a build may leave options for running.
pub(super) const HINTS: &str = "judged-hints";

#[derive(Clone)]
pub(super) struct Stage {
    /// The main file first.
    pub files: Vec<SourceText>,
    /// The ones that are named on the command line.
    compiled: Vec<String>,
    /// Each new name with the student's own.
    renamed: Vec<(String, String)>,
    class: Option<String>,
    root: PathBuf,
}

impl Stage {
    pub fn new(sources: &Sources) -> Self {
        let language = &sources.language;
        let included = if language.headers.is_empty() || sources.files.len() == 1 {
            HashSet::new()
        } else {
            imports::imported(&sources.files, language)
        };
        let root = imports::root(&sources.files, language).to_owned();
        let mut stage = Self {
            files: Vec::new(),
            compiled: Vec::new(),
            renamed: Vec::new(),
            class: None,
            root,
        };
        for (index, file) in sources.files.iter().enumerate() {
            let mut name = file.name.clone();
            if index == 0 || (language.compiles(&name) && !included.contains(&name)) {
                // Compilers go by the ending, and Windows does not mind its letter case.
                let mut path = Path::new(&name).with_extension(extension(&name));
                if language.plain_names && (index == 0 || !name.contains("_test.")) {
                    path.set_file_name(format!("source{index}.{}", extension(&name)));
                }
                if language.run.contains("{class}") {
                    let names = syntax::java_names(&file.text);
                    path = names.public.map_or(path.clone(), |class| {
                        path.with_file_name(format!("{class}.{}", extension(&name)))
                    });
                    stage.class = stage.class.or(names.main.filter(|_| index == 0));
                }
                name = path.to_string_lossy().into_owned();
                if stage.compiled.contains(&name) {
                    continue;
                }
                stage.compiled.push(name.clone());
                stage
                    .renamed
                    .extend((name != file.name).then(|| (name.clone(), file.name.clone())));
            }
            let text = language.rewrite.as_ref().map_or_else(
                || file.text.clone(),
                |(pattern, new)| pattern.replace(&file.text, new),
            );
            stage.files.push(SourceText { name, text });
        }
        stage
    }

    /// Adds the placeholders that name files, for a copy of them in `folder`.
    pub fn values(&self, values: Values, folder: &Path) -> Values {
        let main = Path::new(&self.files[0].name);
        let sources = self.compiled.iter().map(PathBuf::from);
        let siblings = sources.clone().filter(|source| source.parent() == main.parent());
        let stem = main.file_stem().unwrap_or_default().to_string_lossy();
        values
            .one("dir", folder)
            .one("root", folder.join(&self.root))
            .one("main", folder.join(main))
            .one("exe", folder.join(EXECUTABLE))
            .one("class", self.class.as_deref().unwrap_or(&stem))
            .many("sources", sources.map(|source| folder.join(source)))
            .many("siblings", siblings.map(|source| folder.join(source)))
    }

    /// A compiler's message with the names that the student gave the files.
    pub fn with_own_names(&self, log: &str) -> String {
        let log = self
            .files
            .iter()
            .fold(log.to_owned(), |log, file| log.replace(&format!("./{}", file.name), &file.name));
        self.renamed
            .iter()
            .fold(log, |log, (new, own)| log.replace(&format!("{new}:"), &format!("{own}:")))
    }
}
