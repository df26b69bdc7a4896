//! Finds the cases in a folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use walkdir::WalkDir;

use super::naming::{self, Reading, Role};
use super::{Case, Data};
use crate::files::{is_litter, natural_order, shown};
use crate::model::text::{count, some_of};

/// The files in a cases folder that belong to no case.
#[derive(Clone, Debug, Default)]
pub struct Leftovers {
    /// Expected outputs that have no input.
    pub answers: Vec<PathBuf>,
    /// Files that are neither.
    pub others: Vec<PathBuf>,
}

impl Leftovers {
    /// One line for each kind that there is.
    pub fn messages(&self) -> Vec<String> {
        let list = |paths: &[PathBuf]| some_of(paths.iter().map(|path| shown(path)), 20);
        let mut messages = Vec::new();
        if !self.answers.is_empty() {
            let number = count(self.answers.len(), "expected output");
            messages.push(format!("{number} without an input: {}", list(&self.answers)));
        }
        if !self.others.is_empty() {
            let number = count(self.others.len(), "file");
            messages.push(format!(
                "{number} named like no input or output, so not used: {}",
                list(&self.others)
            ));
        }
        messages
    }
}

#[derive(Default)]
pub(super) struct Found {
    pub cases: Vec<Case>,
    pub leftovers: Leftovers,
    pub linked: Vec<PathBuf>,
}

struct CaseFile {
    path: PathBuf,
    /// Its path within the cases folder.
    name: String,
}

/// Only the files whose path within `folder` passes `is_wanted` are looked at.
pub(super) fn discover(folder: &Path, is_wanted: fn(&str) -> bool) -> Result<Found> {
    let mut found = Found::default();
    let mut files = walk(folder, &mut found)?;
    files.retain(|file| is_wanted(&file.name));
    // The plainer way of pairing comes first; each later one gets what is still unpaired.
    for read in
        [naming::read_beside, naming::read_as_polygon, naming::read_apart, naming::read_within]
    {
        files = pair(files, read, &mut found.cases)?;
    }
    let paired = found
        .cases
        .iter()
        .filter(|_| !files.is_empty())
        .flat_map(|case| case.files().zip([Role::Input, Role::Answer]));
    let roles: HashMap<_, _> = paired.map(|(path, role)| (naming::shape(path), role)).collect();
    for file in files {
        // `2.txt` says nothing by itself, but beside the input `1.txt` it is one too.
        let by_neighbours = || {
            let role = *roles.get(&naming::shape(&file.path))?;
            let readings = [naming::read_within, naming::read_apart].map(|read| read(&file.name));
            readings.into_iter().flatten().find(|reading| reading.role == role)
        };
        match naming::read_apart(&file.name)
            .filter(|reading| reading.is_sure)
            .or_else(by_neighbours)
        {
            Some(Reading { role: Role::Input, case, .. }) => {
                found.cases.push(Case::new(&case, Data::File(file.path), None));
            }
            Some(Reading { role: Role::Answer, .. }) => found.leftovers.answers.push(file.path),
            None => found.leftovers.others.push(file.path),
        }
    }
    found.cases.sort_unstable_by(|one, other| natural_order(&one.name, &other.name));
    if let Some([one, other]) = found.cases.windows(2).find(|pair| pair[0].name == pair[1].name) {
        let [first, second] = [one, other].map(|case| case.input.path().unwrap_or(folder));
        return Err(rivals(&one.name, Role::Input, first, second));
    }
    for paths in [&mut found.leftovers.answers, &mut found.leftovers.others] {
        paths.sort_by(|one, other| natural_order(&one.to_string_lossy(), &other.to_string_lossy()));
    }
    Ok(found)
}

fn walk(folder: &Path, found: &mut Found) -> Result<Vec<CaseFile>> {
    let mut files = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| !is_litter(entry.file_name())) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                match (error.loop_ancestor(), error.io_error()) {
                    // Editors lock a file with a hidden link that leads nowhere.
                    _ if path != folder && path.file_name().is_some_and(is_litter) => continue,
                    (Some(start), _) => bail!(
                        "{} is a loop of links: it leads back to {}",
                        shown(path),
                        shown(start)
                    ),
                    (_, Some(cause)) if path.is_symlink() => {
                        bail!("cannot follow the link {}: {cause}", shown(path))
                    }
                    (_, Some(cause)) => bail!("cannot read {}: {cause}", shown(path)),
                    _ => bail!(error),
                }
            }
        };
        if entry.path_is_symlink() {
            found.linked.extend(entry.path().canonicalize());
        }
        if entry.file_type().is_file() {
            let name =
                crate::files::name_text(entry.relative_path().as_os_str().as_encoded_bytes());
            files.push(CaseFile { name, path: entry.into_path() });
        } else if !entry.file_type().is_dir() {
            found.leftovers.others.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Moves the pairs that `read` sees into `cases`, and returns the other files.
fn pair(
    files: Vec<CaseFile>,
    read: fn(&str) -> Option<Reading>,
    cases: &mut Vec<Case>,
) -> Result<Vec<CaseFile>> {
    let mut unpaired = Vec::new();
    let mut readings = Vec::new();
    for file in files {
        match read(&file.name) {
            Some(reading) => readings.push((reading.case.to_lowercase(), reading, file)),
            None => unpaired.push(file),
        }
    }
    readings.sort_unstable_by(|one, other| (&one.0, &one.2.name).cmp(&(&other.0, &other.2.name)));
    let mut readings = readings.into_iter().peekable();
    while let Some((key, reading, file)) = readings.next() {
        let mut alike = vec![(reading, file)];
        while let Some((_, reading, file)) = readings.next_if(|next| next.0 == key) {
            alike.push((reading, file));
        }
        // `a.in` and `A.in` are two cases if each has an answer of its own.
        let has_own_partner = |(one, _): &(Reading, CaseFile)| {
            alike.iter().any(|(other, _)| other.case == one.case && other.role != one.role)
        };
        let keeps_letter_case = alike.iter().all(has_own_partner);
        while let Some((first, _)) = alike.first() {
            let case = first.case.clone();
            let members =
                alike.extract_if(.., |(reading, _)| !keeps_letter_case || reading.case == case);
            settle(members.collect(), cases, &mut unpaired)?;
        }
    }
    Ok(unpaired)
}

/// Makes a case of the files that share a name, if they hold both roles.
fn settle(
    members: Vec<(Reading, CaseFile)>,
    cases: &mut Vec<Case>,
    unpaired: &mut Vec<CaseFile>,
) -> Result<()> {
    let (mut inputs, mut answers): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|(reading, _)| reading.role == Role::Input);
    for candidates in [&mut inputs, &mut answers] {
        if candidates.iter().any(|(reading, _)| reading.is_sure) {
            unpaired.extend(
                candidates.extract_if(.., |(reading, _)| !reading.is_sure).map(|(_, file)| file),
            );
        }
    }
    if inputs.is_empty() || answers.is_empty() {
        unpaired.extend(inputs.into_iter().chain(answers).map(|(_, file)| file));
        return Ok(());
    }
    for candidates in [&inputs, &answers] {
        if let [(reading, one), (_, other), ..] = candidates.as_slice() {
            return Err(rivals(&reading.case, reading.role, &one.path, &other.path));
        }
    }
    for ((reading, input), (_, answer)) in inputs.into_iter().zip(answers) {
        cases.push(Case::new(&reading.case, Data::File(input.path), Some(Data::File(answer.path))));
    }
    Ok(())
}

fn rivals(case: &str, role: Role, one: &Path, other: &Path) -> anyhow::Error {
    let role = if role == Role::Input { "inputs" } else { "expected outputs" };
    anyhow!(
        "case {case} has two {role}: {} and {}\nRemove or rename one of them.",
        shown(one),
        shown(other)
    )
}
