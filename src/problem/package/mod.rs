//! ICPC / Kattis problem packages, in the legacy format and in that of 2025-09.
//!
//! What would change a verdict and is not supported is an error; the rest is named and passed over.

mod data;
mod keys;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use yaml_rust2::Yaml;

use super::config::{Config, Protocol, Way};
use crate::files::{extension, is_litter, read_text, read_yaml, shown, yaml_text};
use crate::model::{Size, Time};
pub(super) use data::is_case_file;

/// The file that makes a folder a package.
pub const FILE_NAME: &str = "problem.yaml";

/// What a package says beyond what `judge.toml` can.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// If it states no time limit: what the slowest accepted solution's time is multiplied by,
    /// and the step that the result is rounded up to.
    pub timing: Option<(f64, Duration)>,
    /// What it has that the judge does not use.
    pub passed_over: Vec<String>,
    /// Why its marks cannot be worked out, if so. Its verdicts still can.
    pub unscorable: Option<String>,
    /// From `submissions.yaml`.
    pub expectations: Vec<Expectation>,
    /// Whether it is in the legacy format.
    pub is_legacy: bool,
    is_scoring: bool,
    has_checker: bool,
    /// Arguments for the output validator on every case.
    flags: Vec<String>,
}

/// What `submissions.yaml` says about the solutions that match a pattern.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// Which solutions.
    pub pattern: String,
    /// The only verdicts that they may get.
    pub permitted: Option<Vec<String>>,
    /// They must get one of these.
    pub required: Option<Vec<String>>,
}

/// A string of words, or a list of them.
fn words(value: &Yaml) -> Vec<String> {
    match value.as_vec() {
        Some(list) => list.iter().filter_map(yaml_text).collect(),
        None => {
            yaml_text(value).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
        }
    }
}

fn number(value: &Yaml, key: &str) -> Result<Option<f64>> {
    let parse = |text: String| {
        text.parse()
            .ok()
            .filter(|number| (0.0..1e6).contains(number))
            .with_context(|| format!("`{key}: {text}` is not a number in range"))
    };
    yaml_text(&value[key]).map(parse).transpose()
}

/// The programs in a folder: its files and folders, in order.
pub fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> =
        entries.filter(|entry| !is_litter(&entry.file_name())).map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn has_scripts(program: &Path) -> bool {
    ["build", "run"].iter().any(|script| program.join(script).is_file())
}

impl Package {
    /// Reads the package at `config.root`, and fills in what `config` leaves open.
    pub(super) fn read(config: &mut Config) -> Result<Self> {
        let path = config.root.join(FILE_NAME);
        let yaml = read_yaml(&path)?;
        let mut package = Self::default();
        let read = package
            .read_kind(&yaml, config)
            .and_then(|()| package.read_limits(&yaml["limits"], config))
            .and_then(|()| package.check_keys(&yaml, keys::PROBLEM, FILE_NAME))
            .and_then(|()| package.check_keys(&yaml["limits"], keys::LIMITS, FILE_NAME));
        read.with_context(|| shown(&path))?;
        package.find_validators(config);
        package.read_expectations(&config.root.join("submissions/submissions.yaml"))?;
        let name = &yaml["name"];
        let any_language = name.as_hash().and_then(|names| names.values().next());
        config.name = config
            .name
            .take()
            .or_else(|| [name, &name["en"]].into_iter().chain(any_language).find_map(yaml_text));
        config.solutions.get_or_insert_with(|| "submissions".into());
        (config.io.mode, config.io.raw_input) = (Way::Stdio, true);
        Ok(package)
    }

    fn check_keys(&mut self, map: &Yaml, known: &str, place: &str) -> Result<()> {
        for key in keys::unknown(map, known)? {
            let line = format!("`{key}` in {place}");
            if !self.passed_over.contains(&line) {
                self.passed_over.push(line);
            }
        }
        Ok(())
    }

    fn read_kind(&mut self, yaml: &Yaml, config: &mut Config) -> Result<()> {
        let root = config.root.clone();
        let version =
            yaml_text(&yaml["problem_format_version"]).unwrap_or_else(|| "legacy".to_owned());
        self.is_legacy = version.starts_with("legacy");
        ensure!(
            self.is_legacy || version.starts_with("2023-07") || version.starts_with("2025-09"),
            "format version {version} is not supported: legacy and 2025-09 are"
        );
        let kinds = [words(&yaml["type"]), words(&yaml["validation"])].concat();
        let is = |kind: &str| kinds.iter().any(|word| word == kind);
        if let Some(kind) = kinds.iter().find(|kind| {
            !["pass-fail", "scoring", "interactive", "default", "custom", "score"]
                .contains(&kind.as_str())
        }) {
            bail!("problems of the type `{kind}` are not supported");
        }
        ensure!(
            programs_in(&root.join("include")).is_empty(),
            "files under include/, which are added to submissions, are not supported"
        );
        (self.is_scoring, self.flags) = (is("scoring"), words(&yaml["validator_flags"]));

        let checkers = match [root.join("output_validator"), root.join("output_validators")] {
            [one, _] if one.is_dir() && (!self.is_legacy || is("custom")) => vec![one],
            [_, many] if !self.is_legacy || is("custom") => programs_in(&many),
            _ => Vec::new(),
        };
        ensure!(checkers.len() <= 1, "more than one output validator is not supported");
        ensure!(
            !checkers.is_empty() || !(is("custom") || is("interactive")),
            "it asks for an output validator, but the package has none"
        );
        if let Some(checker) = checkers
            .first()
            .filter(|_| config.check.program.is_none() && config.check.mode.is_none())
        {
            ensure!(
                !has_scripts(checker),
                "an output validator with a `build` or `run` script is not supported"
            );
            config.check.program =
                Some(checker.strip_prefix(&root)?.to_string_lossy().into_owned());
            (config.check.protocol, config.check.interactive) =
                (Some(Protocol::Kattis), is("interactive"));
        }
        self.has_checker = config.check.program.is_some();
        if is("score") || (self.is_scoring && self.has_checker && !self.is_legacy) {
            self.unscorable = Some("its output validator may give points in score.txt".to_owned());
        }
        self.passed_over.extend(
            yaml["constants"].as_hash().map(|_| "constants, which are not substituted".to_owned()),
        );
        let unused =
            ["static_validator", "data/invalid_input", "data/invalid_output", "data/valid_output"];
        self.passed_over.extend(
            unused
                .into_iter()
                .filter(|folder| root.join(folder).exists())
                .map(|folder| format!("{folder}/")),
        );
        Ok(())
    }

    fn read_limits(&mut self, limits: &Yaml, config: &mut Config) -> Result<()> {
        let size = |key, usual| {
            Ok::<_, anyhow::Error>(Size::mib(number(limits, key)?.unwrap_or(usual) as u64))
        };
        let time = |seconds| Time(Duration::from_secs_f64(seconds));
        config.limits.memory.get_or_insert(size("memory", 2048.0)?);
        config.limits.output.get_or_insert(size("output", 8.0)?);
        config.check.memory.get_or_insert(size("validation_memory", 2048.0)?);
        config.check.time.get_or_insert(time(number(limits, "validation_time")?.unwrap_or(60.0)));
        // DOMjudge keeps the limit of a legacy package in a file of its own.
        let beside =
            read_text(&config.root.join(".timelimit")).ok().and_then(|text| text.parse().ok());
        config.limits.time =
            config.limits.time.or(number(limits, "time_limit")?.map(time)).or(beside);
        if config.limits.time.is_none() {
            let multiplier = match self.is_legacy {
                true => number(limits, "time_multiplier")?.unwrap_or(5.0),
                false => number(&limits["time_multipliers"], "ac_to_time_limit")?.unwrap_or(2.0),
            };
            self.timing = Some((
                multiplier,
                time(number(limits, "time_resolution")?.unwrap_or(1.0).max(0.001)).0,
            ));
        }
        Ok(())
    }

    fn find_validators(&mut self, config: &mut Config) {
        let folders = ["input_validators", "input_format_validators"];
        for program in folders.iter().flat_map(|folder| programs_in(&config.root.join(folder))) {
            let name = program
                .strip_prefix(&config.root)
                .unwrap_or(&program)
                .to_string_lossy()
                .into_owned();
            let is_source = program.is_dir()
                || ["py", "c", "cc", "cpp", "cxx", "java", "rs", "go", "js"]
                    .contains(&extension(&program).as_str());
            match is_source && !has_scripts(&program) {
                true => config.validator.0.push(name),
                false if ["h", "hpp"].contains(&extension(&program).as_str()) => {}
                false => self.passed_over.push(format!("the input validator {name}")),
            }
        }
    }

    fn read_expectations(&mut self, path: &Path) -> Result<()> {
        let yaml = read_yaml(path)?;
        for (pattern, facts) in yaml
            .as_hash()
            .into_iter()
            .flatten()
            .filter_map(|(key, facts)| Some((yaml_text(key)?, facts)))
        {
            let verdicts = |key: &str| facts[key].as_vec().map(|_| words(&facts[key]));
            self.expectations.push(Expectation {
                pattern: pattern.clone(),
                permitted: verdicts("permitted"),
                required: verdicts("required"),
            });
            let keys =
                facts.as_hash().into_iter().flat_map(|facts| facts.keys()).filter_map(yaml_text);
            let unused = keys.filter(|key| {
                !["permitted", "required", "authors", "model_solution"].contains(&key.as_str())
            });
            self.passed_over
                .extend(unused.map(|key| format!("`{key}` under `{pattern}` in submissions.yaml")));
        }
        Ok(())
    }
}
