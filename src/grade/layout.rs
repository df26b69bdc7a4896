//! Sorts the items of an export by whose they are.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::archive::{Archive, Content, Item};
use super::platform::{Claim, Platform, is_section, stem, without_attempt};
use super::submitters::{RECEIPT, name_from_metadata, name_from_receipts};
use crate::build::Languages;
use crate::files::extension;
use crate::model::Student;

const GRADESCOPE_METADATA: &str = "submission_metadata.yml";
const WRAPPERS: [&str; 7] =
    ["submissions", "students", "class", "source", "src", "export", "download"];

/// All that one student handed in.
#[derive(Clone, Debug, Default)]
pub(super) struct Bundle {
    pub name: String,
    pub student: Student,
    pub email: String,
    pub items: Vec<Item>,
    pub notes: Vec<String>,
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
    ["csv", "xls", "xlsx", "toml"].contains(&extension(top).as_str())
        || [GRADESCOPE_METADATA, "readme", "readme.md", "readme.txt"].contains(&lower.as_str())
}

/// Steps into a folder that holds the whole class, as long as there is one. The documents that
/// lay beside it go to `strays`.
fn unwrapped(
    mut items: Vec<Item>,
    languages: &Languages,
    is_zip: bool,
    strays: &mut Vec<String>,
) -> Vec<Item> {
    let is_program = |name: &str| languages.of(name).is_some() || extension(name) == "zip";
    loop {
        let mut outer = tops(&items);
        // A LemonLime or Cena contest keeps its cases and results beside the sources.
        if outer.contains_key("source") || outer.contains_key("src") {
            outer.retain(|top, _| {
                !["data", "result", "results", "dataconf.xml"].contains(top)
                    && extension(top) != "cdf"
            });
        }
        let (contents, documents): (Vec<_>, Vec<_>) =
            outer.iter().partition(|&(top, &is_folder)| is_folder || is_program(top));
        let [(folder, true)] = contents[..] else { return items };
        let within = inside(&items, folder);
        let inner = tops(&within);
        let parts =
            inner.iter().filter(|&(name, &is_folder)| is_folder || is_program(name)).count();
        let is_projects_own = |name: &&&str| {
            stem(name).eq_ignore_ascii_case("main")
                || (languages.may_use(name) && !is_program(name))
        };
        let is_project = inner.keys().filter(is_projects_own).count() * 3 > parts;
        let is_wrapper = |name: &str| WRAPPERS.contains(&name.to_lowercase().as_str());
        let holds_class = is_wrapper(folder)
            || Platform::of(&inner) != Platform::Plain
            || (!is_project && parts >= if is_zip && documents.is_empty() { 2 } else { 3 })
            || (parts == 1 && inner.keys().any(|name| is_wrapper(name) && *name != "src"));
        if !holds_class || !matches!(Platform::of(&outer), Platform::Plain) {
            return items;
        }
        strays.extend(documents.iter().map(|(name, _)| (**name).to_owned()));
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

/// `layout` is the user's word on the platform. `keeps` says which file names must not be dropped
/// as older attempts.
pub(super) fn sort(
    archive: &mut Archive,
    items: Vec<Item>,
    languages: &Languages,
    layout: Option<Platform>,
    keeps: &dyn Fn(&str) -> bool,
) -> Result<Sorted> {
    let mut strays = Vec::new();
    let items = unwrapped(items, languages, archive.is_zip(), &mut strays);
    let mut tops = tops(&items);
    let is_students = |top: &str| {
        [Platform::Moodle, Platform::Blackboard, Platform::Canvas]
            .iter()
            .any(|platform| platform.claim(top, false).is_some())
    };
    let is_header = |top: &str| languages.may_use(top) && languages.of(top).is_none();
    let owners: BTreeSet<_> =
        tops.keys().filter(|top| !is_header(top)).map(|top| stem(top)).collect();
    let is_stray = |top: &str| {
        (is_paperwork(top) || (is_header(top) && !owners.contains(stem(top)))) && !is_students(top)
    };
    let loose: Vec<_> = tops
        .iter()
        .filter(|&(top, &is_folder)| !is_folder && is_stray(top))
        .map(|(top, _)| *top)
        .collect();
    loose.iter().for_each(|top| _ = tops.remove(top));
    strays.extend(loose.into_iter().map(str::to_owned));
    let platform = layout.unwrap_or_else(|| Platform::of(&tops));
    let mut bundles = Vec::new();
    if platform == Platform::Sections {
        // What lies beside the sections was handed in late, and is sorted below.
        let holds_students = |top: &str| layout.is_some() || is_section(top);
        let sections: Vec<_> = tops
            .iter()
            .filter(|&(top, &is_folder)| is_folder && holds_students(top))
            .map(|(top, _)| *top)
            .collect();
        for section in sections {
            let mut sorted =
                sort(archive, inside(&items, section), languages, Some(Platform::Plain), keeps)?;
            sorted
                .bundles
                .iter_mut()
                .for_each(|bundle| section.clone_into(&mut bundle.student.section));
            bundles.extend(sorted.bundles);
            strays.extend(sorted.strays);
            tops.remove(section);
        }
    }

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
    bundles.extend(claimed.into_values().map(|claims| latest(platform, claims, keeps)));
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
    // An attempt with only a receipt is a comment, and replaces nothing.
    let last_upload = claims.iter().find(|(claim, _)| claim.file != RECEIPT);
    if let Some(last) = last_upload.map(|(claim, _)| claim.attempt.clone()) {
        claims.retain(|(claim, _)| claim.attempt <= last);
    }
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
