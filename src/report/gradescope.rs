//! The `results.json` that a Gradescope autograder leaves for one submission.

use std::io::{self, Write};

use serde_json::json;

use super::class::Class;
use super::feedback::Feedback;
use super::junit::evidence;
use crate::model::{CaseInfo, CaseResult, Verdict};

fn shown((info, result): (&CaseInfo, &CaseResult)) -> String {
    let input = info.input.as_ref().map(|input| {
        format!("input{}:\n{}\n", if input.whole { "" } else { " (its start)" }, input.text)
    });
    format!("{}{}", input.unwrap_or_default(), evidence(result))
}

/// Writes the first submission. Without a mark there is no `score` and there are no tests, which
/// Gradescope shows as the autograder's failure and not as a zero.
pub fn write(class: &Class, reveal: bool, out: &mut dyn Write) -> io::Result<()> {
    let Some((submission, row)) = class.rows().next() else { return Ok(()) };
    let feedback = Feedback::new(class, submission, row, reveal);
    let example = feedback.counterexample.map(|example| {
        format!(
            "A small input that the program fails on: {}\n{}",
            example.1.message,
            shown(example)
        )
    });
    let mut lines = vec![feedback.summary, feedback.message];
    lines.extend(feedback.notes.iter().chain(&example).map(String::as_str));
    lines.retain(|line| !line.is_empty());
    let mut report = json!({
        "output": lines.join("\n"),
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
    });
    if let Some(score) = feedback.score {
        let tests = feedback.items.iter().map(|item| {
            let (words, evidence) = (item.verdict.words(), item.evidence.map(shown).unwrap_or_default());
            json!({
                "name": item.name,
                "name_format": "text",
                "score": item.earned.tidy(),
                "max_score": item.worth.tidy(),
                "status": if item.verdict == Verdict::Ac { "passed" } else { "failed" },
                "output": format!("{} ({words}). {}\n{evidence}", item.verdict, item.reason).trim_end(),
                "output_format": "text",
                "visibility": "visible",
            })
        });
        (report["score"], report["tests"]) = (score.rounded().into(), tests.collect());
    }
    serde_json::to_writer_pretty(&mut *out, &report)?;
    writeln!(out)
}
