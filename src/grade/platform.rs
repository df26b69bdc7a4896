//! What the names in each platform's export say.
//!
//! To add a platform, add a variant, and an arm to [`Platform::claim`] that reads its names.

use std::collections::{BTreeMap, BTreeSet};

/// People name files so, but Canvas has no student of such a name.
const TASK_WORDS: [&str; 9] =
    ["hw", "homework", "lab", "task", "ex", "exercise", "assignment", "week", "project"];

/// Who made an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Moodle,
    Blackboard,
    Gradescope,
    Canvas,
    /// One file or one folder a student, as LemonLime has too.
    Plain,
    /// A folder for each section, and in each the plain layout.
    Sections,
}

/// What the name of a top-level file or folder says.
#[derive(Default)]
pub(super) struct Claim {
    pub name: String,
    pub id: String,
    pub late: bool,
    /// Orders one student's attempts.
    pub attempt: String,
    /// The student's own name for the file; empty for a folder that the platform made.
    pub file: String,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|letter| letter.is_ascii_digit())
}

impl Platform {
    /// Each with its name on the command line.
    pub const NAMED: [(&str, Self); 6] = [
        ("plain", Self::Plain),
        ("sections", Self::Sections),
        ("canvas", Self::Canvas),
        ("moodle", Self::Moodle),
        ("blackboard", Self::Blackboard),
        ("gradescope", Self::Gradescope),
    ];

    /// Its name for people; nothing for a layout that was made by hand.
    pub fn name(self) -> &'static str {
        match self {
            Self::Moodle => "Moodle",
            Self::Blackboard => "Blackboard",
            Self::Gradescope => "Gradescope",
            Self::Canvas => "Canvas",
            Self::Plain | Self::Sections => "",
        }
    }

    pub(super) fn claim(self, top: &str, is_folder: bool) -> Option<Claim> {
        let claim = |name: &str, id: &str, file: &str| Claim {
            name: name.to_owned(),
            id: id.to_owned(),
            file: file.to_owned(),
            ..Claim::default()
        };
        match self {
            Self::Moodle => {
                let (who, rest) = top.split_once("_assignsubmission_")?;
                let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
                Some(claim(name, id, rest.split_once('_').map_or("", |(_, file)| file)))
            }
            Self::Blackboard => {
                let (who, rest) = top.split_once("_attempt_")?;
                let (time, file) =
                    rest.split_at_checked(19).filter(|(time, _)| time.split('-').all(is_number))?;
                Some(Claim {
                    attempt: time.to_owned(),
                    ..claim(who, who, file.strip_prefix('_').unwrap_or(file))
                })
            }
            Self::Gradescope => top
                .strip_prefix("submission_")
                .filter(|number| is_folder && is_number(number))
                .map(|_| claim(top, "", "")),
            Self::Canvas => {
                let parts: Vec<_> = top.split('_').collect();
                let is_entry = |at: usize| {
                    at + 2 == parts.len() && ["text.html", "link.html"].contains(&parts[at + 1])
                };
                let at = (1..parts.len()).find(|&at| {
                    is_number(parts[at])
                        && (is_entry(at) || (at + 2 < parts.len() && is_number(parts[at + 1])))
                })?;
                let late = at > 1 && parts[at - 1].eq_ignore_ascii_case("late");
                let (name, file) = (
                    parts[..at - usize::from(late)].join("_"),
                    parts[(at + 2).min(parts.len() - 1)..].join("_"),
                );
                let name = if name.is_empty() { parts[at] } else { &name };
                Some(Claim {
                    late,
                    attempt: format!("{:0>20}", parts[at + 1]),
                    ..claim(name, parts[at], &file)
                })
            }
            Self::Plain | Self::Sections if is_folder => Some(claim(top, "", "")),
            Self::Plain | Self::Sections => {
                let stem = top.rsplit_once('.').map_or(top, |(stem, _)| stem);
                Some(claim(
                    [".tar", ".cpp", ".c", ".py", ".java"]
                        .iter()
                        .find_map(|inner| stem.strip_suffix(inner))
                        .unwrap_or(stem),
                    "",
                    top,
                ))
            }
        }
    }

    /// The platform that explains at least half of the names.
    pub(super) fn of(tops: &BTreeMap<&str, bool>) -> Self {
        let sections =
            tops.iter().filter(|&(top, &is_folder)| is_folder && is_section(top)).count();
        if sections > 1 || (sections, tops.len()) == (1, 1) {
            return Self::Sections;
        }
        let fits = |platform: &Self| {
            let claims: Vec<_> = tops
                .iter()
                .filter_map(|(top, &is_folder)| platform.claim(top, is_folder))
                .collect();
            let is_lookalike = *platform == Self::Canvas && !is_from_canvas(&claims);
            !claims.is_empty() && claims.len() * 2 >= tops.len() && !is_lookalike
        };
        [Self::Moodle, Self::Blackboard, Self::Gradescope, Self::Canvas]
            .into_iter()
            .find(fits)
            .unwrap_or(Self::Plain)
    }
}

pub(super) fn is_section(name: &str) -> bool {
    let lower = name.to_lowercase();
    let mark = ["section", "sec"].iter().find_map(|word| lower.strip_prefix(word));
    mark.is_some_and(|mark| mark.chars().filter(|sign| sign.is_alphabetic()).count() <= 1)
        || name.ends_with('班')
}

/// Many a hand-made name has two numbers in it, such as `ada_2027_01_hw.c` or `lab_3_001_ada.c`.
/// Taking those for Canvas's would merge students, so its ids must behave like ids.
fn is_from_canvas(claims: &[Claim]) -> bool {
    let distinct =
        |key: fn(&Claim) -> String| claims.iter().map(key).collect::<BTreeSet<_>>().len();
    let users = distinct(|claim| claim.id.clone());
    let is_task = |claim: &Claim| {
        TASK_WORDS.contains(
            &claim.name.to_lowercase().trim_end_matches(|sign: char| !sign.is_alphabetic()),
        )
    };
    let is_section_then_student =
        |claim: &Claim| claim.id.len() <= 2 && claim.attempt.trim_start_matches('0').len() >= 5;
    let stems = distinct(|claim| stem(&without_attempt(&claim.file)).to_owned());
    let is_like_users = match users {
        1 => {
            distinct(|claim| claim.file.clone()) * 2 >= claims.len()
                && stems <= 3
                && (stems == 1 || !claims[0].name.contains(char::is_uppercase))
        }
        _ => distinct(|claim| claim.name.clone()) * 2 > users || users == claims.len(),
    };
    is_like_users
        && distinct(|claim| format!("{} {}", claim.id, claim.name)) == users
        && !claims.iter().all(is_task)
        && !(stems > users && claims.iter().all(is_section_then_student))
}

pub(super) fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `main-2.cpp` is Canvas's name for the third `main.cpp`, and `main (2).cpp` a browser's.
pub(super) fn without_attempt(file: &str) -> String {
    let copy = stem(file)
        .strip_suffix(')')
        .and_then(|stem| stem.rsplit_once('('))
        .map(|(base, number)| (base.trim_end(), number));
    let base = copy
        .or(stem(file).rsplit_once('-'))
        .filter(|(_, number)| is_number(number) && number.len() <= 2);
    base.map_or_else(|| file.to_owned(), |(base, _)| format!("{base}{}", &file[stem(file).len()..]))
}
