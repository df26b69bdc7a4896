//! The list of who is in a class, so that those who handed in nothing get a row too.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::sheet::{self, Row};
use super::worksheet::{self, Worksheet};
use super::{Class, Handin, Work};
use crate::files::shown;
use crate::model::text::some_of;
use crate::model::{Student, Verdict};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Name,
    First,
    Last,
    Id,
    Email,
    Section,
}

/// Headings in lower case with only their letters. Of several ids, the first listed is shown.
const HEADINGS: [(Column, &[&str]); 6] = [
    (
        Column::Name,
        &["name", "student", "studentname", "fullname", "姓名", "学生", "学生姓名", "名字"],
    ),
    (Column::First, &["firstname", "first", "givenname", "vorname", "名"]),
    (Column::Last, &["lastname", "last", "surname", "familyname", "nachname", "姓"]),
    (
        Column::Id,
        &[
            "id",
            "studentid",
            "sid",
            "userid",
            "idnumber",
            "studentnumber",
            "studentno",
            "matrikelnummer",
            "学号",
            "考号",
            "username",
            "user",
            "login",
            "netid",
            "sisuserid",
            "sisloginid",
        ],
    ),
    (Column::Email, &["email", "emailaddress", "mail", "邮箱"]),
    (Column::Section, &["section", "class", "group", "班级"]),
];

/// Only the letters and digits, in lower case.
fn plain(text: &str) -> String {
    text.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

struct Member {
    name: String,
    /// Every id that the roster has for them, the main one first.
    ids: Vec<String>,
    email: String,
    section: String,
}

/// The keys that a member and a submission have; they match if they share one.
type Clue = (fn(&Member) -> Vec<String>, fn(&Handin) -> Vec<String>);

/// The students of a class.
pub struct Roster(Vec<Member>);

/// The columns that a row of headings names, each with its place in the row.
fn columns(row: &Row) -> Vec<(Column, usize)> {
    let headings: Vec<_> = row.cells.iter().map(|cell| plain(cell)).collect();
    let known =
        HEADINGS.iter().flat_map(|&(column, names)| names.iter().map(move |name| (column, name)));
    known
        .filter_map(|(column, name)| {
            Some((column, headings.iter().position(|heading| heading == name)?))
        })
        .collect()
}

impl Roster {
    /// Reads a CSV file with headings, a Moodle grading worksheet, or a bare list of names.
    pub fn read(path: &Path) -> Result<Self> {
        if let Ok(worksheet) = Worksheet::read(path) {
            let member = |row: &Row| Member {
                name: row.get(1).to_owned(),
                ids: worksheet::participant(row).into_iter().collect(),
                email: String::new(),
                section: String::new(),
            };
            return Ok(Self(worksheet.rows.iter().map(member).collect()));
        }
        let rows = sheet::read(path)?;
        let naming = |row: &Row| {
            columns(row).iter().filter(|(column, _)| *column != Column::Section).count()
        };
        let header = rows
            .iter()
            .take(20)
            .enumerate()
            .filter(|(_, row)| naming(row) > 0)
            .min_by_key(|(_, row)| std::cmp::Reverse(naming(row)));
        let (columns, body) = match (header, rows.iter().find(|row| row.filled() > 1)) {
            (Some((at, header)), _) => (columns(header), &rows[at + 1..]),
            (None, None) => (vec![(Column::Name, 0)], &rows[..]),
            (None, Some(row)) => bail!(
                "{}, line {}: cannot tell which column is which: add a row of headings, such as `name,id,section`",
                shown(path),
                row.line
            ),
        };

        let (mut members, mut lines) = (Vec::<Member>::new(), HashMap::new());
        let is_wide = columns.len() > 1;
        for row in
            body.iter().filter(|row| header.is_none_or(|(_, header)| header.cells != row.cells))
        {
            let all = |wanted| {
                columns
                    .iter()
                    .filter(move |(column, _)| *column == wanted)
                    .map(|&(_, at)| row.get(at))
                    .filter(|cell| !cell.is_empty())
            };
            let first = |wanted| all(wanted).next().unwrap_or_default().to_owned();
            // Excel keeps leading zeros behind `'` or inside `="…"`, and data frames add `.0`.
            let ids: Vec<_> =
                all(Column::Id).map(|id| id.trim_matches(['\'', '=', '"']).trim_end_matches(".00").trim_end_matches(".0").to_owned()).collect();
            if let Some(id) = ids.iter().find(|id| id.to_uppercase().contains("E+")) {
                bail!(
                    "{}, line {}: the id {id} was rounded by a spreadsheet: format that column as text and save again",
                    shown(path),
                    row.line
                );
            }
            let parted = [first(Column::First), first(Column::Last)].join(" ").trim().to_owned();
            let name = [
                first(Column::Name),
                parted,
                ids.first().cloned().unwrap_or_default(),
                first(Column::Email),
            ]
            .into_iter()
            .find(|name| !name.is_empty());
            // Canvas's gradebook has rows that are nobody, and a sheet may end in a remark.
            let is_remark = row.get(0).starts_with(['#', '`'])
                || (is_wide && row.cells.len() == 1 && row.get(0).contains(':'));
            let Some(name) = name.filter(|name| {
                !is_remark
                    && !["pointspossible", "studenttest", "total"].contains(&plain(name).as_str())
            }) else {
                continue;
            };
            let member =
                Member { name, ids, email: first(Column::Email), section: first(Column::Section) };
            let key = member
                .ids
                .first()
                .cloned()
                .unwrap_or_else(|| format!("{} {}", member.name, member.email));
            match lines.insert(key, (row.line, member.name.clone())) {
                Some((line, name)) if name != member.name => bail!(
                    "{}, line {}: {} has the same id as {name} on line {line}",
                    shown(path),
                    row.line,
                    member.name
                ),
                Some(_) => {}
                None => members.push(member),
            }
        }
        ensure!(!members.is_empty(), "{} lists no students", shown(path));
        Ok(Self(members))
    }

    /// Gives submissions the roster's names, and adds a row for each student who has none.
    pub fn apply(&self, class: &mut Class) {
        let mut owners: Vec<Option<usize>> = vec![None; class.handins.len()];
        let mut is_taken = vec![false; self.0.len()];
        // The surest evidence is used up first. A match counts only if it is the only one both ways.
        let clues: [Clue; 5] = [
            (Member::marks, |handin| vec![plain(&handin.student.id), plain(&handin.email)]),
            (Member::marks, |handin| vec![plain(&handin.name)]),
            (
                |member| spellings(&member.name),
                |handin| {
                    vec![
                        plain(&handin.name),
                        plain(handin.name.split(" (").next().unwrap_or_default()),
                    ]
                },
            ),
            (Member::marks, |handin| pieces(&handin.name)),
            (|member| spellings(&member.name), |handin| pieces(&handin.name)),
        ];
        for (of_member, of_handin) in clues {
            let mut index = HashMap::<String, Vec<usize>>::new();
            for (number, member) in
                self.0.iter().enumerate().filter(|&(number, _)| !is_taken[number])
            {
                of_member(member)
                    .into_iter()
                    .filter(|key| !key.is_empty())
                    .for_each(|key| index.entry(key).or_default().push(number));
            }
            let mut claims = HashMap::<usize, Vec<usize>>::new();
            for (at, handin) in
                class.handins.iter().enumerate().filter(|&(at, _)| owners[at].is_none())
            {
                let found: Vec<_> = of_handin(handin)
                    .iter()
                    .filter_map(|key| index.get(key))
                    .flatten()
                    .copied()
                    .collect();
                if let Some(&number) =
                    found.first().filter(|&first| found.iter().all(|other| other == first))
                {
                    claims.entry(number).or_default().push(at);
                }
            }
            for (number, claimants) in
                claims.into_iter().filter(|(_, claimants)| claimants.len() == 1)
            {
                (owners[claimants[0]], is_taken[number]) = (Some(number), true);
            }
        }

        let mut strangers = Vec::new();
        for (handin, owner) in class.handins.iter_mut().zip(owners) {
            let Some(member) = owner.map(|number| &self.0[number]) else {
                handin
                    .notes
                    .push("matches nobody, or more than one student, on the roster".to_owned());
                strangers.push(handin.name.clone());
                continue;
            };
            // The platform's id stays, because its gradebook goes by that.
            let id = Some(handin.student.id.clone())
                .filter(|id| !id.is_empty())
                .unwrap_or(member.student().id);
            handin.student = Student { id, late: handin.student.late, ..member.student() };
            if member.ids.first() != Some(&member.name) {
                handin.name.clone_from(&member.name);
            }
        }
        if !strangers.is_empty() {
            class.warnings.push(format!(
                "graded, but not matched to the roster; check them against the MISSING rows: {}",
                some_of(strangers, 12)
            ));
        }
        let absent = self.0.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
        class.handins.extend(absent.map(|(member, _)| Handin {
            name: member.name.clone(),
            student: member.student(),
            email: member.email.clone(),
            work: Work::None(
                Verdict::Missing,
                "on the roster, but nothing was handed in".to_owned(),
            ),
            notes: Vec::new(),
        }));
    }
}

impl Member {
    fn student(&self) -> Student {
        Student {
            id: self.ids.first().cloned().unwrap_or_default(),
            section: self.section.clone(),
            late: false,
        }
    }

    /// What stands for them alone.
    fn marks(&self) -> Vec<String> {
        let mailbox = self.email.split('@').next().unwrap_or_default();
        self.ids.iter().map(String::as_str).chain([&self.email, mailbox]).map(plain).collect()
    }
}

/// A name with each of its words first in turn: Canvas writes Ada Example as `exampleada`.
fn spellings(name: &str) -> Vec<String> {
    let words: Vec<_> = name
        .split([' ', ',', '\u{3000}'])
        .map(plain)
        .filter(|word| !word.is_empty())
        .collect();
    (0..words.len()).map(|start| [&words[start..], &words[..start]].concat().concat()).collect()
}

/// The runs of whole words and numbers in a name such as `2027001_张三_hw1`.
fn pieces(name: &str) -> Vec<String> {
    let signs: Vec<_> = name.chars().collect();
    let kind = |sign: &char| (sign.is_alphanumeric(), sign.is_ascii_digit(), sign.is_ascii());
    let words: Vec<_> = signs
        .chunk_by(|one, other| kind(one) == kind(other))
        .map(|word| plain(&String::from_iter(word)))
        .filter(|word| !word.is_empty())
        .collect();
    let runs = (1..=4).flat_map(|length| words.windows(length).map(<[String]>::concat));
    // The 1 of `hw1` is nobody's id.
    runs.filter(|run| run.len() > 2).collect()
}
