//! A short diff of the lines around the first difference, with the differing words marked.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::compare::{Mismatch, common_length, is_same};
use super::cursor::Window;
use crate::model::text::{clip, visible};
use crate::model::{DiffLine, Origin};
use crate::problem::Comparison;

const CONTEXT: usize = 2;
const LINES_COMPARED: usize = 60;
const LINES_SHOWN: usize = 12;
/// Of a long line: the bytes shown before its first difference, and the columns shown in all.
const LEAD: usize = 30;
const WIDTH: usize = 72;
const CUT: &[u8] = "…".as_bytes();

pub(super) fn lines(rule: Comparison, Mismatch { expected, got }: &Mismatch) -> Vec<DiffLine> {
    // Words may be split over lines differently, and then only what follows lines up.
    let [want_start, have_start] =
        [expected, got].map(|window| &window.before()[window.line_start().unwrap_or(0)..]);
    let from_difference = matches!(rule, Comparison::Tokens(_))
        && want_start.len().min(have_start.len()) <= LEAD
        && !is_same(rule, want_start, have_start);
    let [want, have] = [expected, got].map(|window| lines_from(rule, window, from_difference));
    let mut diff = context(expected);
    let line = |from, window: &Window, index: usize, parts| DiffLine {
        from,
        line: window.line + index as u64,
        parts,
    };
    let gap = || DiffLine { from: Origin::Gap, line: 0, parts: Vec::new() };
    for (tag, old, new) in operations(rule, &want, &have) {
        if tag == DiffTag::Equal {
            for index in old.clone() {
                if index < old.start + CONTEXT || (index + 1 == old.end && old.end < want.len()) {
                    diff.push(line(Origin::Both, expected, index, vec![plain(&want[index])]));
                } else if diff.last().is_some_and(|last| last.from != Origin::Gap) {
                    diff.push(gap());
                }
            }
            continue;
        }
        for offset in 0..old.len().max(new.len()).min(LINES_SHOWN + 1) {
            let (old_index, new_index) = (old.clone().nth(offset), new.clone().nth(offset));
            let texts =
                [old_index.map(|index| &want[index][..]), new_index.map(|index| &have[index][..])];
            let [old_parts, new_parts] = marked(rule, texts.map(Option::unwrap_or_default));
            diff.extend(old_index.map(|index| line(Origin::Expected, expected, index, old_parts)));
            diff.extend(new_index.map(|index| line(Origin::Got, got, index, new_parts)));
        }
    }
    if diff.len() > LINES_SHOWN {
        // A pair of lines is never parted.
        diff.truncate(LINES_SHOWN + usize::from(diff[LINES_SHOWN].from == Origin::Got));
        diff.pop_if(|last| last.from == Origin::Gap);
        diff.push(gap());
    }
    diff
}

type Operation = (DiffTag, std::ops::Range<usize>, std::ops::Range<usize>);

/// An item that `rule` takes for the one at the same index is no difference.
fn operations<T: AsRef<[u8]>>(rule: Comparison, want: &[T], have: &[T]) -> Vec<Operation> {
    let want: Vec<&[u8]> = want.iter().map(AsRef::as_ref).collect();
    let have = have.iter().map(AsRef::as_ref).enumerate().map(|(index, item)| {
        let is_alike =
            |other: &&[u8]| matches!(rule, Comparison::Tokens(_)) && is_same(rule, other, item);
        want.get(index).copied().filter(is_alike).unwrap_or(item)
    });
    let deadline = Instant::now() + Duration::from_secs(1);
    let operations = capture_diff_slices_deadline(
        Algorithm::Myers,
        &want,
        &have.collect::<Vec<_>>(),
        Some(deadline),
    );
    operations.iter().map(similar::DiffOp::as_tag_tuple).collect()
}

fn plain(line: &[u8]) -> String {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    clip(&visible(&line[..line.len().min(WIDTH * 8)]), WIDTH)
}

/// The lines before the difference, which both texts share.
fn context(window: &Window) -> Vec<DiffLine> {
    let before = &window.bytes[..window.line_start().unwrap_or(0)];
    let whole_lines =
        before.split_inclusive(|&byte| byte == b'\n').skip(usize::from(!window.has_start));
    let whole_lines: Vec<_> = whole_lines.collect();
    let shown = &whole_lines[whole_lines.len().saturating_sub(CONTEXT)..];
    let numbers = window.line - shown.len() as u64..;
    numbers
        .zip(shown)
        .map(|(line, text)| DiffLine { from: Origin::Both, line, parts: vec![plain(text)] })
        .collect()
}

/// `text` from a little before `at`, where a character starts.
fn from_near(text: &[u8], at: usize) -> Vec<u8> {
    if at <= LEAD + CUT.len() * 2 {
        return text.to_vec();
    }
    let near = &text[at - LEAD..];
    [CUT, &near[near.iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count()..]].concat()
}

/// The lines from that of the difference on. Only `exact` keeps their ends.
fn lines_from(rule: Comparison, window: &Window, from_difference: bool) -> Vec<Vec<u8>> {
    let start = if from_difference { window.at } else { window.line_start().unwrap_or(0) };
    let mut rest = &window.bytes[start..];
    if rule != Comparison::Exact && window.has_end {
        rest = rest.trim_ascii_end();
    }
    let lines = rest.split_inclusive(|&byte| byte == b'\n').take(LINES_COMPARED).enumerate();
    let lines = lines.map(|(index, line)| {
        let line = if rule == Comparison::Exact { line } else { line.trim_ascii_end() };
        from_near(line, if index == 0 { (window.at - start).min(line.len()) } else { 0 })
    });
    lines.collect()
}

/// Runs of ASCII letters, digits and the signs of numbers; and every other character by itself.
fn words(line: &[u8]) -> Vec<&[u8]> {
    let is_inner = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-+".contains(byte);
    line.chunk_by(|one, next| {
        (is_inner(one) && is_inner(next)) || (!one.is_ascii() && next & 0xc0 == 0x80)
    })
    .collect()
}

/// Two lines that stand for each other, each cut into plain and marked parts.
fn marked(rule: Comparison, [want, have]: [&[u8]; 2]) -> [Vec<String>; 2] {
    let same = if matches!(rule, Comparison::Tokens(_)) { 0 } else { common_length(want, have) };
    // Under `exact` a line end is shown only where it is the difference.
    let ends = [want, have].iter().all(|line| line.ends_with(b"\n") || line.is_empty())
        && want.len() + have.len() > 1;
    let lines = [want, have].map(|line| {
        let mut line = from_near(line.strip_suffix(b"\n").filter(|_| ends).unwrap_or(line), same);
        line.truncate(WIDTH * 8);
        line
    });
    let words = [words(&lines[0]), words(&lines[1])];
    let mut sides = [Marked::default(), Marked::default()];
    for (tag, old, new) in operations(rule, &words[0], &words[1]) {
        for ((side, words), range) in sides.iter_mut().zip(&words).zip([old, new]) {
            side.push(&words[range].concat(), tag != DiffTag::Equal);
        }
    }
    sides.map(|side| side.parts)
}

#[derive(Default)]
struct Marked {
    parts: Vec<String>,
    width: usize,
}

impl Marked {
    fn push(&mut self, bytes: &[u8], differs: bool) {
        if bytes.is_empty() || self.width >= WIDTH {
            return;
        }
        let mut text = visible(bytes);
        if differs && bytes.iter().all(|&byte| byte == b' ') {
            text = "·".repeat(bytes.len());
        }
        let full_width = unicode_width::UnicodeWidthStr::width(text.as_str());
        let text = clip(&text, WIDTH - self.width);
        self.width += full_width;
        while self.parts.is_empty() || self.parts.len().is_multiple_of(2) != differs {
            self.parts.push(String::new());
        }
        if let Some(last) = self.parts.last_mut() {
            last.push_str(&text);
        }
    }
}
