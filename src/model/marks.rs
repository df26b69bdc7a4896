//! From the credit for each case to points.

use super::{GroupInfo, Points, Scoring};

/// For each case, given as its group and its credit from 0 to 1: what it earned, and what it is
/// worth. The cases of a group share its points equally.
pub fn shares(groups: &[GroupInfo], cases: &[(Option<usize>, f64)]) -> Vec<(Points, Points)> {
    let mut members = vec![(0.0, 1.0_f64); groups.len()];
    for &(group, credit) in cases {
        if let Some((count, least)) = group.and_then(|group| members.get_mut(group)) {
            (*count, *least) = (*count + 1.0, least.min(credit));
        }
    }
    let share = |&(group, credit): &(Option<usize>, f64)| {
        let (group, (count, least)) =
            group.and_then(|group| groups.get(group).zip(members.get(group)))?;
        let worth = group.points.0 / count;
        Some((
            Points(worth * if group.scoring == Scoring::All { *least } else { credit }),
            Points(worth),
        ))
    };
    cases.iter().map(|case| share(case).unwrap_or_default()).collect()
}
