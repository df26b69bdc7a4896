//! `judge.toml`, as it is written. `judge.schema.json` describes every key.
#![allow(missing_docs)]

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Io, config_error, package};
use crate::files::{read_text, shown};
use crate::model::{Limits, Scoring, Size, Time};

pub const FILE_NAME: &str = "judge.toml";

/// The JSON schema of the file.
pub const SCHEMA: &str = include_str!("../../judge.schema.json");

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The folder that paths are relative to.
    #[serde(skip)]
    pub root: PathBuf,
    /// The file that was read, if there is one.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    pub name: Option<String>,
    pub cases: Option<PathBuf>,
    pub samples: Option<OneOrMany>,
    pub reference: Option<String>,
    pub solutions: Option<PathBuf>,
    pub generator: Option<String>,
    pub validator: OneOrMany,
    pub limits: LimitsConfig,
    pub check: CheckConfig,
    pub io: IoConfig,
    pub group: Vec<GroupConfig>,
    pub solvers: BTreeMap<String, String>,
    pub build: BuildConfig,
    pub languages: BTreeMap<String, LanguageConfig>,
    pub sandbox: SandboxConfig,
    pub builtin: BuiltinConfig,
}

impl Config {
    /// Reads the named file or that of the named folder, or else the nearest one here or above.
    /// None at all is fine. The search also stops at a package.
    pub fn find(named: Option<&Path>) -> Result<Self> {
        let here = std::env::current_dir().context("cannot tell the current folder")?;
        let is_problem = |folder: &&Path| {
            Self::file_in(folder).exists() || folder.join(package::FILE_NAME).exists()
        };
        let named = named.map(|path| {
            path.canonicalize()
                .with_context(|| format!("cannot read {}", shown(path)))
                .map(|_| here.join(path))
        });
        let path = match named.transpose()? {
            Some(folder) if folder.is_dir() => Self::file_in(&folder),
            Some(file) if file.ends_with(package::FILE_NAME) => {
                Self::file_in(file.parent().unwrap_or(&here))
            }
            Some(file) => file,
            None => Self::file_in(here.ancestors().find(is_problem).unwrap_or(&here)),
        };
        let root = path.parent().unwrap_or(&here).canonicalize()?;
        if !path.exists() {
            return Ok(Self { root, ..Self::default() });
        }
        let text = read_text(&path)?;
        let config =
            toml::from_str(&text).map_err(|error| config_error::explain(&path, &text, &error))?;
        Ok(Self { root, path: Some(path), ..config })
    }

    /// The file that `folder` has, under a name that Windows may have given it, or would have.
    pub fn file_in(folder: &Path) -> PathBuf {
        let names = [FILE_NAME, "Judge.toml", "JUDGE.TOML", "judge.toml.txt", "Judge.toml.txt"];
        names
            .into_iter()
            .map(|name| folder.join(name))
            .find(|path| path.exists())
            .unwrap_or_else(|| folder.join(FILE_NAME))
    }

    pub fn shown_path(&self) -> String {
        self.path.as_deref().map_or_else(|| FILE_NAME.to_owned(), shown)
    }
}

/// A string, or a list of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "Strings")]
pub struct OneOrMany(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Strings {
    One(String),
    Many(Vec<String>),
}

impl From<Strings> for OneOrMany {
    fn from(strings: Strings) -> Self {
        match strings {
            Strings::One(string) => Self(vec![string]),
            Strings::Many(strings) => Self(strings),
        }
    }
}

/// Defines a number that is checked as it is read.
macro_rules! checked_number {
    ($name:ident, $range:expr, $rule:literal) => {
        #[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
        #[serde(try_from = "f64")]
        pub struct $name(pub f64);

        impl TryFrom<f64> for $name {
            type Error = String;

            fn try_from(number: f64) -> Result<Self, String> {
                $range
                    .contains(&number)
                    .then_some(Self(number))
                    .ok_or_else(|| format!("{number} is out of range: {}", $rule))
            }
        }
    };
}

checked_number!(
    Tolerance,
    0.0..1.0,
    "a tolerance is below 1, such as 1e-6; is a minus sign missing?"
);
checked_number!(Worth, 0.0..=1e9, "points are from 0 to a billion");
checked_number!(Factor, 1e-3..=1e3, "this is a number from 0.001 to 1000");

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LimitsConfig {
    pub time: Option<Time>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
    pub stderr: Option<Size>,
    pub disk: Option<Size>,
    pub processes: Option<std::num::NonZeroU16>,
}

impl LimitsConfig {
    pub(super) fn resolved(&self) -> Limits {
        let time = self.time.map_or(Duration::from_secs(1), |time| time.0);
        let usual = Limits::new(time, self.memory.unwrap_or(Size::mib(256)));
        Limits {
            output: self.output.unwrap_or(usual.output),
            stderr: self.stderr.or(self.output).unwrap_or(usual.stderr),
            disk: self.disk.unwrap_or(usual.disk),
            processes: self.processes.map_or(usual.processes, |count| count.get().into()),
            ..usual
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckMode {
    Lines,
    Tokens,
    Exact,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckConfig {
    pub mode: Option<CheckMode>,
    pub tolerance: Option<Tolerance>,
    pub program: Option<String>,
    pub protocol: Option<Protocol>,
    pub interactive: bool,
    pub max_points: Option<Factor>,
    pub time: Option<Time>,
    pub memory: Option<Size>,
}

impl CheckConfig {
    /// The limits of a checker, a validator or a generator.
    pub fn limits(&self) -> Limits {
        let time = self.time.map_or(Duration::from_secs(10), |time| time.0);
        Limits::new(time, self.memory.unwrap_or(Size::mib(2048)))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Way {
    #[default]
    Both,
    Stdio,
    Files,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct IoConfig {
    pub mode: Way,
    pub input: Option<String>,
    pub output: Option<String>,
    pub raw_input: bool,
}

impl IoConfig {
    pub(super) fn resolved(&self) -> Result<Io> {
        let input = self.input.as_deref().unwrap_or("input.txt");
        let output = self.output.as_deref().unwrap_or("output.txt");
        for name in [input, output] {
            let is_plain = Path::new(name).file_name().is_some_and(|plain| plain == name);
            ensure!(is_plain, "[io] in {FILE_NAME}: `{name}` must be a file name with no folder");
        }
        ensure!(input != output, "[io] in {FILE_NAME}: `input` and `output` must differ");
        let outputs = if self.mode == Way::Stdio { Vec::new() } else { vec![output.to_owned()] };
        Ok(Io {
            way: self.mode,
            inputs: vec![input.to_owned()],
            outputs,
            raw_input: self.raw_input,
        })
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupConfig {
    pub name: Option<String>,
    pub cases: OneOrMany,
    pub points: Worth,
    #[serde(default)]
    pub scoring: Scoring,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BuildConfig {
    pub lenient: bool,
    pub time: Time,
    pub memory: Size,
    pub size: Size,
}

impl Default for BuildConfig {
    fn default() -> Self {
        Self {
            lenient: true,
            time: Time(Duration::from_secs(30)),
            memory: Size::mib(2048),
            size: Size::mib(256),
        }
    }
}

/// What `judge.toml` may say about a language. `languages.toml` has the same keys and a few more.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageConfig {
    pub name: Option<String>,
    pub extensions: Option<OneOrMany>,
    pub tool: Option<OneOrMany>,
    pub flags: Option<OneOrMany>,
    pub build: Option<String>,
    pub run: Option<String>,
    pub time_factor: Option<Factor>,
    pub env: BTreeMap<String, String>,
    pub read: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SandboxConfig {
    pub read: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BuiltinConfig {
    pub no_solution: Option<String>,
}
