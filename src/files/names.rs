//! File names: their order, their endings, and which are litter.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::Path;

/// Whether a system or an editor left this file behind, rather than a person.
pub fn is_litter(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    let known: [&[u8]; 4] = [b"__MACOSX", b"Thumbs.db", b"desktop.ini", b"Icon\r"];
    name.starts_with(b".")
        || name.starts_with(b"~$")
        || name.ends_with(b"~")
        || name.ends_with(b":Zone.Identifier")
        || known.iter().any(|litter| name.eq_ignore_ascii_case(litter))
}

/// 2 before 10, folder by folder, whatever the letter case.
pub fn natural_order(one: &str, other: &str) -> Ordering {
    let folded = |name: &str| name.to_lowercase().replace('/', "\0");
    let is_folded =
        |name: &str| name.bytes().all(|b| b.is_ascii() && b != b'/' && !b.is_ascii_uppercase());
    if is_folded(one) && is_folded(other) {
        return alphanumeric_sort::compare_str(one, other);
    }
    alphanumeric_sort::compare_str(folded(one), folded(other)).then_with(|| one.cmp(other))
}

/// The ending of a file's name in lower case, or nothing.
pub fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// A path as the user would type it here.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here).unwrap_or(path) {
        path if path.as_os_str().is_empty() => ".".to_owned(),
        path => path.to_string_lossy().into_owned(),
    }
}

/// Whether `path` is a file that someone may execute.
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(test)]
mod tests {
    use super::natural_order;

    /// Sorting may panic on an order that contradicts itself.
    #[test]
    fn natural_order_is_a_total_order() {
        let mut rng = fastrand::Rng::with_seed(5);
        let signs = ['0', '0', '1', '2', '9', 'a', 'B', 'b', 'Å', 'å', '张', '/', '-', ' ', '_'];
        let name = |_| (0..rng.usize(..5)).map(|_| signs[rng.usize(..signs.len())]).collect();
        let mut names: Vec<String> = (0..1500).map(name).collect();
        names.sort_by(|one, other| natural_order(one, other));
        for (at, one) in names.iter().enumerate() {
            for other in &names[at..] {
                assert_eq!(natural_order(one, other).is_lt(), one != other, "{one:?} {other:?}");
            }
        }
    }
}
