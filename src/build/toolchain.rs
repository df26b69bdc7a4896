//! Finds a compiler or interpreter, sees through its shims, and learns what it needs to read.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::language::Language;
use crate::files::{Digest, is_executable};
use crate::model::text::{clip, visible};
use crate::sandbox::Launch;

/// A tool as it is installed on this machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Toolchain {
    /// The real executable.
    pub tool: PathBuf,
    /// What the probe said that it reads.
    searched: Vec<PathBuf>,
    /// Flags that were seen to work here and make programs start faster.
    pub(super) fast_flags: Vec<String>,
    /// Changes when the tool is replaced.
    pub(super) stamp: Digest,
    #[serde(skip)]
    helpers: Vec<PathBuf>,
}

/// The size and time of a file and of what it links to.
fn stamp(path: &Path) -> Digest {
    let facts = path.metadata().ok().map(|file| (file.len(), file.mtime(), file.mtime_nsec()));
    Digest::of(&(path, path.canonicalize().ok(), facts))
}

impl Toolchain {
    /// The first of the language's tools that is installed and answers its probe.
    pub(super) fn find(language: &Language, root: &Path, cache: &Cache) -> Result<Self> {
        let on_path = |name: &String| {
            which::which_in_all(name, std::env::var_os("PATH"), root)
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
        };
        let missing = |names: &str| {
            let install = language.install.as_deref().unwrap_or(names);
            anyhow!("{} needs {names}, which is not on the PATH: install {install}", language.name)
        };
        let mut first_failure = None;
        for found in language.tool.0.iter().flat_map(on_path) {
            match Self::at(&found, language, cache) {
                Ok(mut toolchain) => {
                    for name in &language.needs {
                        toolchain
                            .helpers
                            .push(on_path(name).into_iter().next().ok_or_else(|| missing(name))?);
                    }
                    return Ok(toolchain);
                }
                Err(failure) => _ = first_failure.get_or_insert(failure),
            }
        }
        Err(first_failure
            .unwrap_or_else(|| missing(language.tool.0.first().map_or("a tool", String::as_str))))
    }

    /// The tool at `found`. Its probe runs once, and again only when something changed.
    pub(super) fn at(found: &Path, language: &Language, cache: &Cache) -> Result<Self> {
        let Some(probe) = &language.probe else { return Ok(Self::plain(found)) };
        let key = Digest::of(&(probe, stamp(found), switches(found)));
        if let Some(known) = cache.get::<Self>(key) {
            if known.facts.stamp == stamp(&known.facts.tool) {
                return Ok(known.facts);
            }
            cache.remove(key);
        }
        let toolchain = Self::probe(found, probe)
            .with_context(|| format!("{} does not work", found.display()))?;
        Ok(cache.put(key, toolchain, Path::new(""), &[])?.facts)
    }

    /// A tool that is what it seems to be.
    pub(super) fn plain(tool: &Path) -> Self {
        Self {
            stamp: stamp(tool),
            tool: tool.to_owned(),
            searched: Vec::new(),
            fast_flags: Vec::new(),
            helpers: Vec::new(),
        }
    }

    /// It runs in an empty folder, where no submission's version file can steer a shim.
    fn probe(found: &Path, probe: &str) -> Result<Self> {
        let folder = tempfile::TempDir::with_prefix("boxjudge-probe-")?;
        let mut command = Command::new("/bin/sh");
        command.arg("-c").arg(probe).arg(found).current_dir(folder.path()).stdin(Stdio::null());
        let path = [std::env::var_os("PATH").unwrap_or_default(), "/usr/bin:/bin".into()];
        let output = command.env("PATH", path.join(":".as_ref())).output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let mut lines = text.lines();
        let tool = Path::new(lines.next().unwrap_or_default());
        ensure!(
            output.status.success() && is_executable(tool),
            "{}",
            clip(&visible(output.stderr.trim_ascii()), 300)
        );
        let (flags, folders): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with('-'));
        Ok(Self {
            searched: folders
                .into_iter()
                .map(PathBuf::from)
                .filter(|path| path.is_absolute())
                .collect(),
            fast_flags: flags.into_iter().map(str::to_owned).collect(),
            ..Self::plain(tool)
        })
    }

    /// Lets `launch` see and find this toolchain.
    pub(super) fn equip(&self, launch: &mut Launch) {
        for tool in [&self.tool].into_iter().chain(&self.helpers) {
            launch.path.extend(tool.parent().map(OsString::from));
            launch.read.push(tool.into());
            let homes = [Some(tool.clone()), tool.canonicalize().ok()];
            launch.read.extend(
                homes.iter().flatten().flat_map(|tool| installation(tool)).map(OsString::from),
            );
        }
        launch.searched.extend(self.searched.iter().map(OsString::from));
    }
}

/// The parts of the prefix that `tool` is installed under. The prefix itself may be a home folder.
fn installation(tool: &Path) -> Vec<PathBuf> {
    let Some(prefix) =
        tool.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent)
    else {
        return Vec::new();
    };
    let is_part = |name: &str| {
        ["bin", "lib", "lib64", "libexec", "include"].contains(&name) || name.contains("-linux-")
    };
    let entries = std::fs::read_dir(prefix).into_iter().flatten().flatten();
    let mut parts: Vec<_> = entries
        .filter(|entry| entry.file_name().to_str().is_some_and(is_part))
        .map(|entry| entry.path())
        .collect();
    parts.sort();
    parts
}

/// What a version manager looks at to choose the tool behind its shim.
fn switches(shim: &Path) -> (Vec<(OsString, OsString)>, Vec<Digest>) {
    let prefixes = [
        "PYENV_",
        "RUSTUP_",
        "JENV_",
        "NODENV_",
        "GOENV_",
        "ASDF_",
        "MISE_",
        "VOLTA_",
        "GOROOT",
        "JAVA_HOME",
    ];
    let steers = |name: &OsString| {
        prefixes.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
    };
    let mut variables: Vec<_> = std::env::vars_os().filter(|(name, _)| steers(name)).collect();
    variables.sort();
    let home = std::env::home_dir().unwrap_or_default();
    let rustup =
        std::env::var_os("RUSTUP_HOME").map_or_else(|| home.join(".rustup"), PathBuf::from);
    let manager = shim.ancestors().nth(2).unwrap_or(shim);
    let files = [
        manager.join("version"),
        rustup.join("settings.toml"),
        home.join(".tool-versions"),
        home.join(".config/mise/config.toml"),
    ];
    (variables, files.iter().map(|file| stamp(file)).collect())
}

/// The paths that exist for one that may end in `*`.
pub(super) fn expand(root: &Path, path: &str) -> Vec<PathBuf> {
    let Some(start) = path.strip_suffix('*').map(|start| root.join(start)) else {
        return vec![root.join(path)];
    };
    let siblings =
        std::fs::read_dir(start.parent().unwrap_or(root)).into_iter().flatten().flatten();
    let begins_so = |path: &PathBuf| {
        path.as_os_str().as_encoded_bytes().starts_with(start.as_os_str().as_encoded_bytes())
    };
    siblings.map(|entry| entry.path()).filter(begins_so).collect()
}
