//! Chooses which sets of standard headers are worth precompiling for a class.
//!
//! A program only ever gets headers that it includes itself before any other line, so that they
//! change neither whether nor how it builds.

use std::collections::{BTreeMap, BTreeSet};

pub(super) type Headers = BTreeSet<String>;

/// Precompiling costs about as much as reading the headers this many times.
const COST_IN_READINGS: u64 = 3;
/// Only the commonest sets are combined, to keep the search small.
const SETS_COMBINED: usize = 24;

/// Roughly, hundredths of a second to read them.
pub(super) fn weight(headers: &Headers) -> u64 {
    let is_stream = |name: &str| name.ends_with("stream") || name == "iomanip";
    let is_c = |name: &str| {
        name.ends_with(".h") || (name.starts_with('c') && !["chrono", "complex"].contains(&name))
    };
    let streams = headers.iter().any(|name| is_stream(name));
    let others = headers.iter().map(|name| match name.as_str() {
        "bits/stdc++.h" => 100,
        name if is_stream(name) || is_c(name) => 0,
        _ => 4,
    });
    (u64::from(streams) * 20 + others.sum::<u64>()).min(100)
}

/// Greedily takes the set that saves the most, until none saves more than it costs.
pub(super) fn plan(programs: impl Iterator<Item = Headers>) -> Vec<Headers> {
    let mut users = BTreeMap::<Headers, u64>::new();
    programs.for_each(|headers| *users.entry(headers).or_default() += 1);
    let mut common: Vec<_> = users.keys().collect();
    common.sort_by_key(|headers| std::cmp::Reverse(users[*headers]));
    common.truncate(SETS_COMBINED);
    let candidates: BTreeSet<Headers> =
        common.iter().flat_map(|&one| common.iter().map(move |&other| one & other)).collect();

    let mut chosen: Vec<Headers> = Vec::new();
    loop {
        let gain = |candidate: &Headers| {
            let served = users.iter().filter(|(headers, _)| candidate.is_subset(headers));
            let saved = served.map(|(headers, count)| {
                count * weight(candidate).saturating_sub(best(&chosen, headers).map_or(0, weight))
            });
            saved.sum::<u64>().saturating_sub(COST_IN_READINGS * weight(candidate) + 10)
        };
        match candidates.iter().map(|candidate| (gain(candidate), candidate)).max() {
            Some((1.., candidate)) => chosen.push(candidate.clone()),
            _ => return chosen,
        }
    }
}

/// The heaviest of `sets` that a program with these leading `headers` may use.
pub(super) fn best<'a>(
    sets: impl IntoIterator<Item = &'a Headers>,
    headers: &Headers,
) -> Option<&'a Headers> {
    sets.into_iter().filter(|set| set.is_subset(headers)).max_by_key(|set| weight(set))
}
