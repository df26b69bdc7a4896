//! Choosing cases by name: for samples, for groups and for `--filter`.

use anyhow::{Context, Result, ensure};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::Case;
use super::config::{GroupConfig, OneOrMany};
use crate::model::text::some_of;
use crate::model::{GroupInfo, Points, Scoring};

/// Globs over names with `/` in them. `*` also crosses folders, and a folder's name chooses all
/// that is in it.
pub struct Patterns {
    globs: GlobSet,
}

impl Patterns {
    /// Compiles `patterns`; a name matches if it matches any.
    pub fn new(patterns: &[String], any_case: bool) -> Result<Self> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            let glob =
                GlobBuilder::new(pattern.trim_end_matches('/')).case_insensitive(any_case).build();
            globs.add(glob.with_context(|| format!("`{pattern}` is not a valid pattern"))?);
        }
        Ok(Self { globs: globs.build()? })
    }

    /// The pattern that matches just `name`.
    pub fn literal(name: &str) -> String {
        globset::escape(name).replace('\\', "\\\\")
    }

    /// Whether `name` or a folder that it is in matches.
    pub fn matches(&self, name: &str) -> bool {
        self.globs.is_match(name)
            || name.match_indices('/').any(|(end, _)| self.globs.is_match(&name[..end]))
    }
}

pub(super) fn mark_samples(cases: &mut [Case], patterns: Option<&OneOrMany>) -> Result<()> {
    let patterns = patterns.map(|patterns| Patterns::new(&patterns.0, false)).transpose()?;
    for case in cases {
        case.sample = patterns
            .as_ref()
            .map_or_else(|| is_named_sample(&case.name), |patterns| patterns.matches(&case.name));
    }
    Ok(())
}

/// `sample/1`, `sample-2` and `03_sample` are samples; `sample_size` and `secret/sample` are not.
fn is_named_sample(name: &str) -> bool {
    let name = name.to_lowercase();
    let has_part = |words: [&str; 2]| {
        name.split('/')
            .any(|part| words.contains(&part.trim_matches(|sign: char| !sign.is_alphabetic())))
    };
    let file = name.rsplit('/').next().unwrap_or_default();
    let starts_so = file.strip_prefix("sample").is_some_and(|rest| {
        let mark = rest.trim_start_matches(|sign: char| !sign.is_alphanumeric());
        mark.starts_with(|sign: char| sign.is_ascii_digit()) || (mark.len() == 1 && rest.len() > 1)
    });
    (starts_so || has_part(["sample", "samples"]))
        && !["secret", "hidden", "private"].iter().any(|word| name.contains(word))
}

/// Puts each case in the first group that matches it. Without groups, one holds all.
pub(super) fn assign(cases: &mut [Case], groups: &[GroupConfig]) -> Result<Vec<GroupInfo>> {
    if groups.is_empty() {
        cases.iter_mut().for_each(|case| case.group = Some(0));
        return Ok(vec![GroupInfo {
            name: "all".to_owned(),
            points: Points(100.0),
            scoring: Scoring::Sum,
        }]);
    }
    cases.iter_mut().for_each(|case| case.group = None);
    let mut infos = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let (patterns, written) = (Patterns::new(&group.cases.0, false)?, group.cases.0.join(", "));
        let mut members = 0;
        for case in
            cases.iter_mut().filter(|case| case.group.is_none() && patterns.matches(&case.name))
        {
            case.group = Some(index);
            members += 1;
        }
        ensure!(
            members > 0 || cases.is_empty(),
            "the group `{written}` in judge.toml has no case: a case belongs to the first group \
             that matches it, and the cases are {}",
            some_of(cases.iter().map(|case| &case.name), 5)
        );
        let name = group.name.clone().unwrap_or(written);
        infos.push(GroupInfo { name, points: Points(group.points.0), scoring: group.scoring });
    }
    Ok(infos)
}

/// Keeps the cases that match and the groups that still have one. Returns the other cases.
pub(super) fn filter(
    cases: &mut Vec<Case>,
    groups: &mut Vec<GroupInfo>,
    filters: &[String],
) -> Result<Vec<Case>> {
    if filters.is_empty() || cases.is_empty() {
        return Ok(Vec::new());
    }
    let patterns = Patterns::new(filters, false)?;
    let dropped: Vec<_> = cases.extract_if(.., |case| !patterns.matches(&case.name)).collect();
    ensure!(
        !cases.is_empty(),
        "no case matches --filter {}: the cases are {}",
        filters.join(" or "),
        some_of(dropped.iter().map(|case| &case.name), 5)
    );
    for index in (0..groups.len()).rev() {
        if cases.iter().all(|case| case.group != Some(index)) {
            groups.remove(index);
            cases
                .iter_mut()
                .filter_map(|case| case.group.as_mut())
                .filter(|group| **group > index)
                .for_each(|group| *group -= 1);
        }
    }
    Ok(dropped)
}
