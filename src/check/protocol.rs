//! How testlib and Kattis checkers are called, and what their answers mean.

use super::Finding;
use crate::model::text::{clip, visible};
use crate::problem::Checker;
use crate::problem::config::Protocol;

/// The case's input, in the checker's working folder.
pub const INPUT: &str = "input";
/// The solver's output there.
pub const OUTPUT: &str = "output";
/// The expected output there.
pub const ANSWER: &str = "answer";
/// Where a Kattis checker explains itself.
pub const JUDGE_MESSAGE: &str = "feedback/judgemessage.txt";
/// Where a Kattis checker gives a share of the case.
pub const SHARE: &str = "feedback/score_multiplier.txt";
/// Where a Kattis checker gives points.
pub const POINTS: &str = "feedback/score.txt";

const PARTLY: &str = "partially correct (";

/// A checker's first arguments.
pub fn arguments(protocol: Protocol) -> [&'static str; 3] {
    match protocol {
        Protocol::Testlib => [INPUT, OUTPUT, ANSWER],
        Protocol::Kattis => [INPUT, ANSWER, "feedback/"],
    }
}

/// What a checker left behind when it exited by itself.
pub struct Reply {
    /// Its exit status.
    pub status: i32,
    /// Its standard error, or its message file.
    pub message: Vec<u8>,
    /// The text of [`SHARE`].
    pub share: Option<String>,
    /// The text of [`POINTS`].
    pub points: Option<String>,
}

/// A checker's words as one short line.
pub fn one_line(message: &[u8]) -> String {
    let words: Vec<_> = message
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
        .map(visible)
        .collect();
    clip(&words.join(" "), 200)
}

/// The line that says why a program failed. A stack trace may come before it or after it.
pub fn gist(stderr: &[u8]) -> String {
    let mut lines = stderr.trim_ascii_end().rsplit(|&byte| byte == b'\n').map(one_line);
    let names_cause = |line: &String| {
        !line.starts_with("at ")
            && ["Error", "Exception", "panic:"].iter().any(|word| line.contains(word))
    };
    lines.clone().find(names_cause).or(lines.next()).unwrap_or_default()
}

/// What a reply means.
pub fn interpret(checker: &Checker, reply: &Reply) -> Finding {
    let said = one_line(&reply.message);
    let first_word = said.split(|sign: char| !sign.is_alphabetic()).next().unwrap_or_default();
    let wrong = || {
        Finding::Wrong(
            if said.is_empty() { "the checker rejected it".to_owned() } else { said.clone() },
            Vec::new(),
        )
    };
    let failed = |how: String| {
        Finding::Failed([how, said.clone()].join(if said.is_empty() { "" } else { ": " }))
    };
    let scored = |text: &str, most: f64| match text
        .split_whitespace()
        .next()
        .and_then(|word| word.parse::<f64>().ok())
    {
        Some(points) if points == most => Finding::Right,
        Some(0.0) => wrong(),
        Some(points) if (0.0..most).contains(&points) => {
            Finding::Partly(points / most, said.clone())
        }
        _ => failed(format!(
            "gave points that are not from 0 to {most} (see `max_points` under [check])"
        )),
    };
    match (checker.protocol, reply.status) {
        // `_pc(n)` exits with n, whatever else that status means, and does not say out of how many.
        (Protocol::Testlib, _) if said.starts_with(PARTLY) => {
            match checker.max_points.filter(|&most| most > 1.0) {
                Some(most) => scored(&said[PARTLY.len()..].replace(')', " "), most),
                None => failed("used `_pc`, which needs `max_points` under [check]".to_owned()),
            }
        }
        (Protocol::Testlib, 0)
            if ["wa", "wrong", "incorrect"].contains(&first_word.to_lowercase().as_str()) =>
        {
            failed("exited with 0, which means accepted (wrong is 1), but said".to_owned())
        }
        (Protocol::Testlib, 0) => Finding::Right,
        // Wrong answer, presentation error, text after the answer, output that ends too soon.
        (Protocol::Testlib, 1 | 2 | 4 | 8) | (Protocol::Kattis, 43) => wrong(),
        (Protocol::Testlib, 3) => failed("reported its own failure".to_owned()),
        (Protocol::Testlib, 7) => scored(
            said.strip_prefix("points").unwrap_or_default(),
            checker.max_points.unwrap_or(1.0),
        ),
        (Protocol::Kattis, 42) => {
            match (&reply.share, reply.points.as_ref().zip(checker.max_points)) {
                (Some(share), _) => scored(share, 1.0),
                (None, Some((points, most))) => scored(points, most),
                (None, None) => Finding::Right,
            }
        }
        (Protocol::Testlib, status) => {
            failed(format!("exited with {status}, which testlib does not define"))
        }
        (Protocol::Kattis, status) => failed(format!("exited with {status}, not 42 or 43")),
    }
}
