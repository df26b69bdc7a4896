//! How a problem wants its outputs checked.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::config::{CheckMode, Config, Protocol};
use super::package::Package;
use super::{Case, Overrides};

/// How an output is compared with the expected one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    /// Byte for byte.
    Exact,
    /// Ignoring line-end style, blanks at the ends of lines and blank lines at the end.
    Lines,
    /// Word by word.
    Tokens(TokenRule),
}

/// When two words are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TokenRule {
    /// Whether ASCII letter case is ignored.
    pub any_case: bool,
    /// Whether the space between words must match too.
    pub same_spacing: bool,
    /// The absolute error that a number may have.
    pub absolute: Option<f64>,
    /// The error that a number may have, relative to the expected one.
    pub relative: Option<f64>,
    /// Whether an expected integer gets the tolerance too.
    pub loose_integers: bool,
}

/// Who decides whether an output is right.
#[derive(Clone, Debug, PartialEq)]
pub enum Check {
    /// A built-in comparer.
    Compare(Comparison),
    /// The problem's own program.
    Program(Checker),
}

/// A checker or an interactor.
#[derive(Clone, Debug, PartialEq)]
pub struct Checker {
    /// Its path or command line.
    pub program: String,
    /// How it is called and how it answers.
    pub protocol: Protocol,
    /// Whether it talks to the solver.
    pub interactive: bool,
    /// The points that it gives to a case that is fully right; `None` if its points do not count.
    pub max_points: Option<f64>,
}

impl std::fmt::Display for Check {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Compare(Comparison::Exact) => f.write_str("exact"),
            Self::Compare(Comparison::Lines) => f.write_str("lines"),
            Self::Compare(Comparison::Tokens(rule)) => match rule.absolute.or(rule.relative) {
                Some(tolerance) => write!(f, "float ±{tolerance:e}"),
                None => f.write_str("tokens"),
            },
            Self::Program(Checker { interactive: true, .. }) => f.write_str("interactive"),
            Self::Program(_) => f.write_str("checker"),
        }
    }
}

pub(super) fn resolve(
    config: &Config,
    overrides: &Overrides,
    package: Option<&Package>,
    cases: &mut [Case],
) -> Result<Check> {
    let (set, file) = (&config.check, config.shown_path());
    let is_overridden = overrides.mode.is_some() || overrides.tolerance.is_some();
    if let Some(program) = set.program.clone().filter(|_| !is_overridden) {
        return Ok(Check::Program(Checker {
            program,
            protocol: set.protocol.unwrap_or(Protocol::Testlib),
            interactive: set.interactive,
            max_points: set.max_points.map(|points| points.0).or(package.is_none().then_some(1.0)),
        }));
    }
    if let Some(package) =
        package.filter(|_| !is_overridden && set.mode.is_none() && set.tolerance.is_none())
    {
        return Ok(Check::Compare(package.comparison()?));
    }
    // The user's comparer beats a package's flags.
    cases
        .iter_mut()
        .filter_map(|case| case.rules.as_mut())
        .for_each(|rules| Arc::make_mut(rules).comparison = None);
    ensure!(
        is_overridden || (!set.interactive && set.protocol.is_none()),
        "{file}: [check] sets `protocol` or `interactive`, but no `program`"
    );
    let (mode, tolerance) = if is_overridden {
        (overrides.mode, overrides.tolerance)
    } else {
        (set.mode, set.tolerance)
    };
    Ok(Check::Compare(match (mode, tolerance) {
        (Some(CheckMode::Float), _) | (None, Some(_)) => {
            let tolerance = Some(tolerance.or(set.tolerance).map_or(1e-6, |tolerance| tolerance.0));
            Comparison::Tokens(TokenRule {
                absolute: tolerance,
                relative: tolerance,
                ..TokenRule::default()
            })
        }
        (_, Some(_)) => {
            bail!("a `tolerance` only goes with the mode \"float\": change the mode, or drop it")
        }
        (Some(CheckMode::Exact), None) => Comparison::Exact,
        (Some(CheckMode::Tokens), None) => Comparison::Tokens(TokenRule::default()),
        (Some(CheckMode::Lines) | None, None) => Comparison::Lines,
    }))
}
