//! The build cache: folders named by a hash of all that went into them.
//!
//! An entry appears by one rename and is checked each time it is used, so the cache can be shared
//! by several judges, damaged or deleted without harm.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::files::{self, Digest};
use crate::model::Size;

const BOUND: Size = Size::mib(2048);
/// Another judge may still be running what it used this recently.
const IN_USE: Duration = Duration::from_secs(15 * 60);
/// The cache is measured about once for each time that this much was added.
const SWEEP_EVERY: Size = Size::mib(32);
const MANIFEST: &str = "manifest.json";
const FILES: &str = "files";

/// `$XDG_CACHE_HOME/boxjudge`.
pub fn cache_folder() -> Option<PathBuf> {
    let set =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(set.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("boxjudge"))
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    facts: String,
    /// Each file's hash. The empty name stands for the facts.
    hashes: BTreeMap<PathBuf, Digest>,
    size: u64,
}

/// What was stored under a key.
#[derive(Clone, Debug)]
pub(super) struct Entry<T> {
    pub facts: T,
    pub folder: PathBuf,
}

#[derive(Default)]
pub(super) struct Cache {
    /// Takes the cache's place for this run if that cannot be written to.
    stand_in: OnceLock<io::Result<TempDir>>,
    added: AtomicU64,
}

impl Cache {
    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<Entry<T>> {
        let stand_in =
            self.stand_in.get().and_then(|made| Some(made.as_ref().ok()?.path().to_owned()));
        cache_folder()
            .into_iter()
            .chain(stand_in)
            .find_map(|root| read_entry(&root.join(key.to_string())))
    }

    /// Whether there seems to be an entry, without checking it.
    pub fn may_have(&self, key: Digest) -> bool {
        cache_folder().is_some_and(|root| root.join(key.to_string()).exists())
    }

    /// Stores `facts` with copies of the files `names` under `from`.
    pub fn put<T: Serialize + DeserializeOwned>(
        &self,
        key: Digest,
        facts: T,
        from: &Path,
        names: &[PathBuf],
    ) -> Result<Entry<T>> {
        let store = |root: &Path| self.store(root, key, &facts, from, names);
        let stored = cache_folder()
            .ok_or(io::ErrorKind::NotFound.into())
            .and_then(|root| store(&root))
            .or_else(|first| {
                let stand_in =
                    self.stand_in.get_or_init(|| TempDir::with_prefix("boxjudge-cache-"));
                stand_in.as_ref().map_err(|_| first).and_then(|root| store(root.path()))
            });
        stored.context("cannot write to the build cache (set XDG_CACHE_HOME to a folder with room)")
    }

    fn store<T: Serialize + DeserializeOwned>(
        &self,
        root: &Path,
        key: Digest,
        facts: &T,
        from: &Path,
        names: &[PathBuf],
    ) -> io::Result<Entry<T>> {
        DirBuilder::new().recursive(true).mode(0o700).create(root)?;
        let draft = TempDir::with_prefix_in("draft-", root)?;
        let facts = serde_json::to_string(facts)?;
        let mut manifest = Manifest {
            hashes: BTreeMap::from([(PathBuf::new(), Digest::of(&facts))]),
            facts,
            size: 8 << 10,
        };
        fs::create_dir(draft.path().join(FILES))?;
        for name in names {
            let copy = draft.path().join(FILES).join(name);
            fs::create_dir_all(copy.parent().unwrap_or(root))?;
            let mut writer =
                OpenOptions::new().write(true).create_new(true).mode(0o755).open(&copy)?;
            manifest.size += io::copy(&mut File::open(from.join(name))?, &mut writer)?;
            manifest.hashes.insert(name.clone(), Digest::of_reader(File::open(from.join(name))?)?);
        }
        fs::write(draft.path().join(MANIFEST), serde_json::to_vec(&manifest)?)?;
        self.added.fetch_add(manifest.size, Ordering::Relaxed);

        let place = root.join(key.to_string());
        if fs::rename(draft.path(), &place).is_err() {
            // Another judge was faster, or a damaged entry is in the way.
            if let Some(theirs) = read_entry(&place) {
                return Ok(theirs);
            }
            _ = fs::remove_dir_all(&place).or_else(|_| fs::remove_file(&place));
            fs::rename(draft.path(), &place)?;
        }
        Ok(Entry { facts: serde_json::from_str(&manifest.facts)?, folder: place.join(FILES) })
    }

    pub fn remove(&self, key: Digest) {
        cache_folder()
            .into_iter()
            .for_each(|root| _ = fs::remove_dir_all(root.join(key.to_string())));
    }
}

fn read_manifest(place: &Path) -> Option<Manifest> {
    serde_json::from_slice(&fs::read(place.join(MANIFEST)).ok()?).ok()
}

fn read_entry<T: DeserializeOwned>(place: &Path) -> Option<Entry<T>> {
    let (manifest, folder) = (read_manifest(place)?, place.join(FILES));
    let is_intact = manifest.hashes.iter().all(|(name, &hash)| match name.as_os_str().is_empty() {
        true => Digest::of(&manifest.facts) == hash,
        false => {
            files::is_executable(&folder.join(name))
                && File::open(folder.join(name))
                    .and_then(Digest::of_reader)
                    .is_ok_and(|now| now == hash)
        }
    });
    let facts = serde_json::from_str(&manifest.facts).ok().filter(|_| is_intact)?;
    _ = File::open(place).and_then(|entry| entry.set_modified(SystemTime::now()));
    Some(Entry { facts, folder })
}

impl Drop for Cache {
    fn drop(&mut self) {
        if fastrand::u64(..SWEEP_EVERY.0) < *self.added.get_mut() {
            cache_folder().into_iter().for_each(|root| sweep(&root, BOUND));
        }
    }
}

/// Removes drafts that a killed judge left, and the entries used longest ago beyond `bound`.
fn sweep(root: &Path, bound: Size) {
    let entries = fs::read_dir(root).into_iter().flatten().flatten().filter_map(|entry| {
        let idle = entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        Some((idle, entry.path()))
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort();
    let mut total = 0;
    for (idle, place) in entries {
        let size = read_manifest(&place).map(|manifest| manifest.size);
        total += size.unwrap_or(0);
        if idle > IN_USE && (size.is_none() || total > bound.0) {
            _ = fs::remove_dir_all(place);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sweeping_keeps_the_newest_entries_within_the_bound() {
        let (root, cache) = (TempDir::new().unwrap(), Cache::default());
        let places = [1, 2, 3].map(|hours| {
            let entry =
                cache.store(root.path(), Digest::of(&hours), &hours, root.path(), &[]).unwrap();
            let place = entry.folder.parent().unwrap().to_owned();
            let used = SystemTime::now() - Duration::from_secs(hours * 3600);
            File::open(&place).unwrap().set_modified(used).unwrap();
            place
        });
        cache.added.store(0, Ordering::Relaxed);
        sweep(root.path(), Size::kib(16));
        assert_eq!(places.map(|place| place.exists()), [true, true, false]);
    }
}
