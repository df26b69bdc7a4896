//! From an export to one program, or one reason, for each student.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::archive::{Archive, Content, Item};
use super::layout::{self, Bundle};
use super::platform::{Platform, without_attempt};
use crate::build::{Languages, MOST_SOURCE, Preference, Spec, choose, is_ignored, source_text};
use crate::files::{Digest, extension, natural_order, shown};
use crate::model::text::some_of;
use crate::model::{Size, SourceText, Student, Verdict};

/// What one student may hand in: a zip's own size, and all that is in their archives.
const MOST_ZIP: Size = Size::mib(128);
const MOST_UNPACKED: Size = Size::mib(512);
const MOST_ENTRIES: usize = 10_000;
const MOST_NESTING: usize = 3;
const OTHER_ARCHIVES: [&str; 8] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "zst"];

/// What there is to judge.
#[derive(Clone, Debug)]
pub enum Work {
    /// A program.
    Program(Spec),
    /// Nothing, with the verdict and the reason.
    None(Verdict, String),
}

/// One student's submission.
#[derive(Clone, Debug)]
pub struct Handin {
    /// The student's name.
    pub name: String,
    /// Their id and flags.
    pub student: Student,
    /// Their address, if the platform gave it.
    pub email: String,
    /// What there is to judge.
    pub work: Work,
    /// What was chosen or refused.
    pub notes: Vec<String>,
}

impl Handin {
    /// Their program, if they have one.
    pub fn spec(&self) -> Option<&Spec> {
        if let Work::Program(spec) = &self.work { Some(spec) } else { None }
    }
}

/// Everyone who is to be graded.
pub struct Class {
    /// Who made the export.
    pub platform: Platform,
    /// One for each student.
    pub handins: Vec<Handin>,
    /// What the teacher should look at.
    pub warnings: Vec<String>,
}

impl Class {
    /// Puts the students in natural order, and tells namesakes apart.
    pub fn settle(&mut self) {
        let mut namesakes = HashMap::<String, usize>::new();
        self.handins
            .iter()
            .for_each(|handin| *namesakes.entry(handin.name.clone()).or_default() += 1);
        let mut taken = HashMap::<String, usize>::new();
        for handin in self.handins.iter_mut().filter(|handin| namesakes[&handin.name] > 1) {
            if let Some(mark) = [&handin.student.id, &handin.email, &handin.student.section]
                .into_iter()
                .find(|mark| !mark.is_empty())
            {
                handin.name = format!("{} ({mark})", handin.name);
            }
            let number =
                *taken.entry(handin.name.clone()).and_modify(|number| *number += 1).or_insert(1);
            handin.name.extend((number > 1).then(|| format!(" #{number}")));
        }
        self.handins.sort_by(|one, other| natural_order(&one.name, &other.name));
    }

    /// Stands for who is in the class and what they handed in.
    pub fn digest(&self) -> Digest {
        let students = self
            .handins
            .iter()
            .map(|handin| (&handin.name, &handin.student.id, handin.spec().map(Spec::digest)));
        Digest::of(&students.collect::<Vec<_>>())
    }
}

/// How submissions are read.
pub struct Intake<'a> {
    /// What counts as a source file.
    pub languages: &'a Languages,
    /// What decides between several programs.
    pub preference: Preference,
    /// The layout, if the user named it.
    pub layout: Option<Platform>,
    /// The judge's own files and folders, which may lie among the submissions.
    pub skipped: Vec<PathBuf>,
}

/// What has been found so far in one student's items.
#[derive(Default)]
struct Haul {
    sources: Vec<SourceText>,
    others: Vec<String>,
    refusals: Vec<String>,
    failure: Option<String>,
    source_size: u64,
    unpacked: u64,
    entries: usize,
}

impl Intake<'_> {
    /// Reads a folder or a zip of submissions.
    pub fn class(&self, path: &Path) -> Result<Class> {
        let (mut archive, items) = Archive::open(path, &self.skipped)?;
        let is_picked = |name: &str| {
            self.preference
                .pick
                .as_ref()
                .is_some_and(|pick| pick.matches(name) && !pick.matches(&without_attempt(name)))
        };
        let is_zip = |item: &&Item| extension(&item.path) == "zip" && item.size <= MOST_UNPACKED;
        let only_zip = items.first().filter(is_zip).filter(|_| items.len() == 1).cloned();
        let mut sorted =
            layout::sort(&mut archive, items, self.languages, self.layout, &is_picked)?;
        // An export may have been zipped once more, or lie alone in the folder.
        if let Some((mut inner, items)) =
            only_zip.and_then(|only| Archive::in_memory(archive.read(&only).ok()?).ok())
        {
            let within = layout::sort(&mut inner, items, self.languages, self.layout, &is_picked)?;
            if within.platform != Platform::Plain {
                (archive, sorted) = (inner, within);
            }
        }
        ensure!(
            !sorted.bundles.is_empty(),
            "no submissions in {}: expected one file or folder for each student, or a course \
             platform's export",
            shown(path)
        );
        let warning = (!sorted.strays.is_empty())
            .then(|| format!("taken for nobody's submission: {}", some_of(&sorted.strays, 8)));
        let newest_first = sorted.platform == Platform::Canvas;
        let handins: Vec<_> = sorted
            .bundles
            .into_iter()
            .map(|bundle| self.unpack(&mut archive, bundle, newest_first))
            .collect();
        let had_choice = |handin: &&Handin| {
            handin.spec().and_then(Spec::sources).is_some_and(|sources| sources.choice.is_some())
        };
        let is_doubtful = self.preference.pick.is_none()
            && handins.iter().filter(had_choice).count() * 2 > handins.len();
        let doubt = "most rows have several programs, and one of each was chosen: steer that with \
                     --pick, or use --layout sections if each folder holds several students";
        Ok(Class {
            platform: sorted.platform,
            handins,
            warnings: warning.into_iter().chain(is_doubtful.then(|| doubt.to_owned())).collect(),
        })
    }

    /// Reads a file, a folder or a zip as one student's.
    pub fn single(&self, path: &Path) -> Result<Class> {
        let (mut archive, items) = if path.is_dir() {
            Archive::open(path, &self.skipped)
        } else {
            Archive::of_file(path)
        }?;
        let name =
            path.canonicalize()?.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let handin = self.unpack(&mut archive, Bundle { name, items, ..Bundle::default() }, false);
        Ok(Class { platform: Platform::Plain, handins: vec![handin], warnings: Vec::new() })
    }

    fn unpack(
        &self,
        archive: &mut Archive,
        Bundle { name, student, email, items, mut notes }: Bundle,
        newest_first: bool,
    ) -> Handin {
        let mut haul = Haul::default();
        self.gather(archive, &items, "", 0, &mut haul);
        let Haul { sources, others, refusals, failure, .. } = haul;
        let refused = (!refusals.is_empty()).then(|| format!("refused {}", some_of(&refusals, 3)));
        let is_picked = self.preference.pick.is_none()
            || sources.iter().any(|file| self.preference.is_picked(&file.name));
        let work = match (failure, choose(&sources, self.languages, &self.preference, newest_first))
        {
            (Some(failure), _) => Work::None(Verdict::Je, failure),
            (None, Some(program)) => {
                notes.extend(refused);
                notes.extend((!is_picked).then(|| {
                    format!("nothing matches --pick, so {} was judged", program.files[0].name)
                }));
                Work::Program(Spec::Sources(program))
            }
            (None, None) => {
                let only = (!others.is_empty()).then(|| {
                    format!(
                        "no source file ({}), only {}",
                        self.languages.endings(),
                        some_of(&others, 4)
                    )
                });
                let reasons: Vec<_> = refused.into_iter().chain(only).collect();
                Work::None(
                    Verdict::Missing,
                    if reasons.is_empty() {
                        "no files were handed in".to_owned()
                    } else {
                        reasons.join("; ")
                    },
                )
            }
        };
        Handin { name, student, email, work, notes }
    }

    /// `depth` is how many of the student's own zips the items are in.
    fn gather(
        &self,
        archive: &mut Archive,
        items: &[Item],
        prefix: &str,
        depth: usize,
        haul: &mut Haul,
    ) {
        let wanted =
            items.iter().filter(|item| !item.path.split('/').any(|part| is_ignored(part.as_ref())));
        let (mut zips, mut found) = (Vec::new(), Vec::new());
        for item in wanted {
            let name = format!("{prefix}{}", item.path);
            // Notepad saves `hw.cpp` as `hw.cpp.txt`.
            let name = name
                .strip_suffix(".txt")
                .filter(|inner| self.languages.of(inner).is_some())
                .map_or(name.clone(), str::to_owned);
            let ending = extension(&name);
            let mut refuse = |why: &str| {
                haul.refusals.push(format!(
                    "{} ({why})",
                    if name.is_empty() { "the submission" } else { &name }
                ))
            };
            match &item.content {
                Content::Folder => {}
                Content::Refused(why) => refuse(why),
                Content::Unreadable(why) => {
                    haul.failure = Some(format!("cannot read {name}: {why}"))
                }
                _ if ending == "zip" && depth == MOST_NESTING => {
                    refuse(&format!("zips may be nested {MOST_NESTING} deep"))
                }
                _ if ending == "zip" && item.size > MOST_ZIP => {
                    refuse(&format!("a zip may have {MOST_ZIP}"))
                }
                _ if ending == "zip" => zips.push((name, item)),
                _ if OTHER_ARCHIVES.contains(&ending.as_str()) => {
                    refuse("only .zip archives are opened")
                }
                _ if !self.languages.may_use(&name) => haul.others.push(name),
                _ if haul.source_size.saturating_add(item.size.0) > MOST_SOURCE.0 => {
                    refuse(&format!("sources may have {MOST_SOURCE} in all"))
                }
                _ => {
                    haul.source_size += item.size.0;
                    found.push((name, item));
                }
            }
        }
        if haul.sources.len() + found.len() > MOST_ENTRIES {
            haul.refusals
                .push(format!("the submission (it has more than {MOST_ENTRIES} source files)"));
            return;
        }
        for (name, item) in found {
            if let Some(bytes) = read(archive, item, &name, depth, haul)
                .filter(|_| haul.sources.iter().all(|known| known.name != name))
            {
                haul.sources.push(source_text(name, &bytes));
            }
        }
        for (name, item) in zips {
            let Some(bytes) = read(archive, item, &name, depth, haul) else { continue };
            match open_within_limits(bytes, haul) {
                Ok((mut inner, items)) => self.gather(
                    &mut inner,
                    &items,
                    &format!("{}/", &name[..name.len() - ".zip".len()]),
                    depth + 1,
                    haul,
                ),
                Err(why) => haul.refusals.push(format!("{name} ({why})")),
            }
        }
    }
}

/// What cannot be read from the export itself is no fault of the student's.
fn read(
    archive: &mut Archive,
    item: &Item,
    name: &str,
    depth: usize,
    haul: &mut Haul,
) -> Option<Vec<u8>> {
    let read = archive.read(item).map_err(|why| match depth {
        0 => haul.failure = Some(format!("cannot read {name}: {why}")),
        _ => haul.refusals.push(format!("{name} (it cannot be unzipped: {why})")),
    });
    read.ok()
}

fn open_within_limits(bytes: Vec<u8>, haul: &mut Haul) -> Result<(Archive, Vec<Item>), String> {
    let (archive, mut items) =
        Archive::in_memory(bytes).map_err(|why| format!("a broken zip: {why}"))?;
    items.retain(|item| !item.path.split('/').any(|part| is_ignored(part.as_ref())));
    let size = items.iter().fold(haul.unpacked, |size, item| size.saturating_add(item.size.0));
    if size > MOST_UNPACKED.0 {
        return Err(format!("it unpacks to more than the limit of {MOST_UNPACKED}"));
    }
    if haul.entries + items.len() > MOST_ENTRIES {
        return Err(format!("it has more than the limit of {MOST_ENTRIES} entries"));
    }
    (haul.unpacked, haul.entries) = (size, haul.entries + items.len());
    Ok((archive, items))
}
