//! The output folder. It knows which files the judge wrote there, and touches no others.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::class::Class;
use super::{gradebook, html, json};
use crate::files::{self, Digest, DigestWriter, shown};
use crate::model::Results;
use crate::model::text::visible;

/// The judge's own records in the folder.
const STATE: &str = ".judge";
const LEDGER: &str = "written";
const FEEDBACK: &str = "feedback";
const FIXED_NAMES: [&str; 6] =
    ["results.json", "grades.csv", "grades.xlsx", "index.html", "canvas.csv", "moodle.csv"];
const LONGEST_NAME: usize = 120;

/// A folder of reports, held by this judge alone.
pub struct Outputs {
    folder: PathBuf,
    /// Lists a hash and a name for each file, from just before that file is put in place.
    ledger: File,
    earlier: BTreeMap<String, Vec<Digest>>,
    written: BTreeMap<String, Digest>,
    /// Files that someone had changed, and that were set aside under these names.
    pub set_aside: Vec<PathBuf>,
    _lock: File,
}

impl Outputs {
    /// Fails at once if the folder cannot be written to, is in use, or holds someone else's file
    /// under a name that a report needs.
    pub fn open(folder: &Path) -> Result<Self> {
        let state = folder.join(STATE);
        let open = |name: &str| {
            fs::create_dir_all(&state).and_then(|()| {
                OpenOptions::new().read(true).append(true).create(true).open(state.join(name))
            })
        };
        let failed =
            || format!("cannot write to {}; choose another folder with --out", shown(folder));
        let (lock, mut ledger) =
            (open("lock").with_context(failed)?, open(LEDGER).with_context(failed)?);
        // A file system that has no locks is no reason to refuse.
        ensure!(
            !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)),
            "another judge is writing to {}; wait for it, or choose another folder with --out",
            shown(folder)
        );
        let mut lines = Vec::new();
        ledger.read_to_end(&mut lines).with_context(failed)?;
        let mut earlier = BTreeMap::<_, Vec<_>>::new();
        for (digest, name) in
            String::from_utf8_lossy(&lines).lines().filter_map(|line| line.split_once(' '))
        {
            earlier.entry(name.to_owned()).or_default().extend(Digest::try_from(digest.to_owned()));
        }
        let outputs = Self {
            folder: folder.to_owned(),
            ledger,
            earlier,
            written: BTreeMap::new(),
            set_aside: Vec::new(),
            _lock: lock,
        };
        FIXED_NAMES.iter().try_for_each(|name| outputs.check_is_ours(name))?;
        files::check_writable(&folder.join(FIXED_NAMES[0]))?;
        [folder, &folder.join(FEEDBACK)].into_iter().for_each(files::remove_drafts);
        Ok(outputs)
    }

    /// Its path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where the judge keeps a record of its own.
    pub fn state_file(&self, name: &str) -> PathBuf {
        self.folder.join(STATE).join(name)
    }

    /// Without a ledger, as in a folder that was copied, a file's start tells whose it is.
    fn check_is_ours(&self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        let looks_ours = |path: &Path| {
            let mut start = Vec::new();
            _ = File::open(path).and_then(|file| file.take(400).read_to_end(&mut start));
            let start = String::from_utf8_lossy(&start).replace([' ', '\n'], "");
            start.starts_with("{\"version\":1,\"setup\"")
                || start.contains(&html::GENERATOR.replace(' ', ""))
                || start.contains(&gradebook::HEADINGS.join(","))
        };
        let goes_with_ours = !name.ends_with(".html")
            && name != FIXED_NAMES[0]
            && name != FIXED_NAMES[1]
            && looks_ours(&self.folder.join(FIXED_NAMES[1]));
        if path.symlink_metadata().is_ok()
            && !self.earlier.contains_key(name)
            && !looks_ours(&path)
            && !goes_with_ours
        {
            bail!(
                "{} was not written by the judge, which will not overwrite it: move it, or choose \
                 another folder with --out",
                shown(&path)
            );
        }
        Ok(())
    }

    fn is_untouched(&self, name: &str) -> bool {
        let now = File::open(self.folder.join(name)).and_then(Digest::of_reader);
        now.is_ok_and(|now| self.earlier.get(name).is_some_and(|known| known.contains(&now)))
    }

    fn write(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.folder.join(name);
        if path.is_symlink() || (path.exists() && !self.is_untouched(name)) {
            let copies = (1..).map(|number| {
                path.with_extension(format!("edited-{number}.{}", files::extension(name)))
            });
            let copy = copies
                .into_iter()
                .find(|copy| copy.symlink_metadata().is_err())
                .unwrap_or_default();
            fs::rename(&path, &copy)
                .with_context(|| format!("cannot set {} aside", shown(&path)))?;
            self.set_aside.push(copy);
        }
        files::replace(&path, |out| {
            let mut buffered = io::BufWriter::with_capacity(64 << 10, DigestWriter::new(out));
            fill(&mut buffered)?;
            let digest = buffered.flush().map(|()| buffered.get_ref().digest())?;
            self.written.insert(name.to_owned(), digest);
            self.ledger.write_all(format!("\n{digest} {name}\n").as_bytes())
        })
    }

    /// One phrase for each mark in the folder that `results` would change or drop.
    pub fn changed_marks(&self, results: &Results) -> Vec<String> {
        let Ok(mut gradebook) = csv::Reader::from_path(self.folder.join(FIXED_NAMES[1])) else {
            return Vec::new();
        };
        let now: BTreeMap<_, _> = results
            .submissions
            .iter()
            .map(|submission| (visible(&submission.name), submission.score))
            .collect();
        let changes = gradebook.records().flatten().filter_map(|row| {
            let (name, before) = (row.get(0)?, row.get(3).filter(|score| !score.is_empty())?);
            let score =
                now.get(name).or_else(|| now.get(name.strip_prefix('\'')?)).copied().flatten();
            let score = score.map_or("none".to_owned(), |score| score.to_string());
            (score != before).then(|| format!("{name} {before} → {score}"))
        });
        changes.collect()
    }

    /// Writes every report. `worksheet` is Moodle's, filled in.
    pub fn write_all(
        &mut self,
        class: &Class,
        reveal: bool,
        worksheet: Option<Vec<Vec<String>>>,
    ) -> Result<()> {
        let results = class.results;
        let [results_json, grades_csv, grades_xlsx, index_html, canvas_csv, moodle_csv] =
            FIXED_NAMES;
        self.write(results_json, |out| json::write(results, out))?;
        self.write(grades_csv, |out| gradebook::csv(class, out))?;
        self.write(grades_xlsx, |out| gradebook::xlsx(class, out))?;
        self.write(index_html, |out| html::index(class, out))?;
        match (worksheet, results.setup.platform == "Moodle") {
            (Some(rows), _) => self.write(moodle_csv, |out| gradebook::rows(rows, out))?,
            (None, true) => self.write(moodle_csv, |out| gradebook::moodle(results, out))?,
            (None, false) => self.write(canvas_csv, |out| gradebook::canvas(results, out))?,
        }
        let mut taken = HashSet::new();
        for (submission, row) in class.rows() {
            let stem = file_stem(&submission.name);
            let names = (1..).map(|number| {
                if number == 1 {
                    format!("{FEEDBACK}/{stem}.html")
                } else {
                    format!("{FEEDBACK}/{stem}-{number}.html")
                }
            });
            // Windows and macOS take names that differ only in letter case for one.
            let name = names
                .into_iter()
                .find(|name| self.check_is_ours(name).is_ok() && taken.insert(name.to_lowercase()))
                .unwrap_or_default();
            self.write(&name, |out| html::feedback(class, submission, row, reveal, out))?;
        }
        self.forget_the_rest()
    }

    /// Removes earlier reports that have no successor, such as a dropped student's page.
    fn forget_the_rest(&self) -> Result<()> {
        let is_plain = |name: &str| {
            FIXED_NAMES.contains(&name) || Path::new(name).parent() == Some(FEEDBACK.as_ref())
        };
        for name in self.earlier.keys().filter(|name| {
            !self.written.contains_key(*name) && is_plain(name) && self.is_untouched(name)
        }) {
            _ = fs::remove_file(self.folder.join(name));
        }
        files::replace(&self.state_file(LEDGER), |out| {
            self.written.iter().try_for_each(|(name, digest)| writeln!(out, "{digest} {name}"))
        })
    }

    /// The names of what was written, with `feedback/` for all its pages.
    pub fn names(&self) -> Vec<&str> {
        FIXED_NAMES
            .into_iter()
            .filter(|name| self.written.contains_key(*name))
            .chain(["feedback/"])
            .collect()
    }
}

/// A name that every file system takes.
fn file_stem(name: &str) -> String {
    let safe = name
        .chars()
        .map(|sign| if sign.is_alphanumeric() || "-_.,() ".contains(sign) { sign } else { '_' });
    let mut stem = String::new();
    for sign in safe {
        if stem.len() < LONGEST_NAME {
            stem.push(sign);
        }
    }
    match stem.trim_matches(['.', ' ', '-']) {
        "" => "student".to_owned(),
        stem => stem.to_owned(),
    }
}
