//! The teacher's page and the students' pages. Each is one file that needs nothing else.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::io::{self, Write};

use askama::Template;
use serde::Serialize;

use super::class::{Class, letter};
use super::feedback::Feedback;
use crate::model::text::visible;
use crate::model::{
    CaseInfo, CaseResult, Detail, Origin, Setup, Size, SourceText, Student, Submission, Verdict,
};

/// In the head of every page, which is how the judge knows its own.
pub const GENERATOR: &str = r#"<meta name="generator" content="boxjudge">"#;
const STYLE: &str = include_str!("../../templates/style.css");

#[derive(Template)]
#[template(path = "case.html")]
struct CasePart<'a> {
    info: &'a CaseInfo,
}

#[derive(Template)]
#[template(path = "detail.html")]
struct DetailPart<'a> {
    detail: &'a Detail,
}

#[derive(Template)]
#[template(path = "feedback.html")]
struct FeedbackPage<'a> {
    setup: &'a Setup,
    feedback: Feedback<'a>,
}

/// One student's page.
pub fn feedback(
    class: &Class,
    submission: &Submission,
    row: &[Option<&CaseResult>],
    reveal: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let page = FeedbackPage {
        setup: &class.results.setup,
        feedback: Feedback::new(class, submission, row, reveal),
    };
    page.write_into(out)
}

#[derive(Template)]
#[template(path = "index.html")]
struct IndexPage<'a> {
    class: &'a Class<'a>,
    setup: &'a Setup,
    tallest: usize,
}

/// What the page's script gets. A class makes the same mistakes over and over, so messages and
/// evidence stand once, and cases point at them.
#[derive(Serialize)]
struct PageData<'a> {
    cases: Vec<CaseData<'a>>,
    students: Vec<StudentData<'a>>,
    messages: Vec<&'a str>,
    details: Vec<String>,
    letters: BTreeMap<Verdict, char>,
}

#[derive(Serialize)]
struct CaseData<'a> {
    name: &'a str,
    passed: usize,
    ran: usize,
    html: String,
}

/// The verdict, CPU milliseconds, KiB of memory, and the indices of the message and the evidence.
type CellData = (Verdict, f64, u64, usize, Option<usize>);

#[derive(Serialize)]
struct StudentData<'a> {
    name: String,
    #[serde(flatten)]
    student: &'a Student,
    verdict: Verdict,
    score: Option<f64>,
    language: &'a str,
    message: &'a str,
    notes: &'a [String],
    sources: &'a [SourceText],
    cells: Vec<Option<CellData>>,
}

/// Numbers things in the order in which they first come.
struct Numbering<T>(HashMap<T, usize>, Vec<T>);

impl<T: Copy + Eq + Hash> Numbering<T> {
    fn new() -> Self {
        Self(HashMap::new(), Vec::new())
    }

    fn of(&mut self, thing: T) -> usize {
        *self.0.entry(thing).or_insert_with(|| {
            self.1.push(thing);
            self.1.len() - 1
        })
    }
}

/// Writes `<` as an escape, so that no text can end the script element that the JSON is in.
struct InScript<'a>(&'a mut dyn Write);

impl Write for InScript<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for (number, piece) in bytes.split(|&byte| byte == b'<').enumerate() {
            self.0.write_all(if number == 0 { b"" } else { b"\\u003c" })?;
            self.0.write_all(piece)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The teacher's page.
pub fn index(class: &Class, out: &mut dyn Write) -> io::Result<()> {
    let (mut messages, mut details, mut letters) =
        (Numbering::new(), Numbering::new(), BTreeMap::new());
    let students = class.rows().map(|(submission, row)| {
        let cells = row.iter().map(|case| {
            let case = (*case)?;
            letters.insert(case.verdict, letter(case.verdict));
            let detail = case.detail.as_deref().map(|detail| details.of(detail));
            Some((
                case.verdict,
                (case.cpu_ms.0 * 10.0).round() / 10.0,
                case.memory_kib,
                messages.of(case.message.as_str()),
                detail,
            ))
        });
        StudentData {
            name: visible(&submission.name),
            student: &submission.student,
            verdict: submission.verdict,
            score: submission.score.map(|score| score.rounded()),
            language: &submission.language,
            message: &submission.message,
            notes: &submission.notes,
            sources: &submission.sources,
            cells: cells.collect(),
        }
    });
    let students = students.collect();
    let cases = class.results.cases.iter().zip(class.pass_counts());
    let cases = cases.map(|(info, (passed, ran))| CaseData {
        name: &info.name,
        passed,
        ran,
        html: CasePart { info }.to_string(),
    });
    let details = details.1.into_iter().map(|detail| DetailPart { detail }.to_string()).collect();
    let data =
        PageData { cases: cases.collect(), students, messages: messages.1, details, letters };

    let tallest = class.histogram().iter().map(|&(_, count)| count).max().unwrap_or(0).max(1);
    IndexPage { class, setup: &class.results.setup, tallest }.write_into(out)?;
    out.write_all(b"\n<script type=\"application/json\" id=\"data\">")?;
    serde_json::to_writer(InScript(out), &data)?;
    writeln!(
        out,
        "</script>\n<script>\n{}</script>\n</body>\n</html>",
        include_str!("../../templates/index.js")
    )
}
