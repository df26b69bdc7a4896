//! Making any bytes safe and plain to show.

use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::Excerpt;

/// One line of text in which controls, invisible signs and bad UTF-8 are written as escapes.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for sign in chunk.valid().chars() {
            match sign {
                '\t' | '\n' | '\r' => text.extend(sign.escape_default()),
                _ if sign.is_ascii_control() => _ = write!(text, "\\x{:02x}", u32::from(sign)),
                _ if is_invisible(sign) => text.extend(sign.escape_unicode()),
                _ => text.push(sign),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

fn is_invisible(sign: char) -> bool {
    sign.is_control()
        || (sign.is_whitespace() && sign != ' ')
        || matches!(sign, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(sign, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// [`visible`] for a text of several lines, whose line ends and indentation are kept.
pub fn visible_lines(bytes: impl AsRef<[u8]>) -> String {
    let lines = bytes.as_ref().trim_ascii_end().split(|&byte| byte == b'\n').map(|line| {
        let cells = line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\t');
        cells.map(visible).collect::<Vec<_>>().join("    ")
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// At most `columns` terminal columns of `text`, with `…` where it was cut.
pub fn clip(text: &str, columns: usize) -> String {
    if text.width() <= columns && text.len() <= columns * 8 {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |sign: &char| {
        used += sign.width().unwrap_or(0).max(1);
        used < columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// The first `lines` lines of `start`, each at most `columns` wide. `is_all` says that nothing
/// follows `start`.
pub fn excerpt(start: &[u8], is_all: bool, lines: usize, columns: usize) -> Excerpt {
    let text = visible_lines(start);
    let kept: Vec<_> = text.lines().take(lines).map(|line| clip(line, columns)).collect();
    let kept = kept.join("\n");
    Excerpt { whole: is_all && kept == text, text: kept }
}

/// `1 case`, `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few of `names`, and how many more there are.
pub fn some_of<T: AsRef<str>>(names: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(most).map(|name| name.as_ref().to_owned()).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
