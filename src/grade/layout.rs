//! Tells from the names in an export which platform made it, and whose each item is.
//!
//! To add a platform, add a variant, and an arm to [`Platform::claim`] that reads its names.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use yaml_rust2::YamlLoader;

use super::archive::{Archive, Content, Item};
use crate::build::Languages;
use crate::files::{decode, extension};
use crate::model::{Size, Student};

const GRADESCOPE_METADATA: &str = "submission_metadata.yml";
const WRAPPERS: [&str; 7] =
    ["submissions", "students", "class", "source", "src", "export", "download"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Platform {
    Moodle,
    Blackboard,
    Gradescope,
    Canvas,
    /// One file or one folder a student, as LemonLime has too.
    Plain,
}

/// What the name of a top-level file or folder says.
#[derive(Default)]
struct Claim {
    name: String,
    id: String,
    late: bool,
    /// Orders one student's attempts.
    attempt: String,
    /// The student's own name for the file; empty for a folder that the platform made.
    file: String,
}

/// All that one student handed in.
#[derive(Clone, Debug, Default)]
pub(super) struct Bundle {
    pub name: String,
    pub student: Student,
    pub email: String,
    pub items: Vec<Item>,
    pub notes: Vec<String>,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|letter| letter.is_ascii_digit())
}

impl Platform {
    pub fn name(self) -> &'static str {
        match self {
            Self::Moodle => "Moodle",
            Self::Blackboard => "Blackboard",
            Self::Gradescope => "Gradescope",
            Self::Canvas => "Canvas",
            Self::Plain => "",
        }
    }

    fn claim(self, top: &str, is_folder: bool) -> Option<Claim> {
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
            Self::Plain if is_folder => Some(claim(top, "", "")),
            Self::Plain => {
                let stem = top.rsplit_once('.').map_or(top, |(stem, _)| stem);
                Some(claim(stem.strip_suffix(".tar").unwrap_or(stem), "", top))
            }
        }
    }

    /// The platform that explains at least half of the names.
    fn of(tops: &BTreeMap<&str, bool>) -> Self {
        let fits = |platform: &Self| {
            let claims: Vec<_> = tops
                .iter()
                .filter_map(|(top, &is_folder)| platform.claim(top, is_folder))
                .collect();
            // `lab_3_001_alice.c` and `lab_3_002_bob.c` look like one Canvas user with many files.
            let names: BTreeSet<_> = claims.iter().map(|claim| &claim.name).collect();
            let programs: BTreeSet<_> =
                claims.iter().map(|claim| stem(&without_attempt(&claim.file)).to_owned()).collect();
            let is_lookalike = *platform == Self::Canvas && names.len() == 1 && programs.len() > 3;
            !claims.is_empty() && claims.len() * 2 >= tops.len() && !is_lookalike
        };
        [Self::Moodle, Self::Blackboard, Self::Gradescope, Self::Canvas]
            .into_iter()
            .find(fits)
            .unwrap_or(Self::Plain)
    }
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `main-2.cpp` is Canvas's name for the third `main.cpp`.
pub(super) fn without_attempt(file: &str) -> String {
    let base =
        stem(file).rsplit_once('-').filter(|(_, number)| is_number(number) && number.len() <= 2);
    base.map_or_else(|| file.to_owned(), |(base, _)| format!("{base}{}", &file[stem(file).len()..]))
}

/// The names at the top, each with whether it is a folder.
fn tops(items: &[Item]) -> BTreeMap<&str, bool> {
    let mut tops = BTreeMap::new();
    for item in items {
        let (top, is_folder) = item
            .path
            .split_once('/')
            .map_or((&item.path[..], item.content == Content::Folder), |(top, _)| (top, true));
        *tops.entry(top).or_default() |= is_folder;
    }
    tops
}

fn inside(items: &[Item], folder: &str) -> Vec<Item> {
    let inner = |item: &Item| {
        Some(Item {
            path: item.path.strip_prefix(folder)?.strip_prefix('/')?.to_owned(),
            ..item.clone()
        })
    };
    items.iter().filter_map(inner).collect()
}

/// A note or a list that someone left beside the submissions.
fn is_paperwork(top: &str) -> bool {
    let lower = top.to_lowercase();
    ["csv", "toml", "cdf"].contains(&extension(top).as_str())
        || [GRADESCOPE_METADATA, "readme", "readme.md", "readme.txt"].contains(&lower.as_str())
}

/// Steps into a folder that holds the whole class, as long as there is one.
fn unwrapped(mut items: Vec<Item>, languages: &Languages, is_zip: bool) -> Vec<Item> {
    loop {
        let mut outer = tops(&items);
        outer.retain(|top, &mut is_folder| is_folder || !is_paperwork(top));
        // A LemonLime or Cena contest keeps its cases and results beside the sources.
        if outer.contains_key("source") || outer.contains_key("src") {
            outer.retain(|top, _| !["data", "result", "results", "dataconf.xml"].contains(top));
        }
        let Some((&folder, _)) =
            outer.first_key_value().filter(|&(_, &is_folder)| is_folder && outer.len() == 1)
        else {
            return items;
        };
        let within = inside(&items, folder);
        let inner = tops(&within);
        let folders = inner.values().filter(|&&is_folder| is_folder).count();
        let is_program = |name: &&&str| languages.of(name).is_some() || extension(name) == "zip";
        let programs = inner.keys().filter(is_program).count();
        let is_project = inner.keys().any(|name| {
            stem(name).eq_ignore_ascii_case("main")
                || (languages.may_use(name) && languages.of(name).is_none())
        });
        let holds_class = WRAPPERS.contains(&folder.to_lowercase().as_str())
            || Platform::of(&inner) != Platform::Plain
            || (!is_project && programs + folders >= if is_zip { 2 } else { 3 })
            || (is_zip
                && folders == 1
                && programs == 0
                && inner.keys().any(|name| WRAPPERS.contains(name)));
        if !holds_class || Platform::of(&outer) != Platform::Plain {
            return items;
        }
        items = within;
    }
}

/// What was found in an export.
pub(super) struct Sorted {
    pub platform: Platform,
    pub bundles: Vec<Bundle>,
    /// Files that are nobody's submission.
    pub strays: Vec<String>,
}

/// `keeps` says which file names must not be dropped as older attempts.
pub(super) fn sort(
    archive: &mut Archive,
    items: Vec<Item>,
    languages: &Languages,
    keeps: &dyn Fn(&str) -> bool,
) -> Result<Sorted> {
    let items = unwrapped(items, languages, archive.is_zip());
    let mut tops = tops(&items);
    let is_students = |top: &str| {
        [Platform::Moodle, Platform::Blackboard, Platform::Canvas]
            .iter()
            .any(|platform| platform.claim(top, false).is_some())
    };
    let strays: Vec<_> = tops
        .iter()
        .filter(|&(top, &is_folder)| !is_folder && is_paperwork(top) && !is_students(top))
        .map(|(top, _)| (*top).to_owned())
        .collect();
    tops.retain(|top, _| !strays.iter().any(|stray| stray == top));
    let platform = Platform::of(&tops);

    let mut claimed = BTreeMap::<(String, String), Vec<(Claim, Item)>>::new();
    for item in &items {
        let (top, rest) = item.path.split_once('/').unwrap_or((&item.path, ""));
        let Some(&is_folder) = tops.get(top) else { continue };
        // A late submission may have been dropped in by hand.
        let Some(claim) =
            platform.claim(top, is_folder).or_else(|| Platform::Plain.claim(top, is_folder))
        else {
            continue;
        };
        let path = [&claim.file, rest]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("/");
        let owner = (
            claim.id.clone(),
            if claim.id.is_empty() { claim.name.clone() } else { String::new() },
        );
        claimed.entry(owner).or_default().push((claim, Item { path, ..item.clone() }));
    }
    let mut bundles: Vec<_> =
        claimed.into_values().map(|claims| latest(platform, claims, keeps)).collect();
    match platform {
        Platform::Blackboard => name_from_receipts(&mut bundles, archive),
        Platform::Gradescope => {
            if let Some(metadata) = items.iter().find(|item| item.path == GRADESCOPE_METADATA) {
                bundles = name_from_metadata(bundles, archive, metadata)
                    .with_context(|| format!("cannot read {GRADESCOPE_METADATA}"))?;
            }
        }
        _ => {}
    }
    Ok(Sorted {
        platform,
        bundles,
        strays: strays.into_iter().filter(|stray| stray != GRADESCOPE_METADATA).collect(),
    })
}

/// One student's items, less those that a later attempt replaced.
fn latest(
    platform: Platform,
    mut claims: Vec<(Claim, Item)>,
    keeps: &dyn Fn(&str) -> bool,
) -> Bundle {
    claims.sort_by(|(one, _), (other, _)| other.attempt.cmp(&one.attempt));
    let attempts = claims.iter().map(|(claim, _)| &claim.attempt).collect::<BTreeSet<_>>().len();
    let mut bundle = Bundle::default();
    let (mut newest, mut files) = (None, BTreeMap::new());
    for (claim, mut item) in claims {
        let newest = newest.get_or_insert_with(|| {
            bundle.name.clone_from(&claim.name);
            bundle.student =
                Student { id: claim.id.clone(), late: claim.late, ..Student::default() };
            if platform == Platform::Blackboard && attempts > 1 {
                bundle.notes.push(format!(
                    "took the latest of {attempts} attempts, from {}",
                    claim.attempt
                ));
            }
            claim.attempt.clone()
        });
        if platform == Platform::Canvas && attempts > 1 && !keeps(&claim.file) {
            // The files of one program refer to each other by their original names.
            let original = without_attempt(&claim.file);
            let (attempt, file) = files
                .entry(original.clone())
                .or_insert_with(|| (claim.attempt.clone(), claim.file.clone()));
            if *attempt != claim.attempt {
                bundle
                    .notes
                    .push(format!("took {file}, the later attempt, in place of {}", claim.file));
                continue;
            }
            item.path = item.path.replacen(&claim.file, &original, 1);
        }
        if platform != Platform::Blackboard || claim.attempt == *newest {
            bundle.items.push(item);
        }
    }
    bundle
}

/// Blackboard's names start with the assignment's, and only a receipt has the student's own.
fn name_from_receipts(bundles: &mut [Bundle], archive: &mut Archive) {
    let claimed: Vec<_> = bundles
        .iter()
        .map(|bundle| bundle.student.id.clone())
        .filter(|id| !id.is_empty())
        .collect();
    let first = claimed.first().map_or("", String::as_str);
    let mut prefixes = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
    let assignment =
        prefixes.find(|prefix| claimed.iter().all(|id| id.starts_with(prefix))).unwrap_or_default();
    for bundle in bundles.iter_mut().filter(|bundle| !bundle.student.id.is_empty()) {
        let receipt = bundle
            .items
            .extract_if(.., |item| item.path == ".txt")
            .last()
            .filter(|item| item.size < Size::mib(1));
        let receipt = receipt.and_then(|item| archive.read(&item).ok()).unwrap_or_default();
        let receipt = decode(&receipt);
        let named = receipt.lines().next().and_then(|line| {
            let name = line.split_once(':')?.1.trim();
            let user = name.strip_suffix(')')?.rsplit_once('(')?.1;
            bundle.student.id.ends_with(user).then_some((name, user))
        });
        let user = &bundle.student.id[assignment.len()..];
        let (name, user) = named.unwrap_or((user, user));
        (bundle.name, bundle.student.id) = (name.to_owned(), user.to_owned());
    }
}

/// Each member of a team gets a row, and each student their newest submission.
fn name_from_metadata(
    bundles: Vec<Bundle>,
    archive: &mut Archive,
    metadata: &Item,
) -> Result<Vec<Bundle>> {
    anyhow::ensure!(metadata.size < Size::mib(512), "it is too large");
    let documents = YamlLoader::load_from_str(&decode(&archive.read(metadata)?))?;
    let metadata = documents.first().context("it is empty")?;
    let mut bundles: BTreeMap<_, _> =
        bundles.into_iter().map(|bundle| (bundle.name.clone(), bundle)).collect();
    // A submission with no files has no folder.
    for name in
        metadata.as_hash().into_iter().flat_map(|hash| hash.keys()).filter_map(|key| key.as_str())
    {
        bundles
            .entry(name.to_owned())
            .or_insert_with(|| Bundle { name: name.to_owned(), ..Bundle::default() });
    }
    let field = |of: &yaml_rust2::Yaml, key: &str| {
        [format!(":{key}"), key.to_owned()]
            .iter()
            .map(|key| of[key.as_str()].clone())
            .find(|value| !value.is_badvalue())
    };
    let text = |of: &yaml_rust2::Yaml, key: &str| {
        field(of, key).as_ref().and_then(crate::files::yaml_text).unwrap_or_default()
    };
    let mut newest = BTreeMap::new();
    for (folder, bundle) in bundles {
        let facts = &metadata[folder.as_str()];
        let submitters =
            field(facts, "submitters").and_then(yaml_rust2::Yaml::into_vec).unwrap_or_default();
        let mut owners: Vec<_> = submitters
            .iter()
            .map(|who| (text(who, "name"), text(who, "sid"), text(who, "email")))
            .collect();
        owners.extend(owners.is_empty().then(|| (folder.clone(), String::new(), String::new())));
        for owner in owners {
            let order = (text(facts, "created_at"), folder.len(), folder.clone());
            if newest.get(&owner).is_none_or(|(known, _)| order > *known) {
                let (name, id, email) = owner.clone();
                let name = [name, email.clone(), folder.clone()]
                    .into_iter()
                    .find(|name| !name.is_empty())
                    .unwrap_or_default();
                newest.insert(
                    owner,
                    (
                        order,
                        Bundle {
                            name,
                            email,
                            student: Student { id, ..Student::default() },
                            ..bundle.clone()
                        },
                    ),
                );
            }
        }
    }
    Ok(newest.into_values().map(|(_, bundle)| bundle).collect())
}
