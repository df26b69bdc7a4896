//! A folder or a zip as one flat list of items. Nothing is ever unpacked to disk.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::build::is_ignored;
use crate::files::{decode, is_litter, shown};
use crate::model::Size;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Folder,
    OnDisk(PathBuf),
    InZip(usize),
    /// It is not looked at, for this reason.
    Refused(&'static str),
    /// The judge cannot look at it, for this reason.
    Unreadable(String),
}

#[derive(Clone, Debug)]
pub(super) struct Item {
    /// Its path in the archive, with `/` between the parts.
    pub path: String,
    pub size: Size,
    pub content: Content,
}

trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

pub(super) struct Archive {
    zip: Option<ZipArchive<Box<dyn Seekable>>>,
}

impl Archive {
    /// A folder or a zip file. What is under `skipped` belongs to the judge, not to a student.
    pub fn open(path: &Path, skipped: &[PathBuf]) -> Result<(Self, Vec<Item>)> {
        let real = path.canonicalize().with_context(|| format!("cannot read {}", shown(path)))?;
        if real.is_dir() {
            return Ok((Self { zip: None }, list_folder(&real, skipped)?));
        }
        let file = File::open(&real).with_context(|| format!("cannot read {}", shown(path)))?;
        Self::unzip(Box::new(BufReader::new(file))).with_context(|| {
            format!(
                "{} is neither a folder nor a zip that can be read; if it was downloaded, try \
                 that again",
                shown(path)
            )
        })
    }

    /// One file, as if it were alone in a folder.
    pub fn of_file(path: &Path) -> Result<(Self, Vec<Item>)> {
        let size =
            Size(path.metadata().with_context(|| format!("cannot read {}", shown(path)))?.len());
        let name = decode(path.file_name().unwrap_or_default().as_encoded_bytes()).into_owned();
        Ok((
            Self { zip: None },
            vec![Item { path: name, size, content: Content::OnDisk(path.to_owned()) }],
        ))
    }

    pub fn in_memory(bytes: Vec<u8>) -> Result<(Self, Vec<Item>)> {
        Self::unzip(Box::new(Cursor::new(bytes)))
    }

    fn unzip(reader: Box<dyn Seekable>) -> Result<(Self, Vec<Item>)> {
        let zip = ZipArchive::new(reader)?;
        let mut items = Vec::new();
        for (index, name) in decode_names(zip.file_names_raw().collect()).into_iter().enumerate() {
            let entry = zip.by_index_data(index)?;
            let name = name.replace('\\', "/");
            let escapes = name.starts_with('/')
                || name.split('/').any(|part| part == "..")
                || name.get(1..3) == Some(":/");
            let content = match () {
                () if escapes => Content::Refused("its path leads out of the folder"),
                () if name.ends_with('/') => Content::Folder,
                () if entry.is_symlink() => Content::Refused("it is a link"),
                () => Content::InZip(index),
            };
            let parts: Vec<_> =
                name.split('/').filter(|part| !["", ".", ".."].contains(part)).collect();
            if !parts.is_empty() && !parts.iter().any(|part| is_litter(part.as_ref())) {
                items.push(Item { path: parts.join("/"), size: Size(entry.size()), content });
            }
        }
        Ok((Self { zip: Some(zip) }, items))
    }

    pub fn is_zip(&self) -> bool {
        self.zip.is_some()
    }

    /// Reads no more than the item's stated size, whatever it really holds.
    pub fn read(&mut self, item: &Item) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match (&item.content, &mut self.zip) {
            (Content::OnDisk(path), _) => {
                File::open(path)?.take(item.size.0 + 1).read_to_end(&mut bytes)?
            }
            (&Content::InZip(index), Some(zip)) => {
                zip.by_index(index)?.take(item.size.0.saturating_add(1)).read_to_end(&mut bytes)?
            }
            _ => bail!("it is not a file"),
        };
        if bytes.len() as u64 > item.size.0 {
            bail!("it is larger than it claims to be");
        }
        Ok(bytes)
    }
}

/// Names in a legacy encoding are decoded together: one short name says too little, and a few GBK
/// names even pass for UTF-8, though never with a character of three bytes.
fn decode_names(raw: Vec<&[u8]>) -> Vec<String> {
    let has_legacy = raw.iter().any(|name| std::str::from_utf8(name).is_err());
    let is_legacy = |name: &[u8]| {
        has_legacy
            && !name.is_ascii()
            && !std::str::from_utf8(name)
                .is_ok_and(|text| text.chars().any(|sign| sign.len_utf8() > 2))
    };
    let legacy: Vec<_> = raw
        .iter()
        .filter(|name| is_legacy(name))
        .flat_map(|name| name.iter().copied().filter(|&byte| byte != 0).chain([0]))
        .collect();
    let decoded = decode(&legacy);
    let mut decoded = decoded.split('\0');
    let name = |name: &[u8]| {
        is_legacy(name)
            .then(|| decoded.next())
            .flatten()
            .map_or_else(|| String::from_utf8_lossy(name).into_owned(), str::to_owned)
    };
    raw.into_iter().map(name).collect()
}

/// Whether the judge has written reports to `folder`.
pub(super) fn holds_reports(folder: &Path) -> bool {
    folder.join(".judge/written").exists()
}

fn list_folder(folder: &Path, skipped: &[PathBuf]) -> Result<Vec<Item>> {
    let skipped: Vec<_> = skipped.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_noise = if entry.depth() == 1 {
            is_litter(entry.file_name())
        } else {
            is_ignored(entry.file_name())
        };
        let is_reports = entry.depth() == 1 && holds_reports(entry.path());
        !is_noise && !is_reports && !skipped.iter().any(|path| path == entry.path())
    };
    let mut found = Vec::new();
    for entry in
        WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        found.push(match entry {
            Ok(entry) => {
                let size = entry
                    .metadata()
                    .ok()
                    .filter(|file| file.is_file())
                    .map_or(0, |file| file.len());
                (entry.path().to_owned(), Size(size), content_of(&entry))
            }
            Err(error) => match (
                error.path().filter(|path| *path != folder),
                error.io_error().map(io::Error::to_string),
            ) {
                (Some(path), Some(cause)) => (path.to_owned(), Size(0), Content::Unreadable(cause)),
                _ => bail!("cannot read {}: {error}", shown(folder)),
            },
        });
    }
    let raw = found
        .iter()
        .map(|(path, ..)| path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes());
    let names = decode_names(raw.collect());
    Ok(names
        .into_iter()
        .zip(found)
        .map(|(path, (_, size, content))| Item { path, size, content })
        .collect())
}

fn content_of(entry: &walkdir::DirEntry) -> Content {
    match entry.file_type() {
        kind if kind.is_dir() => Content::Folder,
        kind if kind.is_file() => Content::OnDisk(entry.path().to_owned()),
        kind if kind.is_symlink() => Content::Refused("it is a link"),
        _ => Content::Refused("it is not a regular file"),
    }
}
