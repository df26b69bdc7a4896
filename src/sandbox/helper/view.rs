//! What a program can see: the system's programs and libraries and what it names, less the secrets.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ffi::OsString;
use std::fs;
use std::os::fd::OwnedFd;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::mounts::Root;
use super::rules;
use crate::sandbox::protocol::{Isolation, Launch, Secrets};

const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 \
                      /usr/lib64 /usr/libexec /usr/include /usr/share /usr/local/bin \
                      /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/include \
                      /etc/ld.so.cache /etc/alternatives /etc/localtime /nix/store";
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

/// Enough for a compiler, a solver, a reference, a generator and a checker to take turns.
const VIEWS_KEPT: usize = 8;
/// Without namespaces every run adds a rule for its own `/proc` folder, so the rules are renewed.
const RUNS_PER_RULESET: u32 = 32;
const MOST_LINKS: u32 = 40;

/// A part of a view. Every path is free of links.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    /// A file, or a folder with all in it.
    Tree(PathBuf),
    /// A link and its target.
    Link(PathBuf, PathBuf),
    /// A folder whose names can be listed.
    Listing(PathBuf),
    /// A harmless device that can be written to.
    Device(PathBuf),
}

pub(super) struct View {
    named: (Vec<OsString>, Vec<OsString>),
    pieces: Vec<Piece>,
    runs: u32,
    pub root: Option<Root>,
    pub ruleset: Option<OwnedFd>,
}

/// The views used last, newest first.
pub(super) struct Views {
    isolation: Isolation,
    hidden: BTreeSet<PathBuf>,
    never_given: BTreeSet<PathBuf>,
    working_folder: PathBuf,
    kept: VecDeque<View>,
    built: u64,
}

impl Views {
    pub fn new(isolation: Isolation, secrets: Secrets, working_folder: PathBuf) -> Self {
        let never_given: BTreeSet<_> = secrets.always.into_iter().map(PathBuf::from).collect();
        let mut hidden = never_given.clone();
        hidden.extend(secrets.unless_named.into_iter().map(PathBuf::from));
        Self { isolation, hidden, never_given, working_folder, kept: VecDeque::new(), built: 0 }
    }

    /// Builds an empty view, which takes every right that a real one does.
    pub fn prove(&mut self) -> Result<()> {
        let mut view = self.build(&Launch::default(), Vec::new())?;
        self.renew_ruleset(&mut view)
    }

    pub fn of(&mut self, launch: &Launch) -> Result<&View> {
        let fits = |view: &View| view.named.0 == launch.read && view.named.1 == launch.searched;
        let mut view =
            match self.kept.iter().position(fits).and_then(|index| self.kept.remove(index)) {
                Some(view) => view,
                None => self.build(launch, self.pieces(launch))?,
            };
        if view.runs == 0 || (view.root.is_none() && view.runs % RUNS_PER_RULESET == 0) {
            self.renew_ruleset(&mut view)?;
        }
        view.runs += 1;
        self.kept.push_front(view);
        if self.kept.len() > VIEWS_KEPT
            && let Some(View { root: Some(root), .. }) = self.kept.pop_back()
        {
            root.take_down();
        }
        Ok(&self.kept[0])
    }

    fn build(&mut self, launch: &Launch, pieces: Vec<Piece>) -> Result<View> {
        self.built += 1;
        let build_root = || Root::build(self.built, &pieces, &self.working_folder);
        let root = self.isolation.namespaces.then(build_root).transpose()?;
        let named = (launch.read.clone(), launch.searched.clone());
        Ok(View { named, pieces, runs: 0, root, ruleset: None })
    }

    fn renew_ruleset(&self, view: &mut View) -> Result<()> {
        if self.isolation.landlock.is_some() {
            let root = view.root.as_ref().map(|root| root.path.as_path());
            view.ruleset = Some(rules::ruleset(&view.pieces, root, &self.working_folder)?);
        }
        Ok(())
    }

    fn pieces(&self, launch: &Launch) -> Vec<Piece> {
        let mut links = BTreeMap::new();
        let mut resolve =
            |path: &Path| follow(path, &mut links).filter(|real| !self.never_given.contains(real));
        let searched: BTreeSet<_> =
            launch.searched.iter().filter_map(|path| resolve(path.as_ref())).collect();
        let named =
            SYSTEM.split_whitespace().map(Path::new).chain(launch.read.iter().map(Path::new));
        let mut pending: BTreeSet<_> = named.filter_map(resolve).chain(searched.clone()).collect();

        // In this order a folder comes just before all that is in it.
        let mut trees: Vec<PathBuf> = Vec::new();
        let mut pieces = Vec::new();
        while let Some(path) = pending.pop_first() {
            if trees.last().is_some_and(|tree| path.starts_with(tree)) {
                continue;
            }
            if !self.holds_secret(&path) {
                trees.push(path);
                continue;
            }
            for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
                match fs::read_link(entry.path()) {
                    Ok(target) => _ = links.insert(entry.path(), target),
                    Err(_) if self.hidden.contains(&entry.path()) => {}
                    Err(_) => _ = pending.insert(entry.path()),
                }
            }
            pieces.extend(searched.contains(&path).then_some(Piece::Listing(path)));
        }
        links.retain(|link, _| !trees.iter().any(|tree| link.starts_with(tree)));
        pieces.extend(links.into_iter().map(|(link, target)| Piece::Link(link, target)));
        pieces.extend(trees.into_iter().map(Piece::Tree));
        pieces.extend(
            DEVICES.iter().map(PathBuf::from).filter(|path| path.exists()).map(Piece::Device),
        );
        pieces
    }

    fn holds_secret(&self, folder: &Path) -> bool {
        let after = (std::ops::Bound::Excluded(folder), std::ops::Bound::Unbounded);
        self.hidden.range::<Path, _>(after).next().is_some_and(|secret| secret.starts_with(folder))
    }
}

/// Resolves `path`, noting each link on the way, since a view must have those too. The kernel's
/// own folders are never given.
fn follow(path: &Path, links: &mut BTreeMap<PathBuf, PathBuf>) -> Option<PathBuf> {
    let is_kernels = |path: &Path| {
        ["/proc", "/sys", "/dev"].iter().any(|top| path.starts_with(top))
            && !path.starts_with("/dev/shm")
    };
    let mut found = Vec::new();
    let mut path = path.to_owned();
    'restart: for _ in 0..MOST_LINKS {
        let mut real = PathBuf::from("/");
        let mut parts = path.components();
        while let Some(part) = parts.next() {
            match part {
                Component::ParentDir => _ = real.pop(),
                Component::Normal(name)
                    if fs::symlink_metadata(real.join(name)).ok()?.is_symlink() =>
                {
                    let target = fs::read_link(real.join(name)).ok()?;
                    found.push((real.join(name), target.clone()));
                    path = real.join(target).join(parts.as_path());
                    continue 'restart;
                }
                Component::Normal(name) => real.push(name),
                _ => {}
            }
        }
        if real.parent().is_none()
            || is_kernels(&real)
            || found.iter().any(|(link, _)| is_kernels(link))
        {
            return None;
        }
        links.extend(found);
        return Some(real);
    }
    None
}
