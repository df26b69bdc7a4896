//! A problem: its cases, its limits and how outputs are checked.

mod case;
mod checking;
pub mod config;
mod config_error;
mod discover;
mod groups;
mod naming;
pub mod package;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::files::shown;
use crate::model::{GroupInfo, Limits, Size, Time};
pub use case::{Case, CaseRules, Data};
pub use checking::{Check, Checker, Comparison, TokenRule};
use config::{CheckMode, Config, Tolerance, Way};
pub use discover::Leftovers;
pub use groups::Patterns;
pub use naming::answer_path;
use package::Package;

/// Where cases are looked for when nothing says.
pub const USUAL_FOLDERS: [&str; 4] = ["cases", "test", "tests", "data"];

/// What the command line says about the problem. It beats `judge.toml`.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// The configuration file.
    pub config: Option<PathBuf>,
    /// The cases folder.
    pub cases: Option<PathBuf>,
    /// The CPU limit.
    pub time: Option<Time>,
    /// The memory limit.
    pub memory: Option<Size>,
    /// The output limit.
    pub output: Option<Size>,
    /// The comparer.
    pub mode: Option<CheckMode>,
    /// The tolerance of `float`.
    pub tolerance: Option<Tolerance>,
    /// Patterns that choose some of the cases.
    pub filters: Vec<String>,
}

/// How a solver gets its input and gives its output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Io {
    /// Streams, files or both.
    pub way: Way,
    /// The names of the input in the working folder.
    pub inputs: Vec<String>,
    /// The names that an output file may have.
    pub outputs: Vec<String>,
    /// Whether inputs are handed over byte for byte.
    pub raw_input: bool,
}

impl Io {
    /// Standard input and output only, as generators and validators have them.
    pub fn streams() -> Self {
        Self {
            way: Way::Stdio,
            inputs: vec!["input".to_owned()],
            outputs: Vec::new(),
            raw_input: false,
        }
    }
}

/// Everything that judging needs to know.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The settings, with the defaults for those not given.
    pub config: Config,
    /// Its name.
    pub name: String,
    /// The folder that was searched for cases.
    pub cases_folder: PathBuf,
    /// The chosen cases, in natural order.
    pub cases: Vec<Case>,
    /// The cases that a filter left out.
    pub filtered_out: Vec<Case>,
    /// The files in the cases folder that belong to no case.
    pub leftovers: Leftovers,
    /// Where the links in the cases folder lead.
    pub linked: Vec<PathBuf>,
    /// The groups that carry the points.
    pub groups: Vec<GroupInfo>,
    /// The limits of a solver, before its language's time factor.
    pub limits: Limits,
    /// Who decides whether an output is right.
    pub check: Check,
    /// How input and output travel.
    pub io: Io,
    /// If it is an ICPC / Kattis package, what only such a package can say.
    pub package: Option<Package>,
}

impl Problem {
    /// Reads the configuration and finds the cases. Finding none is an error.
    pub fn load(overrides: &Overrides) -> Result<Self> {
        let problem = Self::load_even_if_empty(overrides)?;
        if problem.cases.is_empty() {
            let named = overrides.cases.is_some() || problem.config.cases.is_some();
            let usual =
                USUAL_FOLDERS.map(|name| format!("{}/", shown(&problem.config.root.join(name))));
            let places = if named { shown(&problem.cases_folder) } else { usual.join(", ") };
            let strays = problem.leftovers.messages().into_iter().map(|line| format!("\n{line}"));
            let is_input = |file: PathBuf| {
                file.file_name()
                    .and_then(|name| naming::read_beside(name.to_str()?))
                    .is_some_and(|reading| reading.is_sure)
            };
            let are_here = package::programs_in(".".as_ref())
                .into_iter()
                .filter(|file| file.is_file())
                .any(is_input);
            let advice = if are_here {
                "For those in this folder, add `--cases .`"
            } else {
                "Name another folder with --cases, or start a problem with `judge init`."
            };
            bail!(
                "no cases found in {places}\nA case is a pair of files such as 1.in and 1.out, or \
                 input1.txt and output1.txt. {advice}{}",
                strays.collect::<String>()
            );
        }
        Ok(problem)
    }

    /// [`Problem::load`] for commands that make their own inputs.
    pub fn load_even_if_empty(overrides: &Overrides) -> Result<Self> {
        // `--cases` may name a package, or its `data`.
        let is_package = |folder: &Path| folder.join(package::FILE_NAME).is_file();
        let flag = overrides.cases.as_deref().map(std::path::absolute).transpose()?;
        let named_package = flag
            .as_deref()
            .map(|cases| cases.parent().filter(|_| cases.ends_with("data")).unwrap_or(cases))
            .filter(|folder| is_package(folder));
        let mut config = Config::find(overrides.config.as_deref().or(named_package))?;
        config.limits.time = overrides.time.or(config.limits.time);
        config.limits.memory = overrides.memory.or(config.limits.memory);
        config.limits.output = overrides.output.or(config.limits.output);
        // Other tools have a problem.yaml too, and keep their cases elsewhere.
        let has_own_cases = config
            .cases
            .as_ref()
            .is_some_and(|cases| config.root.join(cases) != config.root.join("data"));
        let package = (is_package(&config.root) && !has_own_cases)
            .then(|| Package::read(&mut config))
            .transpose()?;
        let (cases_folder, found) = match config.root.join("data") {
            data if package.is_some() && (flag.is_none() || named_package.is_some()) => {
                ensure!(
                    data.is_dir(),
                    "no cases found: the package has no folder {}",
                    shown(&data)
                );
                (data.clone(), discover::discover(&data, package::is_case_file)?)
            }
            _ => find_cases(&config, flag)?,
        };
        Self::assemble(config, overrides, package, cases_folder, found)
    }

    /// A plain problem with no cases, and only the languages and build settings of `config`.
    pub fn without_cases(config: Option<&Path>) -> Result<Self> {
        let Config { root, path, build, languages, sandbox, .. } = Config::find(config)?;
        let folder = root.join(USUAL_FOLDERS[0]);
        let config = Config { root, path, build, languages, sandbox, ..Config::default() };
        Self::assemble(config, &Overrides::default(), None, folder, discover::Found::default())
    }

    fn assemble(
        config: Config,
        overrides: &Overrides,
        mut package: Option<Package>,
        cases_folder: PathBuf,
        found: discover::Found,
    ) -> Result<Self> {
        let mut cases = found.cases;
        groups::mark_samples(&mut cases, config.samples.as_ref())?;
        let own_groups = package
            .as_mut()
            .map(|package| package.read_data(&cases_folder, &mut cases))
            .transpose()?
            .flatten();
        let mut groups = match own_groups.filter(|_| config.group.is_empty()) {
            Some(groups) => groups,
            None => groups::assign(&mut cases, &config.group)?,
        };
        if let Some(package) = package.as_mut().filter(|_| !config.group.is_empty()) {
            package.unscorable = None;
        }
        let check = checking::resolve(&config, overrides, package.as_ref(), &mut cases)?;
        let filtered_out = groups::filter(&mut cases, &mut groups, &overrides.filters)?;
        let folder_name = config.root.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self {
            name: config.name.clone().unwrap_or_else(|| folder_name.into_owned()),
            limits: config.limits.resolved(),
            check,
            package,
            io: config.io.resolved()?,
            leftovers: found.leftovers,
            linked: found.linked,
            cases_folder,
            cases,
            filtered_out,
            groups,
            config,
        })
    }

    /// The limits on a case whose expected output has this size. Unless the output limit is set,
    /// it grows so that the right answer always fits.
    pub fn limits_for(&self, answer: Size) -> Limits {
        let (mut limits, set) = (self.limits, &self.config.limits);
        if set.output.is_none() {
            limits.output = limits.output.max(Size(answer.0.saturating_mul(2)));
        }
        if set.disk.is_none() {
            limits.disk = limits.disk.max(Size(limits.output.0.saturating_mul(2)));
        }
        limits
    }

    /// The folder of solutions with known verdicts: the one that is named, or else `solutions`.
    pub fn solutions_folder(&self) -> Option<PathBuf> {
        let folder =
            self.config.root.join(self.config.solutions.as_deref().unwrap_or("solutions".as_ref()));
        Some(folder).filter(|folder| self.config.solutions.is_some() || folder.is_dir())
    }

    /// Whether a case without an expected output can still be judged.
    pub fn is_interactive(&self) -> bool {
        matches!(self.check, Check::Program(Checker { interactive: true, .. }))
    }

    /// Whether `path` is a case's file, or a folder among the cases that holds one.
    pub fn is_case_data(&self, path: &Path) -> bool {
        let (Ok(path), Ok(folder)) = (path.canonicalize(), self.cases_folder.canonicalize()) else {
            return false;
        };
        let mut files = self.cases.iter().chain(&self.filtered_out).flat_map(Case::files);
        self.linked.iter().any(|linked| path.starts_with(linked))
            || path.strip_prefix(folder).is_ok_and(|inner| {
                let inner = self.cases_folder.join(inner);
                files.any(|file| file.starts_with(&inner))
            })
    }
}

fn find_cases(config: &Config, named: Option<PathBuf>) -> Result<(PathBuf, discover::Found)> {
    if let Some(folder) =
        named.or_else(|| config.cases.as_ref().map(|cases| config.root.join(cases)))
    {
        ensure!(
            folder.is_dir(),
            "no cases found: {} is not a folder; check --cases, or `cases` in judge.toml",
            shown(&folder)
        );
        return Ok((
            folder.clone(),
            discover::discover(&folder, |name| name != config::FILE_NAME)?,
        ));
    }
    let mut first = None;
    for folder in USUAL_FOLDERS
        .map(|name| config.root.join(name))
        .into_iter()
        .filter(|folder| folder.is_dir())
    {
        let found = discover::discover(&folder, |name| name != config::FILE_NAME)?;
        if !found.cases.is_empty() {
            return Ok((folder, found));
        }
        first.get_or_insert((folder, found));
    }
    Ok(first.unwrap_or_else(|| (config.root.join(USUAL_FOLDERS[0]), discover::Found::default())))
}
