//! Runs a compiler in the sandbox and keeps what it made.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::lenient::Leniency;
use super::pattern::Pattern;
use super::stage::{EXECUTABLE, Stage};
use super::{Kit, template::Values};
use crate::model::text::visible_lines;
use crate::model::{Limits, Time};
use crate::sandbox::{Exceeded, Exit, Output, Request, Sandbox};

/// How much of a compiler's message is read, and how much is kept.
const LOG_READ: u64 = 256 << 10;
const LOG_KEPT: usize = 16 << 10;
const LENIENT_ROUNDS: usize = 8;

/// What became of a build. The files are in the sandbox's folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Compiled {
    /// With these things forgiven.
    Built(Vec<String>),
    /// With this message.
    Failed(String),
}

/// One program's build, with what may speed it up.
pub(super) struct Compilation<'a> {
    pub kit: &'a Kit,
    pub stage: &'a Stage,
    pub command: Option<&'a str>,
    pub limits: Limits,
    pub lenient: bool,
    /// A header whose precompiled form lies beside it.
    pub precompiled: Option<PathBuf>,
    /// Files to start the working folder with.
    pub warm: Option<PathBuf>,
}

struct Attempt {
    is_built: bool,
    hit_limit: bool,
    log: String,
}

impl Compilation<'_> {
    pub fn run(&self, sandbox: &mut Sandbox) -> Result<Compiled> {
        let ordinary = self.quickly(sandbox, self.stage, &[], self.precompiled.as_deref())?;
        let mut leniency = Leniency::new(&self.kit.language.id);
        let mut last = Attempt { log: ordinary.log.clone(), ..ordinary };
        for _ in 0..LENIENT_ROUNDS {
            if !self.lenient || last.hit_limit || !leniency.learn(self.stage, &last.log) {
                break;
            }
            let (fixed, flags) = leniency.apply(self.stage);
            last = self.quickly(sandbox, &fixed, &flags, None)?;
        }
        if last.is_built {
            return Ok(Compiled::Built(leniency.notes()));
        }
        // What built as it was must never be lost to a fix.
        if ordinary.is_built && self.attempt(sandbox, self.stage, &[], None)?.is_built {
            return Ok(Compiled::Built(Vec::new()));
        }
        // The last message names the faults that were not forgiven, unless a fix caused them.
        let log = if last.log.contains(".lenient/") { ordinary.log } else { last.log };
        let mut log = visible_lines(self.stage.with_own_names(&log));
        if log.len() > LOG_KEPT {
            log.truncate((0..=LOG_KEPT).rfind(|&end| log.is_char_boundary(end)).unwrap_or(0));
            log.push_str("\n…");
        }
        Ok(Compiled::Failed(log))
    }

    /// Tries the shortcuts first. They never get to fail a build.
    fn quickly(
        &self,
        sandbox: &mut Sandbox,
        stage: &Stage,
        flags: &[String],
        precompiled: Option<&Path>,
    ) -> Result<Attempt> {
        let clashes =
            |pattern: &Pattern| self.stage.files.iter().any(|file| pattern.matches(&file.text));
        let fast = if self.kit.language.clashes.as_ref().is_some_and(clashes) {
            &[][..]
        } else {
            &self.kit.toolchain.fast_flags
        };
        let takes_flags = self.command.is_some_and(|command| command.contains("{fixes}"));
        if takes_flags && (precompiled.is_some() || !fast.is_empty()) {
            let quick = self.attempt(sandbox, stage, &[flags, fast].concat(), precompiled)?;
            let is_sources_fault = precompiled.is_none()
                && (quick.hit_limit
                    || stage.files.iter().any(|file| {
                        let start = format!("./{}:", file.name);
                        quick.log.lines().any(|line| {
                            line.starts_with(&start)
                                && line.contains(" error: ")
                                && !line.contains("undefined reference")
                        })
                    }));
            if quick.is_built || is_sources_fault {
                return Ok(quick);
            }
        }
        self.attempt(sandbox, stage, flags, None)
    }

    fn attempt(
        &self,
        sandbox: &mut Sandbox,
        stage: &Stage,
        flags: &[String],
        precompiled: Option<&Path>,
    ) -> Result<Attempt> {
        let folder = sandbox.fresh_folder()?;
        for file in &stage.files {
            if let Err(error) = folder.put(&file.name, file.text.as_bytes()) {
                use std::io::ErrorKind::{
                    AlreadyExists, InvalidFilename, InvalidInput, NotADirectory,
                };
                ensure!(
                    matches!(
                        error.kind(),
                        AlreadyExists | InvalidFilename | InvalidInput | NotADirectory
                    ),
                    "cannot write to the working folder: {error}"
                );
                return Ok(Attempt {
                    is_built: false,
                    hit_limit: true,
                    log: format!("{}: unusable file name: {error}", file.name),
                });
            }
        }
        if let Some((warm, part)) = self.warm.as_ref().zip(self.kit.language.warm.as_ref()) {
            for name in files_in(&warm.join(part)) {
                folder.put(
                    Path::new(part).join(&name),
                    std::fs::File::open(warm.join(part).join(&name))?,
                )?;
            }
        }
        let Some(command) = self.command else {
            return Ok(Attempt { is_built: true, hit_limit: false, log: String::new() });
        };

        let include = precompiled.into_iter().flat_map(|header| [Path::new("-include"), header]);
        let values = Values::default().many("fixes", include.chain(flags.iter().map(Path::new)));
        let mut launch = self.kit.launch(
            command,
            stage.values(values, ".".as_ref()),
            self.limits.memory,
            true,
        )?;
        launch.read.extend(precompiled.and_then(Path::parent).map(Into::into));
        let request = Request {
            launch: &launch,
            limits: self.limits,
            stdin: None,
            stdout: Output::Merged,
            output_file: None,
        };
        let mut running = sandbox.spawn(request)?;
        let mut log = Vec::new();
        running.by_ref().take(LOG_READ).read_to_end(&mut log)?;
        let outcome = running.finish()?;

        let mut log = String::from_utf8_lossy(&log).into_owned();
        let folder = sandbox.folder();
        if !outcome.is_clean() && folder.is_full() {
            bail!("the disk that holds the working folder is full (set TMPDIR)");
        }
        match (outcome.usage.exceeded, outcome.usage.exit) {
            (Some(limit), _) => {
                log.insert_str(0, &format!("the build went over its {}\n", self.describe(limit)))
            }
            (None, Exit::Signal(libc::SIGKILL | libc::SIGTERM)) => {
                bail!("the compiler was killed from outside")
            }
            (None, exit) if log.trim().is_empty() && !outcome.is_clean() => {
                log = format!("the compiler ended with {exit}")
            }
            _ => {}
        }
        let lacks_product =
            outcome.is_clean() && command.contains("{exe}") && folder.open(EXECUTABLE)?.is_none();
        if lacks_product {
            log.push_str("the build made no executable\n");
        }
        Ok(Attempt {
            is_built: outcome.is_clean() && !lacks_product,
            hit_limit: outcome.usage.exceeded.is_some(),
            log,
        })
    }

    fn describe(&self, limit: Exceeded) -> String {
        let Limits { cpu, memory, disk, processes, .. } = self.limits;
        match limit {
            Exceeded::Cpu | Exceeded::Wall => format!("time limit of {}", Time(cpu)),
            Exceeded::Memory => format!("memory limit of {memory}"),
            Exceeded::Disk => format!("size limit of {disk}"),
            Exceeded::Output | Exceeded::Stderr => {
                format!("limit of {} of messages", self.limits.output)
            }
            Exceeded::Processes => format!("limit of {processes} processes"),
        }
    }
}

/// The regular files under `folder`. Links are not followed.
pub(super) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries =
        WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    entries.map(|entry| entry.relative_path().to_owned()).collect()
}
