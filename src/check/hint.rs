//! One line that says how an output is wrong, and names the near misses.

use super::compare::{Mismatch, common_length, is_same, is_space};
use super::cursor::Window;
use crate::model::text::{clip, visible};
use crate::problem::Comparison;

const QUOTED_WIDTH: usize = 24;

pub(super) fn explain(rule: Comparison, mismatch: &Mismatch) -> String {
    near_miss(rule, mismatch).unwrap_or_else(|| first_difference(mismatch))
}

fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| is_space(byte))
}

fn solid(bytes: &[u8]) -> impl Iterator<Item = u8> {
    bytes.iter().copied().filter(|&byte| !is_space(byte))
}

fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", clip(&visible(&bytes[..bytes.len().min(QUOTED_WIDTH * 8)]), QUOTED_WIDTH))
}

fn near_miss(rule: Comparison, Mismatch { expected, got }: &Mismatch) -> Option<String> {
    let has_stopped = got.has_end && is_blank(got.after());
    if has_stopped && got.has_start && is_blank(&got.bytes) && !is_blank(expected.after()) {
        return Some("nothing printed".to_owned());
    }
    if got.has_start && got.at == 0 && got.bytes.starts_with("\u{feff}".as_bytes()) {
        return Some("the output starts with a byte-order mark".to_owned());
    }
    // `12` for `123` is a wrong number, but `1 2` for `1 23 4` is the start of the right ones.
    let is_mid_word = expected.before().last().is_some_and(|&byte| !is_space(byte));
    let missing = expected.after().split(|&byte| is_space(byte)).skip(usize::from(is_mid_word));
    if has_stopped && missing.clone().any(|word| !word.is_empty()) {
        return Some(format!("output cut short: line {} is missing or unfinished", expected.line));
    }

    let starts = expected
        .line_start()
        .zip(got.line_start())
        .filter(|_| !matches!(rule, Comparison::Tokens(_)));
    let (from_expected, from_got) = starts.unwrap_or((expected.at, got.at));
    let (want, have) = (&expected.bytes[from_expected..], &got.bytes[from_got..]);
    if expected.has_end && got.has_end {
        if solid(want).eq(solid(have)) {
            return Some(format!("only spacing differs: {}", spacing(rule, want, have, got)));
        }
        let lower = |byte: u8| byte.to_ascii_lowercase();
        if solid(want).map(lower).eq(solid(have).map(lower)) {
            let is_only_case =
                is_same(rule, &want.to_ascii_lowercase(), &have.to_ascii_lowercase());
            return Some(
                if is_only_case {
                    "only letter case differs"
                } else {
                    "only letter case and spacing differ"
                }
                .to_owned(),
            );
        }
        if let Some(extra) = extra_text(want, have).filter(|_| !is_blank(expected.after())) {
            return Some(format!("extra text, such as a prompt: {}", quoted(extra)));
        }
    }
    let starts_word = got.before().last().is_none_or(|&byte| is_space(byte))
        || got.after().first().is_some_and(|&byte| is_space(byte));
    (expected.has_end && is_blank(expected.after()) && starts_word).then(|| {
        format!(
            "extra text after the answer: {}",
            quoted(first_line(got.after().trim_ascii_start()))
        )
    })
}

fn first_line(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == b'\n').next().unwrap_or_default()
}

fn spacing(rule: Comparison, want: &[u8], have: &[u8], got: &Window) -> String {
    let breaks = |bytes: &[u8]| super::cursor::count_lines(bytes.trim_ascii_end());
    if rule == Comparison::Exact && is_same(Comparison::Lines, want, have) {
        "line ends, or blanks at the end".to_owned()
    } else if is_blank(first_line(have)) && !is_blank(first_line(want)) {
        format!("line {} is an extra blank line", got.line)
    } else if breaks(want) != breaks(have) {
        format!("line breaks, from line {}", got.line)
    } else {
        format!("from line {}", got.line)
    }
}

/// If `have` is the words of `want` with some prose among them: the line where that starts.
fn extra_text<'a>(want: &[u8], have: &'a [u8]) -> Option<&'a [u8]> {
    // A prompt has no line end, so the answer may follow its last sign directly.
    let is_gap = |byte: &u8| is_space(*byte) || !byte.is_ascii() || b":=>?".contains(byte);
    let mut wanted = want.split(is_gap).filter(|word| !word.is_empty()).peekable();
    wanted.peek()?;
    let mut has_prose =
        want.is_ascii() && !have.is_ascii() && have.iter().any(|byte| (0xe4..=0xe9).contains(byte));
    for word in have.split(is_gap) {
        has_prose |= wanted.next_if_eq(&word).is_none() && word.iter().any(u8::is_ascii_alphabetic);
    }
    (has_prose && wanted.next().is_none())
        .then(|| first_line(have[common_length(want, have)..].trim_ascii_start()))
}

fn first_difference(Mismatch { expected, got }: &Mismatch) -> String {
    let [want, have] = [expected, got].map(|window| {
        // Short lines are quoted whole; of a long one, the word that differs.
        let rest = first_line(window.after());
        let line_start =
            window.line_start().filter(|start| window.at - start + rest.len() <= QUOTED_WIDTH);
        let back = window
            .before()
            .iter()
            .rev()
            .take_while(|&&byte| !is_space(byte))
            .take(QUOTED_WIDTH / 2)
            .count();
        let mut start = line_start.unwrap_or(window.at - back);
        while start > 0 && window.bytes.get(start).is_some_and(|byte| byte & 0xc0 == 0x80) {
            start -= 1;
        }
        let word = rest.iter().take_while(|&&byte| line_start.is_some() || !is_space(byte)).count();
        quoted(&window.bytes[start..window.at + word])
    });
    format!("line {}: expected {want}, got {have}", got.line)
}
