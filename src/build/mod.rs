//! Turns whatever was named as a program into something that the sandbox can start.

mod cache;
mod choose;
mod command;
mod compile;
mod headers;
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

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::Digest;
use crate::model::{Limits, Size};
use crate::problem::Problem;
use crate::problem::config::Way;
use crate::sandbox::{Launch, Slot};
pub use cache::cache_folder;
use cache::{Cache, Entry};
pub use choose::{Preference, choose};
use compile::{Compilation, Compiled};
use headers::Headers;
use kit::Kit;
pub use language::{Language, Languages};
pub use program::{Built, Program};
pub use sources::{Author, MOST_SOURCE, Sources, is_ignored, source_text};
pub use spec::{BUILTIN, Spec};
use stage::Stage;

const PRECOMPILED: &str = "precompiled.h";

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
            Spec::Sources(sources) => return self.build_sources(sources, memory, slot),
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

    /// Says which programs are coming, so that the headers that they share are compiled once.
    pub fn expect<'s>(&self, programs: impl Iterator<Item = &'s Sources>) {
        let is_built = |sources: &Sources| {
            self.kit(&sources.language).is_ok_and(|kit| self.cache.may_have(self.key(kit, sources)))
        };
        let pending =
            programs.filter(|sources| sources.language.precompile.is_some() && !is_built(sources));
        let plan = headers::plan(pending.map(leading_includes));
        if !plan.is_empty() {
            _ = self.precompiled.set(plan.into_iter().map(|set| (set, Mutex::new(None))).collect());
        }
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

    fn key(&self, kit: &Kit, sources: &Sources) -> Digest {
        static JUDGE: OnceLock<Digest> = OnceLock::new();
        let judge = JUDGE.get_or_init(|| {
            Digest::of(&(env!("CARGO_PKG_VERSION"), language::BUILT_IN, lenient::FIXES_TEXT))
        });
        let (language, build) = (&kit.language, &self.problem.config.build);
        let files: Vec<_> = sources.files.iter().map(|file| (&file.name, &file.text)).collect();
        let recipe = (
            &language.id,
            &language.build,
            &language.flags,
            &language.env,
            kit.toolchain.stamp,
            &kit.extras,
        );
        Digest::of(&(
            judge,
            files,
            recipe,
            build.lenient,
            build.time.0,
            build.memory.0,
            build.size.0,
            self.isolates,
        ))
    }

    fn compilation<'c>(&self, kit: &'c Kit, stage: &'c Stage) -> Compilation<'c> {
        let build = &self.problem.config.build;
        let command = kit.language.build.as_deref();
        Compilation {
            kit,
            stage,
            command,
            limits: Limits {
                disk: build.size,
                processes: 512,
                ..Limits::new(build.time.0, build.memory)
            },
            lenient: build.lenient
                && kit.language.lenient
                && command.is_some_and(|command| command.contains("{fixes}")),
            precompiled: None,
            warm: None,
        }
    }

    fn build_sources(&self, sources: &Sources, memory: Size, slot: &mut Slot) -> Result<Built> {
        let kit = self.kit(&sources.language)?;
        let (key, stage) = (self.key(kit, sources), Stage::new(sources));
        let entry = match self.cache.get(key) {
            Some(entry) => entry,
            None => {
                let warm = kit
                    .language
                    .warm
                    .is_some()
                    .then(|| self.self_test(kit, slot))
                    .transpose()?
                    .flatten();
                let precompiled = self.precompiled_for(kit, sources, slot);
                let compilation =
                    Compilation { warm, precompiled, ..self.compilation(kit, &stage) };
                self.compile(
                    key,
                    &compilation,
                    |name| !name.to_string_lossy().starts_with('.'),
                    slot,
                )
                .and_then(|made| match made {
                    Ok(entry) => Ok(entry),
                    // A failure is only the author's if this toolchain can build anything at all.
                    Err(log) => self
                        .self_test(kit, slot)
                        .and_then(|_| self.cache.put(key, Compiled::Failed(log), "".as_ref(), &[])),
                })?
            }
        };
        Ok(match entry.facts {
            Compiled::Failed(log) => Built::Failed(log),
            Compiled::Built(forgiven) => {
                let hints =
                    std::fs::read_to_string(entry.folder.join(stage::HINTS)).unwrap_or_default();
                let values = stage.values(
                    template::Values::default().many("hints", hints.split_whitespace()),
                    &entry.folder,
                );
                let is_native = kit.language.run == "{exe}" && !kit.language.lenient;
                let mut launch = kit.launch(&kit.language.run, values, memory, !is_native)?;
                launch.read.push(entry.folder.clone().into());
                Built::Ready(Program::built(
                    launch,
                    sources.language.clone(),
                    entry.folder,
                    forgiven,
                ))
            }
        })
    }

    /// Stores the files that `keeps` takes, or else returns the compiler's message.
    fn compile(
        &self,
        key: Digest,
        compilation: &Compilation,
        keeps: impl Fn(&Path) -> bool,
        slot: &mut Slot,
    ) -> Result<Result<Entry<Compiled>, String>> {
        slot.attempt(|sandbox| match compilation.run(sandbox)? {
            Compiled::Failed(log) => Ok(Err(log)),
            built => {
                let folder = sandbox.folder().path();
                let mut names = compile::files_in(folder);
                names.retain(|name| keeps(name) && name.to_str().is_some());
                self.cache.put(key, built, folder, &names).map(Ok)
            }
        })
    }

    /// Builds the language's own small program, and returns where that is kept.
    fn self_test(&self, kit: &Kit, slot: &mut Slot) -> Result<Option<PathBuf>> {
        let (Some(hello), Some(cell)) =
            (kit.language.hello(), self.self_tests.get(&kit.language.id))
        else {
            return Ok(None);
        };
        let folder = once(cell, || {
            let (key, stage) =
                (Digest::of(&("self-test", self.key(kit, &hello))), Stage::new(&hello));
            let keeps =
                |name: &Path| kit.language.warm.as_ref().is_some_and(|warm| name.starts_with(warm));
            let known = self.cache.get(key).filter(|_| kit.language.warm.is_some());
            match known.map_or_else(
                || self.compile(key, &self.compilation(kit, &stage), keeps, slot),
                |entry| Ok(Ok(entry)),
            )? {
                Ok(entry) => Ok(entry.folder),
                Err(log) => bail!(
                    "{} cannot build even a trivial program; check its flags and limits in judge.toml, and see `judge doctor`:\n{log}",
                    kit.toolchain.tool.display()
                ),
            }
        });
        folder.cloned().map(Some)
    }

    /// While another worker is precompiling, this one builds without rather than wait.
    fn precompiled_for(&self, kit: &Kit, sources: &Sources, slot: &mut Slot) -> Option<PathBuf> {
        let (planned, command) = (self.precompiled.get()?, kit.language.precompile.as_deref()?);
        let set = headers::best(planned.keys(), &leading_includes(sources))?;
        let mut state = planned.get(set)?.try_lock().ok()?;
        let made = state.get_or_insert_with(|| {
            let text: String = set.iter().map(|header| format!("#include <{header}>\n")).collect();
            let header = Sources::single(&sources.language, PRECOMPILED, &text);
            let (key, stage) =
                (Digest::of(&(command, self.key(kit, &header))), Stage::new(&header));
            let compilation = Compilation {
                command: Some(command),
                lenient: false,
                ..self.compilation(kit, &stage)
            };
            let entry = self
                .cache
                .get(key)
                .or_else(|| self.compile(key, &compilation, |_| true, slot).ok()?.ok())?;
            Some(entry.folder.join(PRECOMPILED))
        });
        made.clone()
    }
}

/// A forced header reaches every file of a build, so only a program of one source gets any.
fn leading_includes(sources: &Sources) -> Headers {
    let is_alone =
        sources.files.iter().filter(|file| sources.language.compiles(&file.name)).count() == 1;
    if is_alone { syntax::leading_includes(&sources.main().text) } else { Headers::new() }
}
