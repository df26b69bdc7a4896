//! The little that the judge must understand of source code.

use std::collections::BTreeSet;

/// C-like source in pieces: some code, then the comment or literal that follows it.
fn pieces(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let literal_at = |start: usize| {
            let text = &rest[start..];
            let until = |end: &str, from: usize| {
                text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
            };
            let length = match text.as_bytes() {
                [b'/', b'/', ..] => text.find('\n').unwrap_or(text.len()),
                [b'/', b'*', ..] => until("*/", 2),
                [b'"', b'"', b'"', ..] => until("\"\"\"", 3),
                [quote @ (b'"' | b'\''), literal @ ..] => literal_length(*quote, literal)? + 2,
                _ => return None,
            };
            Some((start, start + length))
        };
        let found = rest.match_indices(['/', '"', '\'']).find_map(|(start, _)| literal_at(start));
        let (start, end) = found.unwrap_or((rest.len(), rest.len()));
        let piece = (end > 0).then_some((&rest[..start], &rest[start..end]));
        rest = &rest[end..];
        piece
    })
}

/// C-like source with its comments and literals blanked out.
pub(super) fn code_only(source: &str) -> String {
    pieces(source)
        .flat_map(|(code, literal)| [code, if literal.is_empty() { "" } else { " " }])
        .collect()
}

/// Puts `_` after the program's own uses of `name`, but not after the library's: `std::size`,
/// `list.size()` and `#include <array>` stay.
pub(super) fn rename(source: &str, name: &str) -> String {
    let is_inner = |sign: char| sign.is_alphanumeric() || sign == '_';
    let mut renamed = String::with_capacity(source.len());
    for (code, literal) in pieces(source) {
        let mut copied = 0;
        for (start, _) in code.match_indices(name) {
            let (before, after) = (&code[..start], &code[start + name.len()..]);
            let is_method = (before.ends_with('.') || before.ends_with("->"))
                && after.trim_start().starts_with('(');
            let is_librarys = is_method
                || before.ends_with("std::")
                || (before.ends_with('<') && after.starts_with(['>', '.']));
            if !before.ends_with(is_inner) && !after.starts_with(is_inner) && !is_librarys {
                renamed.extend([&code[copied..start], name, "_"]);
                copied = start + name.len();
            }
        }
        renamed.extend([&code[copied..], literal]);
    }
    renamed
}

/// `None` for a quote that is not closed soon, such as that of a Rust lifetime.
fn literal_length(quote: u8, after_quote: &[u8]) -> Option<usize> {
    let longest = if quote == b'\'' { 8 } else { 4096 };
    let mut is_escaped = false;
    after_quote.iter().take(longest).take_while(|&&byte| byte != b'\n').position(|&byte| {
        let ends = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    })
}

/// What `javac` and `java` need to be told about a source.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct JavaNames {
    /// The class that the file must be named after.
    pub public: Option<String>,
    /// The full name of the class that has `main`.
    pub main: Option<String>,
}

pub(super) fn java_names(source: &str) -> JavaNames {
    let code = code_only(source)
        .replace('{', " { ")
        .replace('}', " } ")
        .replace(';', " ; ")
        .replace('(', " ( ");
    let words: Vec<_> = code
        .split(|sign: char| sign.is_whitespace() || "<>,)".contains(sign))
        .filter(|word| !word.is_empty())
        .collect();
    let mut names = JavaNames::default();
    let (mut package, mut declared, mut is_public, mut is_static) =
        (String::new(), None, false, false);
    let mut open: Vec<Option<&str>> = Vec::new();
    let mut best_main = None;
    for (at, &word) in words.iter().enumerate() {
        let next = words.get(at + 1).copied().unwrap_or_default();
        match word {
            "package" if open.is_empty() => package = format!("{next}."),
            "public" => is_public = true,
            "static" => is_static = true,
            "class" | "interface" | "@interface" | "enum" | "record"
                if next.starts_with(|sign: char| sign.is_alphabetic() || "_$".contains(sign)) =>
            {
                declared = Some(next);
                if is_public && open.is_empty() {
                    names.public.get_or_insert_with(|| next.to_owned());
                }
            }
            "void" if next == "main" && !open.is_empty() => {
                let class: Vec<_> = open.iter().flatten().copied().collect();
                // Helper classes often keep a `main` for trying them out.
                let rank = (
                    is_static,
                    class.first().copied() == names.public.as_deref(),
                    class == ["Main"],
                );
                if best_main.is_none_or(|best| rank > best) {
                    (best_main, names.main) =
                        (Some(rank), Some(format!("{package}{}", class.join("$"))));
                }
            }
            "{" => open.push(declared.take()),
            "}" => _ = open.pop(),
            _ => {}
        }
        if ["{", "}", ";"].contains(&word) {
            (is_public, is_static) = (false, false);
        }
    }
    names
}

/// The standard headers that a C++ source includes before anything else, macros and pragmas too.
/// Those mean the same in any order and when included twice.
pub(super) fn leading_includes(source: &str) -> BTreeSet<String> {
    const C_HEADERS: [&str; 9] = [
        "stdio.h", "stdlib.h", "string.h", "math.h", "ctype.h", "limits.h", "time.h", "stdint.h",
        "assert.h",
    ];
    // A backslash can join lines in ways that are not followed here.
    let start = source
        .find("\\\n")
        .map_or(source, |joined| &source[..source[..joined].rfind('\n').unwrap_or(0)]);
    let code = code_only(start);
    let headers = code.lines().map(str::trim).filter(|line| !line.is_empty()).map_while(|line| {
        let name = line
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix("include")?
            .trim_start()
            .strip_prefix('<')?
            .strip_suffix('>')?;
        let is_cpp = !name.is_empty()
            && name.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_');
        (is_cpp || name == "bits/stdc++.h" || C_HEADERS.contains(&name)).then(|| name.to_owned())
    });
    headers.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_main_is_found_past_nested_classes_comments_and_strings() {
        let source = r#"package a.b; // public class Wrong {
            class Util { static char c = '{'; public static void main(String[] x) {} }
            public final class Box<T> { static class Node { String s = "}"; }
              Object o = Box.class; public static void main(String[] args) {} }"#;
        let names = JavaNames { public: Some("Box".into()), main: Some("a.b.Box".into()) };
        assert_eq!(java_names(source), names);
    }

    #[test]
    fn the_leading_block_ends_at_anything_but_a_standard_include() {
        let block = |source| leading_includes(source).into_iter().collect::<Vec<_>>();
        assert_eq!(
            block("/* hi */\n#include<vector> // x\n # include <map>\nint x;\n#include <set>"),
            ["map", "vector"]
        );
        assert_eq!(block("#include <map>\n#define int long\n#include <set>"), ["map"]);
        assert_eq!(block("#include <map>\n#include \"own.h\"\n#include <set>"), ["map"]);
        assert_eq!(block("#include <map>\n// no \\\n#include <set>\n"), ["map"]);
        assert!(block("#pragma GCC optimize(3)\n#include <map>").is_empty());
    }
}
