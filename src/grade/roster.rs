//! The list of who is in a class, so that those who handed in nothing get a row too.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::platform::Platform;
use super::sheet::{self, Row};
use super::spelling::plain;
use super::worksheet::{self, Worksheet};
use crate::files::shown;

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

pub(super) struct Member {
    pub name: String,
    /// Every id that the roster has for them, the main one first.
    pub ids: Vec<String>,
    pub email: String,
    pub section: String,
}

/// The students of a class.
pub struct Roster {
    pub(super) members: Vec<Member>,
    /// The platform that wrote it, whose own numbers its ids then are.
    pub(super) platform: Option<Platform>,
    pub(super) warnings: Vec<String>,
}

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
        let rows = sheet::read(path)?;
        if let Ok(worksheet) = Worksheet::of_rows(rows.clone(), path) {
            let member = |row: &Row| Member {
                name: row.get(1).to_owned(),
                ids: worksheet::participant(row).into_iter().collect(),
                email: String::new(),
                section: String::new(),
            };
            return Ok(Self {
                members: worksheet.rows.iter().map(member).collect(),
                platform: Some(Platform::Moodle),
                warnings: Vec::new(),
            });
        }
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
                "{}, line {}: cannot tell which column is which: add a row of headings, such as \
                 `name,id,section`",
                shown(path),
                row.line
            ),
        };

        let (mut members, mut lines) = (Vec::<Member>::new(), HashMap::new());
        let mut warnings = Vec::new();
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
            let ids: Vec<_> = all(Column::Id)
                .map(|id| {
                    id.trim_matches(['\'', '=', '"'])
                        .trim_end_matches(".00")
                        .trim_end_matches(".0")
                        .to_owned()
                })
                .collect();
            if let Some(id) = ids.iter().find(|id| id.to_uppercase().contains("E+")) {
                bail!(
                    "{}, line {}: the id {id} was rounded by a spreadsheet: format that column as \
                     text and save again",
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
            let key = member.ids.first().cloned().unwrap_or_else(|| {
                [&member.name, &member.email, &member.section].map(String::as_str).join(" ")
            });
            match lines.insert(key, (row.line, member.name.clone())) {
                Some((line, name)) if name != member.name => bail!(
                    "{}, line {}: {} has the same id as {name} on line {line}",
                    shown(path),
                    row.line,
                    member.name
                ),
                Some((line, name)) if member.ids.is_empty() && member.email.is_empty() => warnings.push(format!(
 "{}, line {}: {name} is on line {line} too; if they are two students, add a column of ids", shown(path), row.line)),
 Some(_) => {}
                None => members.push(member),
            }
        }
        ensure!(!members.is_empty(), "{} lists no students", shown(path));
        let is_canvas_sign = |cell: &String| {
            ["sisuserid", "sisloginid", "pointspossible"].contains(&plain(cell).as_str())
        };
        let is_canvas = rows.iter().take(20).flat_map(|row| &row.cells).any(is_canvas_sign);
        Ok(Self { members, platform: is_canvas.then_some(Platform::Canvas), warnings })
    }
}
