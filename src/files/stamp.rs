//! Noticing that files have changed, without reading them.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Digest;

/// Changes when a file under `paths` is added, removed or saved. Nothing is looked into that
/// `skips` takes.
pub fn stamp(paths: &[PathBuf], skips: impl Fn(&Path) -> bool) -> Digest {
    let walk = |path| {
        let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        entries.filter_entry(|entry| entry.depth() == 0 || !skips(entry.path()))
    };
    let files = paths.iter().flat_map(walk).flatten().filter(|entry| !entry.file_type().is_dir());
    let stamps = files.map(|entry| {
        let facts = entry.path().metadata().ok();
        let facts = facts.map(|file| (file.len(), file.ino(), file.ctime(), file.ctime_nsec()));
        Digest::of(&(entry.path(), facts))
    });
    Digest::of(&stamps.collect::<Vec<_>>())
}
