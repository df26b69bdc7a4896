//! Who programs run as.

use anyhow::{Context, Result};
use rustix::process::{self, Gid, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

/// As root, takes a user id that nothing else has, because no process limit binds root. Returns
/// whether it did; if not, programs run as the user, with no capability.
///
/// Programs keep one capability, to pass file permissions: toolchains often lie under root's
/// private home. What they can open is decided by their view, not by permissions.
pub(super) fn become_stranger() -> Result<bool> {
    let held = thread::capabilities(None)?;
    let needed = CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::DAC_OVERRIDE;
    if !process::geteuid().is_root() || !held.effective.contains(needed) {
        return Ok(false);
    }
    // Without this bit the helper would lose its capabilities, and `access` would ignore them.
    if thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP).is_err() {
        return Ok(false);
    }
    let death_signal = process::parent_process_death_signal()?;
    _ = thread::set_thread_groups(&[]);
    // Containers without root on the host map only 65,536 ids.
    let candidates = [fastrand::u32(0x7000_0000..0x7ffe_0000), fastrand::u32(60_000..65_000)];
    let became = candidates.into_iter().any(|id| {
        let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
        thread::set_thread_res_gid(group, group, group).is_ok()
            && thread::set_thread_res_uid(user, user, user).is_ok()
    });
    // A change of id clears it.
    process::set_parent_process_death_signal(death_signal)?;
    if became {
        let inheritable = CapabilitySet::DAC_OVERRIDE;
        thread::set_capabilities(None, CapabilitySets { inheritable, ..held }).context("capset")?;
        thread::configure_capability_in_ambient_set(inheritable, true)
            .context("ambient capability")?;
    }
    Ok(became)
}
