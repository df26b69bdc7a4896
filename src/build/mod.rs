//! Turns whatever was named as a program into something that the sandbox can start.

mod cache;
mod choose;
mod command;
mod compile;
mod from_source;
mod headers;
mod imports;
mod kit;
mod language;
mod lenient;
mod pattern;
mod program;
mod sources;
mod spec;
mod stage;
mod syntax;
mod template;
mod toolchain;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::Digest;
use crate::model::Size;
use crate::problem::Problem;
use crate::problem::config::Way;
use crate::sandbox::{Launch, Slot};
use cache::Cache;
pub use cache::cache_folder;
pub use choose::{Preference, choose};
use headers::Headers;
use kit::Kit;
pub use language::{Language, Languages};
pub use program::{Built, Program};
pub use sources::{Author, MOST_SOURCE, Sources, is_ignored, source_text};
pub use spec::{BUILTIN, Spec};

/// A result that is worked out once, by whichever worker first needs it.
type Once<T> = OnceLock<Result<T, String>>;

fn once<T>(cell: &Once<T>, work: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(|| work().map_err(|why| format!("{why:#}")))
        .as_ref()
        .map_err(|why| anyhow!("{why}"))
}

/// Builds programs for one problem. All workers share it.
pub struct Builder<'a> {
    problem: &'a Problem,
    languages: &'a Languages,
    isolates: bool,
    cache: Cache,
    kits: HashMap<String, Once<Kit>>,
    self_tests: HashMap<String, Once<PathBuf>>,
    /// For each planned set of headers: once it has been tried, its file if that worked.
    precompiled: OnceLock<BTreeMap<Headers, Mutex<Option<Option<PathBuf>>>>>,
}

impl<'a> Builder<'a> {
    /// `isolates` says whether builds are sandboxed; ones that were not are never reused by others.
    pub fn new(problem: &'a Problem, languages: &'a Languages, isolates: bool) -> Self {
        let ids = || languages.iter().map(|language| language.id.clone());
        Self {
            problem,
            languages,
            isolates,
            cache: Cache::default(),
            kits: ids().map(|id| (id, Once::new())).collect(),
            self_tests: ids().map(|id| (id, Once::new())).collect(),
            precompiled: OnceLock::new(),
        }
    }

    /// Makes `spec` ready to run with `memory`. An error is the set-up's, never the author's.
    pub fn build(&self, spec: &Spec, memory: Size, slot: &mut Slot) -> Result<Built> {
        let launch = match spec {
            Spec::Sources(sources) => return self.build_forgivingly(sources, memory, slot),
            Spec::Builtin => self.launch_builtin()?,
            Spec::Executable(path) => self.launch_file(path)?,
            Spec::Command(line, base) => self.launch_line(line, base)?,
        };
        Ok(Built::Ready(Program::unbuilt(self.with_extras(launch))))
    }

    /// Stands for all that decides how `sources` build and run here.
    pub fn identity(&self, sources: &Sources) -> Result<Digest> {
        let kit = self.kit(&sources.language)?;
        let language = &kit.language;
        let running = (
            &language.run,
            language.time_factor.map(f64::to_bits),
            &self.problem.config.sandbox.read,
        );
        Ok(Digest::of(&(self.key(kit, sources), running)))
    }

    /// What `work` gave the last time that it was done under `key`.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        key: Digest,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        Ok(self
            .cache
            .get(key)
            .map_or_else(|| self.cache.put(key, work()?, "".as_ref(), &[]), Ok)?
            .facts)
    }

    /// The compiler or interpreter of `language`.
    pub fn tool(&self, language: &Language) -> Result<&Path> {
        Ok(&self.kit(language)?.toolchain.tool)
    }

    fn kit(&self, language: &Language) -> Result<&Kit> {
        let cell = self.kits.get(&language.id).context("unknown language")?;
        once(cell, || Kit::find(language, &self.problem.config, &self.cache))
    }

    fn with_extras(&self, mut launch: Launch) -> Launch {
        launch.read.extend(kit::extra_reads(&self.problem.config));
        launch
    }

    fn launch_builtin(&self) -> Result<Launch> {
        let judge = std::env::current_exe().context("cannot find the judge's own executable")?;
        let mut argv = vec![judge.clone().into(), "solve".into()];
        let io = &self.problem.io;
        if let (Way::Files, [input, ..], [output, ..]) = (io.way, &io.inputs[..], &io.outputs[..]) {
            argv.extend([format!("./{input}"), format!("--output={output}")].map(Into::into));
        }
        argv.extend(
            self.problem
                .config
                .builtin
                .no_solution
                .iter()
                .map(|text| format!("--no-solution={text}").into()),
        );
        Ok(Launch { argv, read: vec![judge.into()], ..Launch::default() })
    }
}
