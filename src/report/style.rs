//! Colours and columns that all terminal output shares.

use std::collections::BTreeMap;

use colored::{Color, ColoredString, Colorize};
use unicode_width::UnicodeWidthStr;

use crate::model::Verdict;
use crate::model::text::{clip, visible};

/// `text` in the colour of `verdict`.
pub fn paint(verdict: Verdict, text: &str) -> ColoredString {
    text.color(match verdict {
        Verdict::Ac => Color::Green,
        Verdict::Wa | Verdict::Ce => Color::Red,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => Color::Yellow,
        Verdict::Re => Color::Magenta,
        Verdict::Pc | Verdict::New => Color::Cyan,
        Verdict::Missing | Verdict::Je => Color::Blue,
    })
}

/// The verdict's code in its colour, padded to `width`.
pub fn badge(verdict: Verdict, width: usize) -> ColoredString {
    paint(verdict, &format!("{verdict:width$}")).bold()
}

/// Anyone's `text`, made safe and exactly `width` columns wide.
pub fn cell(text: &str, width: usize) -> String {
    let text = clip(&visible(text), width);
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// How wide a column must be for `texts` and its `heading`.
pub fn column_width<T: AsRef<str>>(heading: &str, texts: impl IntoIterator<Item = T>) -> usize {
    texts.into_iter().map(|text| visible(text.as_ref()).width()).fold(heading.width(), usize::max)
}

/// How often each verdict occurs, such as `12 AC, 3 WA`.
pub fn verdict_counts(verdicts: impl Iterator<Item = Verdict>) -> String {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    verdicts.for_each(|verdict| *counts.entry(verdict).or_default() += 1);
    let parts = counts
        .into_iter()
        .map(|(verdict, count)| paint(verdict, &format!("{count} {verdict}")).to_string());
    parts.collect::<Vec<_>>().join(", ")
}

/// Parts of a heading, with a dot between them.
pub fn dotted<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> String {
    let parts: Vec<_> = parts
        .into_iter()
        .map(|part| part.as_ref().to_owned())
        .filter(|part| !part.is_empty())
        .collect();
    parts.join(&" · ".dimmed().to_string())
}
