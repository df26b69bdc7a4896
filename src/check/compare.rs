//! The comparers. Each skips equal bytes in bulk and thinks only where the streams differ.

use std::io::{self, Read};

use super::cursor::{Cursor, Window};
use crate::problem::{Comparison, TokenRule};

/// A longer word is compared piece by piece, and is never a number.
const LONGEST_WORD: usize = 2048;

/// The first difference that counts.
pub(super) struct Mismatch {
    pub expected: Window,
    pub got: Window,
}

pub(super) fn first_mismatch(
    rule: Comparison,
    expected: &mut dyn Read,
    got: &mut dyn Read,
) -> io::Result<Option<Mismatch>> {
    let (mut expected, mut got) = (Cursor::new(expected), Cursor::new(got));
    if walk(rule, &mut expected, &mut got)? {
        return Ok(None);
    }
    Ok(Some(Mismatch { expected: expected.into_window()?, got: got.into_window()? }))
}

pub(super) fn is_same(rule: Comparison, mut expected: &[u8], mut got: &[u8]) -> bool {
    walk(rule, &mut Cursor::new(&mut expected), &mut Cursor::new(&mut got)).unwrap_or(false)
}

/// Returns whether the streams match; if not, the cursors are left at the difference.
fn walk(rule: Comparison, expected: &mut Cursor, got: &mut Cursor) -> io::Result<bool> {
    match rule {
        Comparison::Exact => skip_equal(expected, got),
        Comparison::Lines => lines(expected, got),
        Comparison::Tokens(rule) => tokens(&rule, expected, got),
    }
}

#[inline]
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[inline]
pub(super) fn common_length(one: &[u8], other: &[u8]) -> usize {
    const BLOCK: usize = 512;
    let length = one.len().min(other.len());
    let mut at = 0;
    while let (Some(a), Some(b)) = (one[at..].first_chunk(), other[at..].first_chunk()) {
        let difference = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if difference != 0 {
            return at + difference.trailing_zeros() as usize / 8;
        }
        at += 8;
        // Streams that agree for this long mostly go on agreeing.
        while at % BLOCK == 64
            && at + BLOCK <= length
            && one[at..at + BLOCK] == other[at..at + BLOCK]
        {
            at += BLOCK;
        }
    }
    at + one[at..].iter().zip(&other[at..]).take_while(|(a, b)| a == b).count()
}

/// Moves past all equal bytes, and returns whether both streams ended there.
#[inline]
fn skip_equal(expected: &mut Cursor, got: &mut Cursor) -> io::Result<bool> {
    loop {
        let (one, other) = (expected.ahead(1)?, got.ahead(1)?);
        let (same, both) = (common_length(one, other), one.len().min(other.len()));
        let have_ended = one.is_empty() && other.is_empty();
        expected.advance(same);
        got.advance(same);
        if same < both || both == 0 {
            return Ok(have_ended);
        }
    }
}

fn lines(expected: &mut Cursor, got: &mut Cursor) -> io::Result<bool> {
    let is_blank = |byte| matches!(byte, b' ' | b'\t' | b'\r');
    let is_blank_line = |byte| is_blank(byte) || byte == b'\n';
    while !skip_equal(expected, got)? {
        match (expected.skip(is_blank)?, got.skip(is_blank)?) {
            (Some(b'\n'), Some(b'\n')) => {}
            (None, _) => return Ok(got.skip(is_blank_line)?.is_none()),
            (_, None) => return Ok(expected.skip(is_blank_line)?.is_none()),
            _ => return Ok(false),
        }
    }
    Ok(true)
}

fn tokens(rule: &TokenRule, expected: &mut Cursor, got: &mut Cursor) -> io::Result<bool> {
    loop {
        let (one, other) = (expected.ahead(1)?, got.ahead(1)?);
        let same = &one[..common_length(one, other)];
        let whole_words = same.iter().rposition(|&byte| is_space(byte)).map_or(0, |end| end + 1);
        expected.advance(whole_words);
        got.advance(whole_words);

        if rule.same_spacing {
            while let Some(&space) = expected.ahead(1)?.first().filter(|&&byte| is_space(byte)) {
                if got.ahead(1)?.first() != Some(&space) {
                    return Ok(false);
                }
                expected.advance(1);
                got.advance(1);
            }
            if got.ahead(1)?.first().is_some_and(|&byte| is_space(byte)) {
                return Ok(false);
            }
        }
        match (expected.skip(is_space)?, got.skip(is_space)?) {
            (Some(_), Some(_)) if next_words_match(rule, expected, got)? => {}
            (one, other) => return Ok(one.is_none() && other.is_none()),
        }
    }
}

#[inline]
fn word(ahead: &[u8]) -> &[u8] {
    let ahead = &ahead[..ahead.len().min(LONGEST_WORD)];
    &ahead[..ahead.iter().position(|&byte| is_space(byte)).unwrap_or(ahead.len())]
}

#[inline]
fn next_words_match(rule: &TokenRule, expected: &mut Cursor, got: &mut Cursor) -> io::Result<bool> {
    let mut is_first_piece = true;
    loop {
        let (one, other) = (word(expected.ahead(LONGEST_WORD)?), word(got.ahead(LONGEST_WORD)?));
        let (lengths, is_last) =
            ((one.len(), other.len()), one.len().max(other.len()) < LONGEST_WORD);
        let is_same_text = one == other || (rule.any_case && one.eq_ignore_ascii_case(other));
        if !(is_same_text || is_first_piece && is_last && is_close(rule, one, other)) {
            return Ok(false);
        }
        expected.advance(lengths.0);
        got.advance(lengths.1);
        if is_last {
            return Ok(true);
        }
        is_first_piece = false;
    }
}

/// `nan` and `inf` are words like any other, and equal only themselves.
#[inline]
fn number(word: &[u8]) -> Option<f64> {
    std::str::from_utf8(word).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn is_close(rule: &TokenRule, expected: &[u8], got: &[u8]) -> bool {
    if rule.absolute.or(rule.relative).is_none() {
        return false;
    }
    if !rule.loose_integers && !expected.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E')) {
        // `cout` prints the double 1000000 as 1e+06. Up to here a double holds every integer.
        let is_small = |whole: &f64| whole.abs() < 2_f64.powi(53);
        return integer(expected).is_some_and(|whole| {
            match got.iter().any(|byte| matches!(byte, b'e' | b'E')) {
                true => {
                    number(got).filter(is_small).is_some_and(|got| number(expected) == Some(got))
                }
                false => integer(got) == Some(whole),
            }
        });
    }
    let (Some(expected), Some(got)) = (number(expected), number(got)) else { return false };
    let allowed = rule.absolute.unwrap_or(0.0).max(rule.relative.unwrap_or(0.0) * expected.abs());
    // An error of just the tolerance passes, though neither number is exact in binary.
    (expected - got).abs() <= allowed + expected.abs() * f64::EPSILON
}

/// The sign and digits of a whole number of any length, also when it is written like `3.00`.
fn integer(word: &[u8]) -> Option<(bool, &[u8])> {
    let unsigned = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word);
    let (digits, rest) =
        unsigned.split_at(unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let is_whole = rest.is_empty() || rest.strip_prefix(b".")?.iter().all(|&digit| digit == b'0');
    let value = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    (is_whole && !digits.is_empty()).then_some((word[0] == b'-' && !value.is_empty(), value))
}
