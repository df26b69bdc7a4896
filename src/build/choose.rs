//! Finds the program among the files that someone handed in.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::language::{Language, Languages};
use super::sources::{Sources, beside};
use super::syntax::code_only;
use crate::files::natural_order;
use crate::model::SourceText;
use crate::model::text::some_of;
use crate::problem::Patterns;

const USUAL_NAMES: [&str; 5] = ["main", "__main__", "solution", "solve", "sol"];
const SIDE_WORDS: &str = "test tests old backup bak copy draft tmp temp gen generator brute build \
                          debug plot util utils helper helpers setup notes";
const READING_WORDS: [&str; 15] = [
    "cin",
    "scanf",
    "getchar",
    "fgets",
    "gets(",
    "getline",
    "fstream",
    "open",
    "input",
    "stdin",
    "Stdin",
    "Scan",
    "System.in",
    "read",
    "Read",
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
}

fn is_aside(name: &str) -> bool {
    // `MainTest` is two words.
    let parted = name
        .chars()
        .flat_map(|sign| [sign.is_uppercase().then_some(' '), Some(sign.to_ascii_lowercase())])
        .flatten();
    let words = format!("{} {}", String::from_iter(parted), name.to_lowercase());
    words
        .split(|sign: char| !sign.is_alphabetic())
        .any(|word| SIDE_WORDS.split(' ').any(|side| side == word && !word.is_empty()))
}

/// The names that `file` may mean by its imports.
pub(super) fn imports_of(file: &SourceText, language: &Language) -> Vec<String> {
    let mut paths = Vec::new();
    for import in language.imports.iter().flat_map(|imports| imports.captures(&file.text)) {
        match language
            .extensions
            .first()
            .filter(|_| !language.compiles(&import) && !language.is_header(&import))
        {
            None => paths.push(import),
            Some(ending) if import.starts_with('.') => paths.push(format!("{import}.{ending}")),
            Some(ending) => {
                let modules = import
                    .split(',')
                    .filter_map(|module| module.split_whitespace().next())
                    .map(|module| module.replace('.', "/"));
                paths.extend(modules.flat_map(|module| {
                    [format!("{module}.{ending}"), format!("{module}/__init__.{ending}")]
                }));
            }
        }
    }
    let names = paths.iter().flat_map(|path| [beside(&file.name, path), beside("", path)]);
    names.flatten().filter(|name| *name != file.name).collect()
}

/// The names of the files that others pull in.
pub(super) fn imported<'a>(
    files: impl IntoIterator<Item = &'a SourceText>,
    language: &Language,
) -> HashSet<String> {
    let own = files
        .into_iter()
        .filter(|file| language.compiles(&file.name) || language.is_header(&file.name));
    own.flat_map(|file| imports_of(file, language)).collect()
}

/// A file that could be the main one.
struct Candidate<'a> {
    name: &'a str,
    language: &'a Arc<Language>,
    /// Whether it meets each of [`RULES`].
    merits: [bool; RULES.len()],
    is_used: bool,
}

const RULES: [&str; 8] = [
    "it matches --pick",
    "the others are named like tests, drafts or helpers",
    "no other file uses it",
    "it reads input",
    "it was handed in last",
    "it is named after the problem",
    "it is named main or solution",
    "it is not in a subfolder",
];

fn candidates<'a>(
    files: &'a [SourceText],
    languages: &'a Languages,
    preference: &Preference,
    newest_first: bool,
) -> Vec<Candidate<'a>> {
    let mut sources: Vec<_> =
        files.iter().filter_map(|file| Some((file, languages.of(&file.name)?))).collect();
    let is_alone = sources.len() == 1;
    let has_entry = |&(file, language): &(&SourceText, &Arc<Language>)| {
        language
            .entry
            .as_ref()
            .map_or(!file.text.trim().is_empty(), |entry| entry.matches(code_only(&file.text)))
    };
    let programs: Vec<_> =
        sources.iter().copied().filter(|source| is_alone || has_entry(source)).collect();
    // With no entry point anywhere, the compiler is the one to say so.
    sources.truncate(1);
    let programs = if programs.is_empty() { sources } else { programs };
    let users = files.iter().filter(|file| programs.len() > 1 && !is_aside(&file.name));
    let used: HashSet<_> =
        languages.iter().flat_map(|language| imported(users.clone(), language)).collect();
    let names: HashSet<_> = files.iter().map(|file| &file.name).collect();

    let candidate = |(age, &(file, language)): (usize, &(&'a SourceText, &'a Arc<Language>))| {
        let (name, is_used) = (file.name.as_str(), used.contains(&file.name));
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let delegates = || imports_of(file, language).iter().any(|import| names.contains(import));
        let merits = [
            preference.is_picked(name),
            !is_aside(name),
            !is_used,
            is_alone || READING_WORDS.iter().any(|word| file.text.contains(word)) || delegates(),
            newest_first && age == 0,
            stem == preference.problem.to_lowercase(),
            USUAL_NAMES.contains(&stem.as_str()),
            !name.contains('/'),
        ];
        Candidate { name, language, merits, is_used }
    };
    programs.iter().enumerate().map(candidate).collect()
}

/// The program among `files`, or `None` if none of them is a source file. `newest_first` says that
/// their order tells their age.
pub fn choose(
    files: &[SourceText],
    languages: &Languages,
    preference: &Preference,
    newest_first: bool,
) -> Option<Sources> {
    let mut ranked = candidates(files, languages, preference, newest_first);
    let without_ending =
        |name: &str| Path::new(name).with_extension("").to_string_lossy().into_owned();
    ranked.sort_by(|one, other| {
        let by_name = || natural_order(&without_ending(other.name), &without_ending(one.name));
        let is_compiled = |candidate: &Candidate| candidate.language.entry.is_some();
        other
            .merits
            .cmp(&one.merits)
            .then_with(by_name)
            .then(is_compiled(other).cmp(&is_compiled(one)))
    });
    let (main, others) = ranked.split_first()?;
    let rivals: Vec<_> = others.iter().filter(|other| !other.is_used || main.is_used).collect();
    let choice = rivals.first().map(|runner_up| {
        let rule = (0..RULES.len()).find(|&rule| main.merits[rule] != runner_up.merits[rule]);
        let last_resort = if without_ending(main.name) == without_ending(runner_up.name) {
            "compiled languages come first"
        } else {
            "it comes last in natural order"
        };
        format!(
            "chose {} over {}: {}",
            main.name,
            some_of(rivals.iter().map(|rival| rival.name), 4),
            rule.map_or(last_resort, |rule| RULES[rule])
        )
    });

    // A folder with a program of its own holds that program's helpers, not this one's.
    let folders = rivals
        .iter()
        .filter_map(|rival| Path::new(rival.name).parent())
        .filter(|theirs| !Path::new(main.name).starts_with(theirs));
    let foreign: HashSet<_> =
        folders.chain(rivals.iter().map(|rival| Path::new(rival.name))).collect();
    let language = main.language.clone();
    let belongs = |file: &&SourceText| {
        let is_foreign = language.entry.is_some()
            && Path::new(&file.name).ancestors().any(|path| foreign.contains(path));
        language.is_header(&file.name) || (language.compiles(&file.name) && !is_foreign)
    };
    let mut files: Vec<_> = files.iter().filter(belongs).cloned().collect();
    files.sort_by_cached_key(|file| (file.name != main.name, file.name.clone()));
    Some(Sources { language, files, choice, folder: None, arguments: Vec::new() })
}

impl Sources {
    /// The same without the sources that the main file has no connection to, if there are any.
    pub(super) fn core(&self) -> Option<Self> {
        let mut kept = vec![self.main()];
        let mut scanned = 0;
        while let Some(&file) = kept.get(scanned) {
            // `util.h` stands for `util.cpp` too.
            let imports = imports_of(file, &self.language);
            let is_meant = |other: &&SourceText| {
                imports.iter().any(|import| {
                    Path::new(import).file_stem() == Path::new(&other.name).file_stem()
                })
            };
            let found: Vec<_> = self
                .files
                .iter()
                .filter(is_meant)
                .filter(|other| kept.iter().all(|known| known.name != other.name))
                .collect();
            kept.extend(found);
            scanned += 1;
        }
        let files: Vec<_> = self
            .files
            .iter()
            .filter(|file| self.language.is_header(&file.name) || kept.contains(file))
            .cloned()
            .collect();
        (files.len() < self.files.len()).then(|| Self { files, ..self.clone() })
    }
}
