//! Finds the program among the files that someone handed in.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::path::Path;

use super::language::{Language, Languages};
use super::sources::{Sources, beside};
use super::syntax::code_only;
use crate::files::natural_order;
use crate::model::SourceText;
use crate::model::text::some_of;
use crate::problem::Patterns;

const USUAL_NAMES: [&str; 5] = ["main", "__main__", "solution", "solve", "sol"];
const SIDE_WORDS: [&str; 13] = [
    "test", "tests", "old", "backup", "bak", "copy", "draft", "tmp", "temp", "gen", "brute",
    "build", "debug",
];

/// What decides between several programs.
#[derive(Default)]
pub struct Preference {
    /// The user's `--pick`.
    pub pick: Option<Patterns>,
    /// The problem's name.
    pub problem: String,
}

impl Preference {
    /// Whether `--pick` matches the file's path or its name.
    pub fn is_picked(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        self.pick.as_ref().is_some_and(|pick| pick.matches(path) || pick.matches(name))
    }

    /// The rules in order, each with whether `name` meets it.
    fn merits(&self, name: &str) -> [(bool, &'static str); 5] {
        let lower = name.to_lowercase();
        let stem = stem(&lower);
        let is_aside =
            lower.split(|sign: char| !sign.is_alphabetic()).any(|word| SIDE_WORDS.contains(&word));
        [
            (self.is_picked(name), "it matches --pick"),
            (!is_aside, "the others are named like tests or drafts"),
            (stem == self.problem.to_lowercase(), "it is named after the problem"),
            (USUAL_NAMES.contains(&stem), "it is named main or solution"),
            (!name.contains('/'), "it is not in a subfolder"),
        ]
    }

    fn order(&self, one: &str, other: &str) -> Ordering {
        let met = |name| self.merits(name).map(|(is_met, _)| is_met);
        let without_ending =
            |name: &str| Path::new(name).with_extension("").to_string_lossy().into_owned();
        met(one)
            .cmp(&met(other))
            .then_with(|| natural_order(&without_ending(one), &without_ending(other)))
            .then_with(|| other.cmp(one))
    }
}

fn stem(name: &str) -> &str {
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
}

/// The names, without their endings, of the files that others pull in.
pub(super) fn imported(files: &[SourceText], language: &Language) -> HashSet<String> {
    let mut names = HashSet::new();
    for file in
        files.iter().filter(|file| language.compiles(&file.name) || language.is_header(&file.name))
    {
        for import in language.imports.iter().flat_map(|imports| imports.captures(&file.text)) {
            let has_ending = language.compiles(&import) || language.is_header(&import);
            let paths = match language.extensions.first().filter(|_| !has_ending) {
                Some(ending) if import.starts_with('.') => vec![format!("{import}.{ending}")],
                Some(ending) => ["", "/__init__"]
                    .map(|inner| format!("{}{inner}.{ending}", import.replace('.', "/")))
                    .to_vec(),
                None => vec![import],
            };
            let paths = paths.iter().flat_map(|path| [beside(&file.name, path), beside("", path)]);
            names.extend(paths.flatten().filter(|name| *name != file.name));
        }
    }
    names
}

/// The program among `files`, or `None` if none of them is a source file.
pub fn choose(
    mut files: Vec<SourceText>,
    languages: &Languages,
    preference: &Preference,
) -> Option<Sources> {
    let sources: Vec<_> =
        files.iter().filter_map(|file| Some((file, languages.of(&file.name)?))).collect();
    let mut programs = sources.clone();
    if sources.len() > 1 {
        let imported: HashSet<_> =
            languages.iter().flat_map(|language| imported(&files, language)).collect();
        programs.retain(|(file, language)| match &language.entry {
            Some(entry) => entry.matches(code_only(&file.text)),
            None => !imported.contains(&file.name) && !file.text.trim().is_empty(),
        });
    }
    // With no entry point anywhere, the compiler is the one to say so.
    let mut ranked = if programs.is_empty() { sources } else { programs.clone() };
    ranked.sort_by(|(one, _), (other, _)| preference.order(&other.name, &one.name));
    let (main, language) =
        ranked.first().map(|&(main, language)| (main.name.clone(), language.clone()))?;
    let rivals: Vec<_> = ranked[1..]
        .iter()
        .filter(|_| !programs.is_empty())
        .map(|(file, _)| file.name.clone())
        .collect();

    let choice = rivals.first().map(|runner_up| {
        let mut rules = preference.merits(&main).into_iter().zip(preference.merits(runner_up));
        let why = rules
            .find(|(its, theirs)| its.0 != theirs.0)
            .map_or("it comes last in natural order", |(its, _)| its.1);
        format!("chose {main} over {}: {why}", some_of(&rivals, 4))
    });
    // A folder with a program of its own holds that program's helpers, not this one's.
    let folder = |name: &str| Path::new(name).parent().unwrap_or("".as_ref()).to_owned();
    let foreign: Vec<_> = rivals
        .iter()
        .map(|rival| folder(rival))
        .filter(|theirs| !Path::new(&main).starts_with(theirs))
        .collect();
    files.retain(|file| {
        let is_foreign = rivals.contains(&file.name)
            || foreign.iter().any(|theirs| Path::new(&file.name).starts_with(theirs));
        language.is_header(&file.name)
            || (language.compiles(&file.name) && (language.entry.is_none() || !is_foreign))
    });
    files.sort_by_key(|file| (file.name != main, file.name.clone()));
    Some(Sources { language, files, choice, folder: None })
}
