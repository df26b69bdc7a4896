//! A view as Landlock rules.

use std::os::fd::OwnedFd;
use std::path::Path;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope,
};

use super::view::Piece;

/// The first version that keeps signals inside the sandbox.
pub(super) const SCOPED_SIGNALS: u32 = 6;

/// The kernel's Landlock version, if it has Landlock.
pub(super) fn abi() -> Option<u32> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) };
    u32::try_from(version).ok().filter(|&version| version > 0)
}

/// Rules that allow `pieces` and the working folder, and nothing else.
pub(super) fn ruleset(
    pieces: &[Piece],
    root: Option<&Path>,
    working_folder: &Path,
) -> Result<OwnedFd> {
    let all = AccessFs::from_all(ABI::V6);
    let read = AccessFs::from_read(ABI::V6);
    let write = all & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock);
    let device = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let mut allowed: Vec<(&Path, BitFlags<AccessFs>)> = vec![(working_folder, write)];
    match root {
        // A root of its own holds nothing but the pieces, and fewer rules make each run cheaper.
        Some(root) => allowed.push((root, read)),
        None => allowed.extend(pieces.iter().filter_map(|piece| match piece {
            Piece::Tree(path) => Some((path.as_path(), read)),
            Piece::Listing(path) => Some((path.as_path(), AccessFs::ReadDir.into())),
            Piece::Link(..) | Piece::Device(_) => None,
        })),
    }
    allowed.extend(pieces.iter().filter_map(|piece| match piece {
        Piece::Device(path) => Some((path.as_path(), device)),
        _ => None,
    }));

    let mut ruleset = Ruleset::default()
        .handle_access(all)?
        .handle_access(AccessNet::from_all(ABI::V6))?
        .scope(Scope::from_all(ABI::V6))?
        .create()?;
    for (path, access) in allowed {
        ruleset = ruleset.add_rule(PathBeneath::new(PathFd::new(path)?, access))?;
    }
    Option::from(ruleset).context("the kernel has no Landlock")
}
