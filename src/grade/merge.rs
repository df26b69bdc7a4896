//! Joins result files into one gradebook.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};

use crate::files::natural_order;
use crate::model::text::some_of;
use crate::model::{CaseInfo, Results};

/// Merges `parts`, each with its file's name. Parts that are missing, repeated or judged under
/// other conditions are refused.
pub fn merge(mut parts: Vec<(String, Results)>) -> Result<Results> {
    parts.iter_mut().for_each(|(_, part)| list_cases(part));
    check_shards(&parts)?;
    let mut parts = parts.into_iter();
    let (first, mut whole) = parts.next().context("there is nothing to merge")?;
    let mut sources: HashMap<_, _> = whole
        .submissions
        .iter()
        .map(|submission| (submission.name.clone(), first.clone()))
        .collect();
    let mut isolations = BTreeSet::from([whole.setup.isolation.clone()]);
    for (file, part) in parts {
        if let Some(what) = difference(&whole, &part) {
            bail!(
                "{file} does not go with {first}: they differ in {what}\nGrade them again with \
                 the same cases and settings."
            );
        }
        for submission in &part.submissions {
            if let Some(other) = sources.insert(submission.name.clone(), file.clone()) {
                bail!("{} is in both {other} and {file}", submission.name);
            }
        }
        if whole.cases.is_empty() {
            whole.cases.clone_from(&part.cases);
        }
        for (known, case) in
            whole.cases.iter_mut().zip(part.cases).filter(|(known, _)| known.input.is_none())
        {
            *known = case;
        }
        isolations.insert(part.setup.isolation);
        whole.submissions.extend(part.submissions);
    }
    whole.setup.isolation = Vec::from_iter(isolations).join(", ");
    whole.shard = None;
    whole.submissions.sort_by(|one, other| natural_order(&one.name, &other.name));
    Ok(whole)
}

/// A file needs no list of cases; then its submissions tell them.
fn list_cases(results: &mut Results) {
    let mut known: HashSet<_> = results.cases.iter().map(|case| case.name.clone()).collect();
    for case in results.submissions.iter().flat_map(|submission| &submission.cases) {
        if !known.contains(&*case.name) {
            known.insert(case.name.to_string());
            results.cases.push(CaseInfo { name: case.name.to_string(), ..CaseInfo::default() });
        }
    }
}

fn difference(one: &Results, other: &Results) -> Option<&'static str> {
    let names =
        |results: &Results| results.cases.iter().map(|case| case.name.clone()).collect::<Vec<_>>();
    let most =
        |results: &Results| results.submissions.first().map(|submission| submission.max_score);
    let (ours, theirs) = (&one.setup, &other.setup);
    let differences = [
        (
            !one.cases.is_empty() && !other.cases.is_empty() && names(one) != names(other),
            "their cases",
        ),
        (
            (ours.time_limit_ms, ours.memory_limit_kib)
                != (theirs.time_limit_ms, theirs.memory_limit_kib),
            "their limits",
        ),
        (ours.check != theirs.check, "how outputs were checked"),
        (
            one.groups != other.groups
                || most(one).zip(most(other)).is_some_and(|(ours, theirs)| ours != theirs),
            "their points",
        ),
        (ours.fingerprint != theirs.fingerprint, "the content of their cases, or their settings"),
    ];
    differences.into_iter().find(|(differs, _)| *differs).map(|(_, what)| what)
}

fn check_shards(parts: &[(String, Results)]) -> Result<()> {
    let Some((first, model)) =
        parts.iter().find_map(|(file, part)| Some((file, part.shard.as_ref()?)))
    else {
        return Ok(());
    };
    let mut files = HashMap::new();
    for (file, part) in parts {
        let shard = part
            .shard
            .as_ref()
            .with_context(|| format!("{file} is not a shard, but {first} is"))?;
        ensure!(
            shard.count == model.count,
            "{file} is one of {} shards, but {first} is one of {}",
            shard.count,
            model.count
        );
        ensure!(
            shard.class == model.class,
            "{file} does not go with {first}: the submissions or the roster differed"
        );
        if let Some(other) = files.insert(shard.index, file) {
            bail!("{other} and {file} are both shard {}/{}", shard.index, shard.count);
        }
    }
    let missing: Vec<_> = (1..=model.count)
        .filter(|index| !files.contains_key(index))
        .take(1000)
        .map(|index| format!("{index}/{}", model.count))
        .collect();
    ensure!(
        missing.is_empty(),
        "missing shard {}: name the results of all {} shards",
        some_of(&missing, 8),
        model.count
    );
    Ok(())
}
