//! Forgiving C and C++ that was written on Windows. `lenient.toml` has the fixes.

use std::sync::LazyLock;

use serde::Deserialize;

use super::pattern::Pattern;
use super::stage::Stage;
use super::syntax::{code_only, rename};
use crate::model::SourceText;

pub(super) const FIXES_TEXT: &str = include_str!("lenient.toml");
/// A hidden folder, so that it is not kept with the program.
const FOLDER: &str = ".lenient";
const HEADERS: [(&str, &str); 5] = [
    ("conio.h", include_str!("windows/conio.h")),
    ("iostream.h", include_str!("windows/iostream.h")),
    ("microsoft.h", include_str!("windows/microsoft.h")),
    ("tchar.h", include_str!("windows/tchar.h")),
    ("windows.h", include_str!("windows/windows.h")),
];
const LIKE_TCHAR: [&str; 9] = [
    "dos.h",
    "stdafx.h",
    "pch.h",
    "io.h",
    "process.h",
    "direct.h",
    "targetver.h",
    "sdkddkver.h",
    "crtdbg.h",
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Fix {
    note: String,
    only: Option<String>,
    error: Option<Pattern>,
    warning: Option<Pattern>,
    source: Option<Pattern>,
    given: Option<Pattern>,
    flags: Vec<String>,
    prelude: Option<String>,
    header: Option<String>,
    stand_ins: bool,
    rewrite: Option<(Pattern, String)>,
    append: Option<String>,
}

#[derive(Deserialize)]
struct Fixes {
    free_names: String,
    fix: Vec<Fix>,
}

static FIXES: LazyLock<Fixes> =
    LazyLock::new(|| toml::from_str(FIXES_TEXT).expect("lenient.toml is the judge's own"));
static CLASHES: LazyLock<[Pattern; 2]> = LazyLock::new(|| {
    [
        r"(?:reference to|conflicting types for|redefinition of) \W+(\w+)",
        r"(\w+)(?:\[.*\]| \[.*\])?\W+ redeclared as different",
    ]
    .map(|text| Pattern::from(text.to_owned()))
});
static MISSING_HEADER: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::from(r"error: '?([^:'\n]+)(?:: No such file|' file not found)".to_owned())
});

/// The fixes that one program has been found to need.
pub(super) struct Leniency<'a> {
    language: &'a str,
    applied: Vec<&'static Fix>,
    /// Headers that were included with backslashes or in the wrong letter case.
    misspelled: Vec<String>,
    renamed: Vec<String>,
}

impl<'a> Leniency<'a> {
    pub fn new(language: &'a str) -> Self {
        Self { language, applied: Vec::new(), misspelled: Vec::new(), renamed: Vec::new() }
    }

    /// Takes on the fixes that a build calls for, and returns whether there were new ones.
    pub fn learn(&mut self, stage: &Stage, log: &str) -> bool {
        // Only what follows the kind of message: the rest quotes file names and source.
        let said = |kinds: &[&str]| {
            let lines = log
                .lines()
                .filter_map(|line| kinds.iter().find_map(|kind| Some(&line[line.find(kind)?..])));
            lines.collect::<Vec<_>>().join("\n")
        };
        let (errors, warnings) = (
            said(&["error: ", "undefined reference", "multiple definition"]),
            said(&["warning: "]),
        );
        let in_source = |fix: &Fix, pattern: &Pattern| {
            stage.files.iter().any(|file| {
                pattern.matches(&file.text)
                    && (fix.append.is_none() || pattern.matches(code_only(&file.text)))
            })
        };
        let before = self.notes().len();
        for fix in FIXES
            .fix
            .iter()
            .filter(|fix| fix.only.as_ref().is_none_or(|only| only == self.language))
        {
            let is_needed = (!errors.is_empty()
                && fix.error.as_ref().is_some_and(|pattern| pattern.matches(&errors)))
                || fix.warning.as_ref().is_some_and(|pattern| pattern.matches(&warnings))
                || fix.source.as_ref().is_some_and(|pattern| in_source(fix, pattern));
            let fits = || fix.given.as_ref().is_none_or(|pattern| in_source(fix, pattern));
            if is_needed
                && fits()
                && !self.applied.iter().any(|applied| std::ptr::eq(*applied, fix))
            {
                self.applied.push(fix);
            }
        }
        for header in MISSING_HEADER.captures(&errors) {
            let is_plain = !header.starts_with('/') && !header.contains("..");
            if is_plain
                && proper_name(&header, stage) != header
                && !self.misspelled.contains(&header)
            {
                self.misspelled.push(header);
            }
        }
        for name in CLASHES.iter().flat_map(|pattern| pattern.captures(&errors)) {
            if FIXES.free_names.split_whitespace().any(|free| free == name)
                && !self.renamed.contains(&name)
            {
                self.renamed.push(name);
            }
        }
        self.notes().len() > before
    }

    /// The files with the fixes made, and the flags that go with them.
    pub fn apply(&self, stage: &Stage) -> (Stage, Vec<String>) {
        let mut fixed = stage.clone();
        let mut flags: Vec<String> =
            ["-I", FOLDER, "-include", &format!("{FOLDER}/prelude.h")].map(str::to_owned).into();
        let mut prelude = String::new();
        for fix in &self.applied {
            flags.extend_from_slice(&fix.flags);
            prelude.extend(fix.header.iter().map(|header| format!("#include \"{header}\"\n")));
            prelude.extend(fix.prelude.iter().map(|lines| format!("{lines}\n")));
            for (file, (pattern, new)) in
                fixed.files.iter_mut().filter_map(|file| Some((file, fix.rewrite.as_ref()?)))
            {
                let ending = fix.append.as_ref().filter(|_| pattern.matches(code_only(&file.text)));
                file.text = format!(
                    "{}\n\n{}\n",
                    pattern.replace(&file.text, new),
                    ending.map_or("", String::as_str)
                );
            }
        }
        for (file, name) in (0..fixed.files.len())
            .flat_map(|file| self.renamed.iter().map(move |name| (file, name)))
        {
            fixed.files[file].text = rename(&fixed.files[file].text, name);
        }
        let include = |header: &str| format!("#include \"{header}\"\n");
        let mut headers = vec![("prelude.h".to_owned(), prelude)];
        headers.extend(HEADERS.map(|(name, text)| (name.to_owned(), text.to_owned())));
        if self.applied.iter().any(|fix| fix.stand_ins) {
            headers.extend(LIKE_TCHAR.map(|name| (name.to_owned(), include("tchar.h"))));
            headers.push(("fstream.h".to_owned(), include("iostream.h")));
            headers.push(("corecrt_math_defines.h".to_owned(), include("math.h")));
        }
        headers.extend(
            self.misspelled
                .iter()
                .map(|header| (header.clone(), include(&proper_name(header, stage)))),
        );
        flags.extend(["-iquote", "."].map(str::to_owned));
        fixed.files.extend(
            headers
                .into_iter()
                .map(|(name, text)| SourceText { name: format!("{FOLDER}/{name}"), text }),
        );
        (fixed, flags)
    }

    /// What was forgiven, for the result.
    pub fn notes(&self) -> Vec<String> {
        let misspelled = self.misspelled.iter().map(|header| format!("the spelling of {header}"));
        self.applied
            .iter()
            .map(|fix| fix.note.clone())
            .chain(misspelled)
            .chain(self.renamed.iter().map(|name| format!("`{name}` renamed")))
            .collect()
    }
}

/// What Windows would have found: the student's own file of that name, or else a system header.
fn proper_name(header: &str, stage: &Stage) -> String {
    let lower = header.replace("\\\\", "/").replace('\\', "/").to_lowercase();
    let own = stage
        .files
        .iter()
        .find(|file| std::path::Path::new(&file.name.to_lowercase()).ends_with(&lower));
    own.map_or(lower, |file| file.name.clone())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_pattern_compiles() {
        let patterns = super::FIXES
            .fix
            .iter()
            .flat_map(|fix| [&fix.error, &fix.warning, &fix.source, &fix.given])
            .flatten();
        let rewrites = super::FIXES.fix.iter().filter_map(|fix| Some(&fix.rewrite.as_ref()?.0));
        assert!(patterns.chain(rewrites).all(|pattern| !pattern.matches("")));
    }
}
