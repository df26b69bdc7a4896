//! One input and its expected output.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Comparison;
use crate::files::shown;
use crate::model::Size;

/// An input or an expected output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Data {
    /// In a file.
    File(PathBuf),
    /// Just made, as by a generator.
    Bytes(Arc<[u8]>),
}

impl Data {
    /// Its bytes as they were saved, and their number.
    pub fn open(&self) -> Result<(Box<dyn Read + '_>, Size)> {
        match self {
            Self::Bytes(bytes) => Ok((Box::new(&bytes[..]), Size(bytes.len() as u64))),
            Self::File(path) => {
                let file = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
                let (size, file) = file.with_context(|| format!("cannot read {}", shown(path)))?;
                Ok((Box::new(file), Size(size)))
            }
        }
    }

    /// The number of its bytes, if it can be read.
    pub fn size(&self) -> Option<Size> {
        self.open().ok().map(|(_, size)| size)
    }

    /// Its file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Bytes(_) => None,
        }
    }
}

/// What a package says about the cases of one group, or about one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseRules {
    /// The comparer, in place of the problem's.
    pub comparison: Option<Comparison>,
    /// More arguments for the checker.
    pub checker_args: Vec<String>,
    /// More arguments for validators: for the one named, or for all.
    pub validator_args: Vec<(Option<String>, Vec<String>)>,
}

/// A test case.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// Its path in the cases folder, without the parts that tell input from output.
    pub name: Arc<str>,
    /// What the solver reads.
    pub input: Data,
    /// What it should write.
    pub answer: Option<Data>,
    /// Whether students may see its data.
    pub sample: bool,
    /// The index of its group.
    pub group: Option<usize>,
    /// Its own rules, in a package.
    pub rules: Option<Arc<CaseRules>>,
}

impl Case {
    /// A secret case in no group.
    pub fn new(name: &str, input: Data, answer: Option<Data>) -> Self {
        Self { name: name.into(), input, answer, sample: false, group: None, rules: None }
    }

    /// The comparer for this case, where the problem's is `usual`.
    pub fn comparison(&self, usual: Comparison) -> Comparison {
        self.rules.as_ref().and_then(|rules| rules.comparison).unwrap_or(usual)
    }

    /// Its files.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [Some(&self.input), self.answer.as_ref()].into_iter().flatten().filter_map(Data::path)
    }
}
