//! Students' names, where a platform keeps them in a file rather than in the files' names.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use yaml_rust2::YamlLoader;

use super::archive::{Archive, Item};
use super::layout::Bundle;
use crate::files::decode;
use crate::model::{Size, Student};

/// What follows the attempt's time in the name of Blackboard's receipt.
pub(super) const RECEIPT: &str = ".txt";

/// Blackboard's names start with the assignment's, and only a receipt has the student's own.
pub(super) fn name_from_receipts(bundles: &mut [Bundle], archive: &mut Archive) {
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
            .extract_if(.., |item| item.path == RECEIPT)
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
pub(super) fn name_from_metadata(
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
