//! Which of a program's files use which.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Component, Path};

use super::language::Language;
use crate::model::SourceText;

/// The name of `import` as seen from the file `name`, unless it leaves the program's folder.
fn beside(name: &str, import: &str) -> Option<String> {
    let mut parts: Vec<_> = name.split('/').collect();
    parts.pop();
    let import = import.replace('\\', "/");
    for part in Path::new(&import).components() {
        match part {
            Component::Normal(part) => parts.push(part.to_str()?),
            Component::ParentDir => _ = parts.pop()?,
            Component::CurDir => {}
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(parts.join("/"))
}

/// The names that `file` may mean by its imports.
pub(super) fn imports_of(file: &SourceText, language: &Language) -> Vec<String> {
    let mut paths = Vec::new();
    for import in language.imports.iter().flat_map(|imports| imports.captures(&file.text)) {
        match language
            .extensions
            .first()
            .filter(|_| !language.compiles(&import) && !language.is_header(&import))
        {
            None => paths.push(import),
            Some(ending) if import.starts_with('.') => paths.push(format!("{import}.{ending}")),
            Some(ending) => {
                let modules = import
                    .split(',')
                    .filter_map(|module| module.split_whitespace().next())
                    .map(|module| module.replace('.', "/"));
                paths.extend(modules.flat_map(|module| {
                    [format!("{module}.{ending}"), format!("{module}/__init__.{ending}")]
                }));
            }
        }
    }
    let names = paths.iter().flat_map(|path| [beside(&file.name, path), beside("", path)]);
    names.flatten().filter(|name| *name != file.name).collect()
}

/// The names of the files that others pull in.
pub(super) fn imported<'a>(
    files: impl IntoIterator<Item = &'a SourceText>,
    language: &Language,
) -> HashSet<String> {
    let own = files
        .into_iter()
        .filter(|file| language.compiles(&file.name) || language.is_header(&file.name));
    own.flat_map(|file| imports_of(file, language)).collect()
}

/// What an import has in common with the files that it stands for: `util.h` stands for `util.cpp`
/// too, and a Java class for its file in any package.
pub(super) fn stem(name: &str) -> &OsStr {
    Path::new(name).file_stem().unwrap_or_default()
}

/// The names of `main` and of all the `files` that it leads to.
pub(super) fn reach<'a>(
    main: &'a SourceText,
    files: impl IntoIterator<Item = &'a SourceText>,
    language: &Language,
) -> HashSet<&'a str> {
    let mut unreached = HashMap::<_, Vec<_>>::new();
    files.into_iter().for_each(|file| unreached.entry(stem(&file.name)).or_default().push(file));
    let (mut names, mut pending) = (HashSet::new(), vec![main]);
    while let Some(file) = pending.pop() {
        names.insert(file.name.as_str());
        for import in imports_of(file, language) {
            pending
                .extend(unreached.get_mut(stem(&import)).map(std::mem::take).unwrap_or_default());
        }
    }
    names
}

/// The folder that the first file's imports start from. That is its own, unless they name a folder
/// further up, as in a project that an IDE runs.
pub(super) fn root<'a>(files: &'a [SourceText], language: &Language) -> &'a Path {
    let own = Path::new(&files[0].name).parent().unwrap_or("".as_ref());
    if own.as_os_str().is_empty() {
        return own;
    }
    let imports = language.imports.iter().flat_map(|imports| imports.captures(&files[0].text));
    let packages: HashSet<_> =
        imports.filter_map(|import| Some(import.split(['.', ' ']).next()?.to_owned())).collect();
    let holds_package = |folder: &&Path| {
        let inside =
            files.iter().filter_map(|file| Path::new(&file.name).strip_prefix(folder).ok());
        inside
            .filter_map(|path| path.to_str()?.split_once('/'))
            .any(|(top, _)| packages.contains(top))
    };
    own.ancestors().skip(1).find(holds_package).unwrap_or(own)
}
