//! What a file's name says: whether it is an input or an answer, and of which case.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Input,
    Answer,
}

/// Longer words come first, so that `input1` is not read as `in` and `put1`.
const WORDS: [(&str, Role); 12] = [
    ("expected_output", Role::Answer),
    ("expected-output", Role::Answer),
    ("expected", Role::Answer),
    ("output", Role::Answer),
    ("answer", Role::Answer),
    ("input", Role::Input),
    ("stdout", Role::Answer),
    ("stdin", Role::Input),
    ("inp", Role::Input),
    ("out", Role::Answer),
    ("ans", Role::Answer),
    ("in", Role::Input),
];
const MORE_ANSWER_ENDINGS: [&str; 2] = ["ok", "a"];
const PLAIN_ENDINGS: [&str; 2] = ["txt", "dat"];
const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// What a path was read as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Reading {
    pub role: Role,
    pub case: String,
    /// If not, it counts only when it has a partner: `info.txt` is no input named `fo`.
    pub is_sure: bool,
}

fn word_role(word: &str) -> Option<Role> {
    WORDS.iter().find(|(known, _)| word.eq_ignore_ascii_case(known)).map(|&(_, role)| role)
}

fn folder_role(folder: &str) -> Option<Role> {
    word_role(folder).or_else(|| word_role(folder.strip_suffix(['s', 'S'])?))
}

fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known))
}

fn without_plain_ending(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|(_, ending)| is_among(ending, &PLAIN_ENDINGS))
        .map_or(name, |(stem, _)| stem)
}

/// The role, the rest of the name, and whether that is sure.
fn read_name(name: &str) -> Option<(Role, &str, bool)> {
    let stem = without_plain_ending(name);
    if let Some((case, ending)) = stem.rsplit_once('.') {
        let role =
            word_role(ending).or(is_among(ending, &MORE_ANSWER_ENDINGS).then_some(Role::Answer));
        if let Some(role) = role {
            return Some((role, case, true));
        }
        // Any other ending makes it another kind of file, unless it numbers the case.
        if stem == name && !ending.bytes().all(|letter| letter.is_ascii_digit()) {
            return None;
        }
    }
    let is_apart = |next: Option<char>| next.is_none_or(|next| !next.is_alphabetic());
    let affixes = WORDS.iter().flat_map(|&(word, role)| {
        let before =
            stem.split_at_checked(word.len()).filter(|(head, _)| head.eq_ignore_ascii_case(word));
        let after = stem
            .split_at_checked(stem.len().wrapping_sub(word.len()))
            .filter(|(_, tail)| tail.eq_ignore_ascii_case(word));
        [
            before.map(|(_, case)| {
                (role, case.trim_start_matches(SEPARATORS), is_apart(case.chars().next()))
            }),
            after.map(|(case, _)| {
                (role, case.trim_end_matches(SEPARATORS), is_apart(case.chars().last()))
            }),
        ]
    });
    // Polygon's inputs have no ending at all, and `1.txt` may go with `1_expected.txt`.
    let bare = Some((Role::Input, stem, name.bytes().all(|letter| letter.is_ascii_digit())));
    affixes.flatten().min_by_key(|&(_, _, is_sure)| !is_sure).or(bare)
}

fn join<'a>(folders: impl Iterator<Item = &'a str>, case: &'a str) -> String {
    let name = folders.chain([case]).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
    if name.is_empty() { "input".to_owned() } else { name }
}

/// Reads `path` as one of a pair that lie side by side.
pub(super) fn read_beside(path: &str) -> Option<Reading> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (role, case, is_sure) = read_name(name)?;
    Some(Reading { role, case: join([folder].into_iter(), case), is_sure })
}

/// Reads `path` as one of a pair such as `sample_input_1.txt` and `sample_output_1.txt`.
pub(super) fn read_within(path: &str) -> Option<Reading> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let mut parts: Vec<_> = words(without_plain_ending(name)).collect();
    let (at, role) =
        parts.iter().enumerate().rev().find_map(|(at, word)| Some((at, word_role(word)?)))?;
    parts.remove(at);
    if let Some(next) = parts.get_mut(at) {
        *next = next.trim_start_matches(SEPARATORS);
    }
    Some(Reading { role, case: join([folder].into_iter(), &parts.concat()), is_sure: false })
        .filter(|_| without_plain_ending(name) != name)
}

/// Reads `path` as the input that Polygon would name so, whatever else its name suggests.
pub(super) fn read_as_polygon(path: &str) -> Option<Reading> {
    match path.strip_suffix(".a").or_else(|| path.strip_suffix(".A")) {
        Some(case) => Some(Reading { role: Role::Answer, case: case.to_owned(), is_sure: false }),
        None => Some(Reading { role: Role::Input, case: path.to_owned(), is_sure: false }),
    }
}

/// Reads `path` as one of a pair that may lie in folders such as `in/` and `out/`.
pub(super) fn read_apart(path: &str) -> Option<Reading> {
    let mut folders: Vec<_> = path.split('/').collect();
    let name = folders.pop()?;
    let Some((at, role)) =
        folders.iter().enumerate().rev().find_map(|(at, folder)| Some((at, folder_role(folder)?)))
    else {
        return read_beside(path);
    };
    let (case, is_sure) = match read_name(name) {
        Some((own, case, true)) if own == role || case == name => (case, true),
        // An answer is often named like its input.
        Some((Role::Input, case, true)) if role == Role::Answer => (case, false),
        Some((_, _, true)) => return read_beside(path),
        _ => {
            let stem = without_plain_ending(name);
            (stem, stem != name && !stem.eq_ignore_ascii_case("readme") || !name.contains('.'))
        }
    };
    folders.remove(at);
    Some(Reading { role, case: join(folders.into_iter(), case), is_sure })
}

/// Where the answer to `input` belongs, named as the nearest of `pairs` would name it. All paths
/// are within the cases folder.
pub fn answer_path(input: &Path, pairs: &[(&Path, &Path)]) -> PathBuf {
    let text = input.to_string_lossy();
    let Some(own) = read_apart(&text) else { return input.with_extension("out") };
    let answers_it = |candidate: &String| {
        [read_beside, read_apart, read_within].iter().any(|read| {
            let (input, answer) = (read(&text), read(candidate));
            input.zip(answer).is_some_and(|(input, answer)| {
                answer.role == Role::Answer && answer.case == input.case
            })
        })
    };
    let shared =
        |other: &Path| other.iter().zip(input).take_while(|(one, other)| one == other).count();
    let mut pairs = pairs.to_vec();
    pairs.sort_by_key(|(other, _)| std::cmp::Reverse(shared(other)));
    let by_example = pairs.iter().flat_map(|(other_input, other_answer)| {
        let (one, other) = (other_input.to_string_lossy(), other_answer.to_string_lossy());
        let renumbered =
            (shape(other_input) == shape(input)).then(|| renumber(&text, &one, &other));
        renumbered.into_iter().chain(by_analogy(&text, &one, &other))
    });
    let plain = own.case + ".out";
    let mut candidates = by_example.chain([usual_answer(&text), format!("{text}.a")]);
    candidates.find(answers_it).unwrap_or(plain).into()
}

/// Splits a path into its numbers and what lies between them.
fn numbers(path: &str) -> impl Iterator<Item = &str> {
    let runs =
        path.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    runs.filter_map(|run| std::str::from_utf8(run).ok())
}

/// What paths that differ only in their numbers have in common.
pub(super) fn shape(path: &Path) -> String {
    let is_number = |run: &str| run.starts_with(|sign: char| sign.is_ascii_digit());
    numbers(&path.to_string_lossy()).map(|run| if is_number(run) { "0" } else { run }).collect()
}

/// An example's answer, with the numbers of `input` in place of those of the example's.
fn renumber(input: &str, example_input: &str, example_answer: &str) -> String {
    let mut changes = numbers(example_input)
        .zip(numbers(input))
        .filter(|(from, _)| from.starts_with(|sign: char| sign.is_ascii_digit()))
        .peekable();
    numbers(example_answer)
        .map(|run| changes.next_if(|(from, _)| *from == run).map_or(run, |(_, to)| to))
        .collect()
}

/// Splits a path into its words and what lies between them.
fn words(path: &str) -> impl Iterator<Item = &str> {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic();
    let runs = path.as_bytes().chunk_by(move |one, other| is_letter(one) == is_letter(other));
    runs.filter_map(|run| std::str::from_utf8(run).ok())
}

/// Changes the words of `input` that differ between an example's input and its answer.
fn by_analogy(input: &str, example_input: &str, example_answer: &str) -> Option<String> {
    if let Some(added) = example_answer.strip_prefix(example_input) {
        return Some(format!("{input}{added}"));
    }
    let changes: Vec<_> =
        words(example_input).zip(words(example_answer)).filter(|(from, to)| from != to).collect();
    let change = |word| changes.iter().find(|(from, _)| *from == word).map(|&(_, to)| to);
    swap_words(input, change)
}

fn usual_answer(input: &str) -> String {
    let usual = |word: &str| match word {
        "in" | "inp" => Some("out"),
        "IN" | "INP" => Some("OUT"),
        "In" | "Inp" => Some("Out"),
        "input" => Some("output"),
        "INPUT" => Some("OUTPUT"),
        "Input" => Some("Output"),
        "inputs" => Some("outputs"),
        "stdin" => Some("stdout"),
        _ => None,
    };
    swap_words(input, usual).unwrap_or_default()
}

/// Swaps the name of the last folder that has a role, and the one word that gives the file its own.
fn swap_words<'a>(path: &'a str, swap: impl Fn(&'a str) -> Option<&'a str>) -> Option<String> {
    let mut parts: Vec<_> = path.split('/').collect();
    let name = parts.pop()?;
    if let Some(folder) = parts.iter_mut().rev().find(|folder| folder_role(folder).is_some()) {
        *folder = swap(folder).unwrap_or(folder);
    }
    let name: Vec<_> = words(name).collect();
    let case = read_name(&name.concat()).map(|(_, case, _)| case.to_owned());
    let mut swapped = (0..name.len()).rev().filter_map(|at| {
        Some([&name[..at].concat(), swap(name[at])?, &name[at + 1..].concat()].concat())
    });
    let keeps_case = |new: &String| {
        read_name(new)
            .is_some_and(|(role, new, _)| role == Role::Answer && Some(new) == case.as_deref())
    };
    let name = swapped.find(keeps_case).unwrap_or_else(|| name.concat());
    let result = join(parts.into_iter(), &name);
    (result != path).then_some(result)
}
