//! A regular expression from a data file, compiled when it is first used.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub(super) struct Pattern {
    text: String,
    compiled: OnceLock<Regex>,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self { text, compiled: OnceLock::new() }
    }
}

impl Pattern {
    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            RegexBuilder::new(&self.text)
                .unicode(false)
                .build()
                .expect("patterns come only from the judge's own files")
        })
    }

    pub fn matches(&self, text: impl AsRef<[u8]>) -> bool {
        self.regex().is_match(text.as_ref())
    }

    /// The first group of each match.
    pub fn captures(&self, text: &str) -> Vec<String> {
        let groups = self.regex().captures_iter(text.as_bytes()).filter_map(|found| found.get(1));
        groups.map(|group| String::from_utf8_lossy(group.as_bytes()).into_owned()).collect()
    }

    pub fn replace(&self, text: &str, replacement: &str) -> String {
        String::from_utf8_lossy(&self.regex().replace_all(text.as_bytes(), replacement.as_bytes()))
            .into_owned()
    }
}
