//! Building source files: the cache first, then the compiler.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::{Result, bail};

use super::cache::Entry;
use super::compile::{self, Compilation, Compiled};
use super::headers::{self, Headers};
use super::stage::{self, Stage};
use super::{
    Builder, Built, Kit, Program, Sources, language, lenient, once, pattern, syntax, template,
};
use crate::files::Digest;
use crate::model::{Limits, Size};
use crate::sandbox::Slot;

const PRECOMPILED: &str = "precompiled.h";

impl Builder<'_> {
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

    pub(super) fn key(&self, kit: &Kit, sources: &Sources) -> Digest {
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

    /// A broken file that the program does not use, such as a unit test, need not sink it.
    pub(super) fn build_forgivingly(
        &self,
        sources: &Sources,
        memory: Size,
        slot: &mut Slot,
    ) -> Result<Built> {
        let built = self.build_sources(sources, memory, slot)?;
        if matches!(built, Built::Ready(_)) {
            return Ok(built);
        }
        let own = sources.own_part();
        let cores = [Some(sources), own.as_ref()]
            .map(|part| part?.core().filter(|_| self.problem.config.build.lenient));
        let cores = cores.map(|core| (core, Some("unused source files left out")));
        for (part, note) in [(own, None)].into_iter().chain(cores) {
            if let Some(part) = part
                && let Built::Ready(mut program) = self.build_sources(&part, memory, slot)?
            {
                program.forgiven.extend(note.map(str::to_owned));
                return Ok(Built::Ready(program));
            }
        }
        Ok(built)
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
                let looks_beside = |pattern: &pattern::Pattern| {
                    stage.files.iter().any(|file| pattern.matches(&file.text))
                };
                let is_moved = kit.language.looks_beside.as_ref().is_some_and(looks_beside);
                let values = template::Values::default().many("hints", hints.split_whitespace());
                let values =
                    stage.values(values, if is_moved { ".".as_ref() } else { &entry.folder });
                let is_native = kit.language.run == "{exe}" && !kit.language.lenient;
                let mut launch = kit.launch(&kit.language.run, values, memory, !is_native)?;
                launch.read.push(entry.folder.clone().into());
                launch.argv.extend(sources.arguments.iter().map(Into::into));
                let program =
                    Program::built(launch, sources.language.clone(), entry.folder, forgiven);
                Built::Ready(if is_moved { program.bringing(stage.files) } else { program })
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
                    "{} cannot build even a trivial program; check its flags and limits in \
                     judge.toml, and see `judge doctor`:\n{log}",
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
