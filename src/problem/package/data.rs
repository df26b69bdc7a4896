//! A package's `data/`: the settings of its groups and cases, and its points.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use yaml_rust2::Yaml;

use super::{Package, keys, number, words};
use crate::files::{read_yaml, shown, yaml_text};
use crate::model::{GroupInfo, Points, Scoring};
use crate::problem::{Case, CaseRules, Comparison, TokenRule};

/// Whether a path under `data/` is an input or an answer. Pictures and hints lie among those.
pub(in crate::problem) fn is_case_file(path: &str) -> bool {
    (path.starts_with("sample/") || path.starts_with("secret/"))
        && (path.ends_with(".in") || path.ends_with(".ans"))
        && !path.contains(".files/")
}

/// The default output validator, with these flags.
fn default_validator(flags: &[String]) -> Result<Comparison> {
    let mut rule = TokenRule { any_case: true, loose_integers: true, ..TokenRule::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            flags
                .next()
                .and_then(|number| number.parse::<f64>().ok())
                .map(Some)
                .with_context(|| format!("`{flag}` needs a number"))
        };
        match flag.as_str() {
            "case_sensitive" => rule.any_case = false,
            "space_change_sensitive" => rule.same_spacing = true,
            "float_absolute_tolerance" => rule.absolute = tolerance()?,
            "float_relative_tolerance" => rule.relative = tolerance()?,
            "float_tolerance" => {
                (rule.absolute, rule.relative) = tolerance().map(|both| (both, both))?
            }
            _ => bail!("the default output validator has no flag `{flag}`"),
        }
    }
    Ok(Comparison::Tokens(rule))
}

/// The settings files of `data/`, by the name of their group or case.
struct Settings(BTreeMap<String, Yaml>);

/// A case's name, then that of each group above it, ending with the empty name of `data/`.
fn lineage(name: &str) -> impl Iterator<Item = &str> {
    [name].into_iter().chain(name.rmatch_indices('/').map(|(end, _)| &name[..end])).chain([""])
}

impl Settings {
    fn read(data: &Path, cases: &[Case]) -> Result<Self> {
        let mut files = BTreeMap::new();
        for case in cases {
            ensure!(
                !data.join(format!("{}.files", case.name)).exists(),
                "{}.files: input through files is not supported",
                case.name
            );
            for name in lineage(&case.name) {
                let names = if name == &*case.name {
                    vec![data.join(format!("{name}.yaml"))]
                } else {
                    ["test_group.yaml", "testdata.yaml"]
                        .map(|file| data.join(name).join(file))
                        .into()
                };
                if !files.contains_key(name) {
                    files.insert(
                        name.to_owned(),
                        names
                            .iter()
                            .find(|path| path.is_file())
                            .map_or(Ok(Yaml::Null), |path| read_yaml(path))?,
                    );
                }
            }
        }
        Ok(Self(files))
    }

    /// The nearest file above `name` that has one of `keys`, and that key.
    fn nearest<'k>(&self, name: &str, keys: &[&'k str]) -> Option<(&Yaml, &'k str)> {
        let files = lineage(name).filter_map(|name| self.0.get(name));
        files
            .flat_map(|file| keys.iter().map(move |&key| (file, key)))
            .find(|&(file, key)| !file[key].is_badvalue())
    }

    fn inherited(&self, name: &str, keys: &[&str]) -> &Yaml {
        self.nearest(name, keys).map_or(&Yaml::Null, |(file, key)| &file[key])
    }
}

/// Arguments for all validators, for one as `name` and `flags`, or for each by its name.
fn validator_arguments(value: &Yaml) -> Vec<(Option<String>, Vec<String>)> {
    match value.as_hash() {
        None => vec![(None, words(value))],
        Some(_) if !value["flags"].is_badvalue() => {
            vec![(yaml_text(&value["name"]), words(&value["flags"]))]
        }
        Some(each) => {
            each.iter().map(|(name, arguments)| (yaml_text(name), words(arguments))).collect()
        }
    }
}

impl Package {
    /// The comparer for a case that has no flags of its own.
    pub(in crate::problem) fn comparison(&self) -> Result<Comparison> {
        default_validator(&self.flags)
    }

    /// Gives each case its rules. For a scoring problem, also puts the cases in groups and
    /// returns those.
    pub(in crate::problem) fn read_data(
        &mut self,
        data: &Path,
        cases: &mut [Case],
    ) -> Result<Option<Vec<GroupInfo>>> {
        let settings = Settings::read(data, cases)?;
        for (name, file) in &settings.0 {
            self.check_keys(file, keys::DATA, "data/")
                .with_context(|| format!("the settings of {}", shown(&data.join(name))))?;
        }
        for case in cases.iter_mut() {
            let at = || format!("{}, case {}", shown(data), case.name);
            ensure!(
                words(settings.inherited(&case.name, &["args"])).is_empty(),
                "{}: `args` for submissions are not supported",
                at()
            );
            let own = validator_arguments(
                settings
                    .inherited(&case.name, &["output_validator_args", "output_validator_flags"]),
            );
            let checker_args: Vec<_> = self
                .flags
                .iter()
                .cloned()
                .chain(own.into_iter().flat_map(|(_, arguments)| arguments))
                .collect();
            let comparison = (!self.has_checker)
                .then(|| default_validator(&checker_args))
                .transpose()
                .with_context(at)?;
            let validator_args = validator_arguments(
                settings.inherited(&case.name, &["input_validator_args", "input_validator_flags"]),
            );
            case.sample = settings
                .inherited(&case.name, &["full_feedback"])
                .as_bool()
                .unwrap_or(case.name.starts_with("sample/"));
            case.rules = Some(Arc::new(CaseRules { comparison, checker_args, validator_args }));
        }
        if !self.is_scoring || self.unscorable.is_some() {
            return Ok(None);
        }
        Ok(self
            .groups(&settings, cases)
            .map_err(|why| self.unscorable = Some(why.to_string()))
            .ok())
    }

    /// Supports what nearly all scoring problems have: groups under `secret/` that add up.
    fn groups(&self, settings: &Settings, cases: &mut [Case]) -> Result<Vec<GroupInfo>> {
        let group_of = |case: &Case| {
            let name = lineage(&case.name)
                .skip(1)
                .find(|name| name.starts_with("secret/") && name.matches('/').count() == 1);
            let name = name
                .filter(|name| settings.0.get(*name).is_some_and(|file| !file.is_null()))
                .unwrap_or("secret");
            case.name.starts_with("secret/").then(|| name.to_owned())
        };
        let owners: Vec<_> = cases.iter().map(group_of).collect();
        let mut groups: Vec<GroupInfo> = Vec::new();
        for (case, owner) in cases.iter_mut().zip(&owners) {
            let Some(name) = owner else { continue };
            if groups.iter().all(|group| group.name != *name) {
                let size = owners.iter().filter(|other| *other == owner).count();
                let (points, scoring) = self.worth(settings, name, size)?;
                ensure!(
                    name == "secret" || self.worth(settings, "secret", 1)?.1 == Scoring::Sum,
                    "the points of its groups are not added up"
                );
                groups.push(GroupInfo { name: name.clone(), points: Points(points), scoring });
            }
            case.group = groups.iter().position(|group| group.name == *name);
        }
        Ok(groups)
    }

    fn worth(&self, settings: &Settings, group: &str, size: usize) -> Result<(f64, Scoring)> {
        ensure!(
            settings.nearest(group, &["require_pass"]).is_none(),
            "it has groups that depend on others (`require_pass`)"
        );
        ensure!(
            yaml_text(settings.inherited(group, &["grading"]))
                .is_none_or(|grader| grader == "default"),
            "it has a grader of its own"
        );
        let own = settings.0.get(group).unwrap_or(&Yaml::Null);
        // Drafts of the new format still have the old keys.
        if self.is_legacy || settings.nearest(group, &["accept_score", "grader_flags"]).is_some() {
            let each = settings
                .nearest(group, &["accept_score"])
                .map(|(file, key)| number(file, key))
                .transpose()?
                .flatten()
                .unwrap_or(1.0);
            let consolation =
                settings.nearest(group, &["reject_score"]).map(|(file, key)| number(file, key));
            ensure!(
                consolation.is_none_or(|score| matches!(score, Ok(None | Some(0.0)))),
                "it has a `reject_score`"
            );
            let flags = words(settings.inherited(group, &["grader_flags"]));
            let has = |flag: &str| flags.iter().any(|word| word == flag);
            ensure!(!has("max") && !has("avg"), "it has `grader_flags` other than sum and min");
            return Ok(if has("min") {
                (each, Scoring::All)
            } else {
                (each * size as f64, Scoring::Sum)
            });
        }
        let points = number(own, "max_score")
            .ok()
            .and_then(|points| points.or((group == "secret").then_some(100.0)));
        let adds_up =
            yaml_text(&own["score_aggregation"]).map_or(group == "secret", |way| way == "sum");
        Ok((
            points.context("it has a group with no bound on its score")?,
            if adds_up { Scoring::Sum } else { Scoring::All },
        ))
    }
}
