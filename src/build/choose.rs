//! Finds the program among the files that someone handed in.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::imports::{imported, imports_of, reach, stem};
use super::language::{Language, Languages};
use super::sources::Sources;
use super::syntax::code_only;
use crate::files::natural_order;
use crate::model::SourceText;
use crate::model::text::some_of;
use crate::problem::Patterns;

const USUAL_NAMES: [&str; 5] = ["main", "__main__", "solution", "solve", "sol"];
const SIDE_WORDS: &str = "test tests old backup bak copy draft tmp temp gen generator brute build \
                          debug plot util utils helper helpers setup notes doc docs html";
const READING_WORDS: &str =
    "cin scanf getc gets getline fstream open input stdin Stdin Scan System.in read Read";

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

/// The stems of the files that read input, themselves or through others.
fn readers<'a>(sources: &[Source<'a>]) -> HashSet<&'a std::ffi::OsStr> {
    let mut users = HashMap::<_, Vec<_>>::new();
    let mut pending = Vec::new();
    for &(file, language) in sources {
        pending.extend(reads(file, language).then(|| stem(&file.name)));
        for import in imports_of(file, language) {
            users.entry(stem(&import).to_owned()).or_default().push(stem(&file.name));
        }
    }
    let mut found = HashSet::new();
    while let Some(reader) = pending.pop() {
        found.insert(reader);
        pending.extend(users.remove(reader).unwrap_or_default());
    }
    found
}

fn reads(file: &SourceText, language: &Language) -> bool {
    // The comments of an editor's template speak of opening and reading.
    let code = if language.entry.is_some() { code_only(&file.text) } else { file.text.clone() };
    READING_WORDS.split(' ').any(|word| code.contains(word))
}

type Source<'a> = (&'a SourceText, &'a Arc<Language>);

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
    "it reads input",
    "the others are named like tests, drafts or helpers",
    "no other file uses it",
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
    let sources: Vec<_> =
        files.iter().filter_map(|file| Some((file, languages.of(&file.name)?))).collect();
    let can_start = |&(file, language): &Source| match (&language.entry, &language.acts) {
        (Some(entry), _) => entry.matches(code_only(&file.text)),
        (_, Some(acts)) => acts.matches(&file.text) || preference.is_picked(&file.name),
        _ => !file.text.trim().is_empty(),
    };
    let mut programs: Vec<_> =
        sources.iter().copied().filter(|source| sources.len() == 1 || can_start(source)).collect();
    // With no entry point anywhere, the compiler is the one to say so.
    programs.extend(sources.first().filter(|_| programs.is_empty()));
    if let [(file, language)] = programs[..] {
        let merits = [true; RULES.len()];
        return vec![Candidate { name: &file.name, language, merits, is_used: false }];
    }

    let users = files.iter().filter(|file| !is_aside(&file.name));
    let used: HashSet<_> =
        languages.iter().flat_map(|language| imported(users.clone(), language)).collect();
    let mut used_stems = HashSet::new();
    for (file, language) in programs.iter().filter(|(file, _)| !is_aside(&file.name)) {
        let imports = imports_of(file, language).into_iter();
        let others = imports.filter(|import| stem(import) != stem(&file.name));
        used_stems.extend(others.map(|import| stem(&import).to_owned()));
    }
    let headers = files.iter().filter_map(|file| {
        Some((file, languages.iter().find(|language| language.is_header(&file.name))?))
    });
    let readers = readers(&sources.iter().copied().chain(headers).collect::<Vec<_>>());

    let candidate = |(age, &(file, language)): (usize, &Source<'a>)| {
        let name = file.name.as_str();
        let is_used = used.contains(name) || used_stems.contains(stem(name));
        let lower = stem(name).to_string_lossy().to_lowercase();
        let delegates =
            || imports_of(file, language).iter().any(|import| readers.contains(stem(import)));
        let merits = [
            preference.is_picked(name),
            reads(file, language) || delegates(),
            !is_aside(name),
            !is_used,
            newest_first && age == 0,
            lower == preference.problem.to_lowercase(),
            USUAL_NAMES.contains(&lower.as_str()),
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

    Some(Sources { choice, ..gather(main, others, files)? })
}

/// `main` with the files that go with it.
fn gather(main: &Candidate, others: &[Candidate], files: &[SourceText]) -> Option<Sources> {
    let language = main.language;
    // A folder with a program of its own holds that program's helpers, not this one's.
    let folders = others
        .iter()
        .filter_map(|other| Path::new(other.name).parent())
        .filter(|theirs| !Path::new(main.name).starts_with(theirs));
    let foreign: HashSet<_> =
        folders.chain(others.iter().map(|other| Path::new(other.name))).collect();
    let is_own = |file: &&SourceText| {
        language.entry.is_none()
            || language.is_header(&file.name)
            || !Path::new(&file.name).ancestors().any(|path| foreign.contains(path))
    };
    let usable =
        files.iter().filter(|file| language.is_header(&file.name) || language.compiles(&file.name));
    let (own, mut borrowed): (Vec<_>, Vec<_>) = usable.partition(is_own);

    // But a helper may have a `main` for trying it out.
    let main = *own.iter().find(|file| file.name == main.name)?;
    let compiled = own.iter().filter(|file| language.compiles(&file.name));
    let mut stems: HashSet<_> = compiled.map(|file| stem(&file.name)).collect();
    borrowed.retain(|file| stems.insert(stem(&file.name)));
    if !borrowed.is_empty() {
        let reached = reach(main, own.iter().chain(&borrowed).copied(), language);
        borrowed.retain(|file| reached.contains(file.name.as_str()));
    }
    let mut files: Vec<_> = own.iter().chain(&borrowed).copied().cloned().collect();
    files.sort_by_cached_key(|file| (file.name != main.name, file.name.clone()));
    let borrowed = borrowed.iter().map(|file| file.name.clone()).collect();
    Some(Sources { borrowed, ..Sources::of(language, files) })
}
