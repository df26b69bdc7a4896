//! Results as JUnit XML, for CI systems: a suite for each submission, a test for each case.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::model::text::{visible, visible_lines};
use crate::model::{CaseResult, Origin, Results, Verdict};

/// Writes `results`.
pub fn write(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let mut report = Report::new(visible(&results.setup.problem));
    for submission in &results.submissions {
        let mut suite = TestSuite::new(visible(&submission.name));
        if submission.cases.is_empty() {
            let verdict = submission.verdict;
            suite.add_test_case(TestCase::new(
                "build",
                status(verdict, verdict.words(), &submission.message),
            ));
        }
        for case in &submission.cases {
            let mut test = TestCase::new(
                visible(&*case.name),
                status(case.verdict, &case.message, &evidence(case)),
            );
            test.set_classname(visible(&submission.name));
            test.set_time(Duration::try_from_secs_f64(case.wall_ms.0 / 1000.0).unwrap_or_default());
            suite.add_test_case(test);
        }
        report.add_test_suite(suite);
    }
    report.serialize(out).map_err(io::Error::other)
}

fn status(verdict: Verdict, message: &str, description: &str) -> TestCaseStatus {
    if verdict == Verdict::Ac {
        return TestCaseStatus::success();
    }
    let kind = if verdict.blames_setup() { NonSuccessKind::Error } else { NonSuccessKind::Failure };
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_type(verdict.code())
        .set_message(visible(message))
        .set_description(visible_lines(description));
    status
}

/// A failure's diff, output and standard error as plain text.
pub(super) fn evidence(case: &CaseResult) -> String {
    let Some(detail) = &case.detail else { return String::new() };
    let diff = detail.diff.iter().map(|line| match line.from {
        Origin::Gap => "...\n".to_owned(),
        Origin::Both => format!("  {} | {}\n", line.line, line.parts.concat()),
        Origin::Expected => format!("- {} | {}\n", line.line, line.parts.concat()),
        Origin::Got => format!("+ {} | {}\n", line.line, line.parts.concat()),
    });
    let diff: String = diff.collect();
    let parts = [
        ("diff (- expected, + got)", diff.trim_end()),
        ("output", &detail.output),
        ("end of stderr", &detail.stderr),
    ];
    parts
        .iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(title, text)| format!("{title}:\n{text}\n"))
        .collect()
}
