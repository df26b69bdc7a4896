//! Programs that need no build: binaries, scripts and command lines.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Builder;
use super::toolchain::Toolchain;
use crate::files::{is_executable, shown};
use crate::sandbox::Launch;

pub(super) const SHELL: &str = "/bin/sh";
/// What only a shell understands.
const SHELL_SIGNS: [char; 12] = ['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '~', '\n'];
const OPERATORS: [char; 8] = ['|', '&', ';', '<', '>', '(', ')', '`'];

/// A word of a shell line, without its quotes.
pub(super) struct Word {
    pub text: String,
    span: Range<usize>,
}

pub(super) fn words(line: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let (mut start, mut quote, mut is_escaped) = (0, None, false);
    for (at, sign) in line.char_indices().chain([(line.len(), ' ')]) {
        match sign {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' if quote != Some('\'') => is_escaped = true,
            '\'' | '"' if quote.is_none_or(|open| open == sign) => quote = quote.xor(Some(sign)),
            _ if quote.is_none() && (sign.is_whitespace() || OPERATORS.contains(&sign)) => {
                let text = shlex::split(&line[start..at]).and_then(|mut words| words.pop());
                words.extend(text.map(|text| Word { text, span: start..at }));
                start = at + sign.len_utf8();
            }
            _ => {}
        }
    }
    words
}

/// Whether a line needs a shell, going by the signs outside its quotes.
pub(super) fn needs_shell(line: &str) -> bool {
    let words = words(line);
    let is_bare = |at: usize, sign: char| {
        let word = words.iter().find(|word| word.span.contains(&at));
        word.is_none_or(|word| {
            !line[word.span.clone()].contains('\'')
                && (sign == '$' || !line[word.span.clone()].contains('"'))
        })
    };
    line.char_indices().any(|(at, sign)| SHELL_SIGNS.contains(&sign) && is_bare(at, sign))
        || words.first().is_some_and(|word| word.text.contains('='))
}

impl Builder<'_> {
    /// A binary is started as it is; a script through the real interpreter behind its first line.
    pub(super) fn launch_file(&self, path: &Path) -> Result<Launch> {
        let mut start = Vec::new();
        let opened =
            std::fs::File::open(path).and_then(|file| file.take(64 << 10).read_to_end(&mut start));
        opened.with_context(|| format!("cannot read {}", shown(path)))?;
        let mut launch = Launch { read: vec![path.into()], ..Launch::default() };
        if start.starts_with(b"\x7fELF") {
            ensure!(is_executable(path), "{0} is not executable: run `chmod +x {0}`", shown(path));
        } else {
            ensure!(
                !start.starts_with(b"MZ"),
                "{} is a Windows program: judge its source instead",
                shown(path)
            );
            let script = String::from_utf8_lossy(&start);
            let first_line = script.lines().next().and_then(|line| line.strip_prefix("#!"));
            if first_line.is_none() && (!is_executable(path) || start.contains(&0)) {
                bail!(
                    "{} is neither an executable nor a source file ({})",
                    shown(path),
                    self.languages.endings()
                );
            }
            let is_env = |word: &&str| word.ends_with("/env") || *word == "-S";
            let mut interpreter = first_line.unwrap_or(SHELL).split_whitespace().skip_while(is_env);
            let tool = self
                .equip_tool(interpreter.next().unwrap_or(SHELL), &mut launch)
                .with_context(|| format!("cannot run {}", shown(path)))?;
            if tool.to_string_lossy().ends_with("sh") {
                self.equip_mentioned(&script, &mut launch);
            }
            launch.argv = [tool.into()].into_iter().chain(interpreter.map(Into::into)).collect();
        }
        launch.argv.push(path.into());
        Ok(launch)
    }

    /// The line runs in a private folder, so the files that it names are given by their full paths.
    pub(super) fn launch_line(&self, line: &str, base: &Path) -> Result<Launch> {
        ensure!(shlex::split(line).is_some(), "`{line}` has a quote that is not closed");
        let (mut launch, words) = (Launch::default(), words(line));
        let first = words.first().context("the command is empty")?;
        // To `java -cp .` the dot is a folder, but to `tr . x` it is a dot.
        let takes_folders = self.is_tool(first.text.as_ref()) || first.text == "java";
        let file_of = |word: &Word| {
            self.named_file(&word.text, base)
                .filter(|_| takes_folders || word.text.contains(|sign| sign != '.'))
        };
        launch.read.extend(words.iter().filter_map(file_of).map(Into::into));
        self.equip_mentioned(line, &mut launch);

        let is_builtin = ["exit", "exec", "cd", "read", "ulimit", "set", ":", ".", "trap"]
            .contains(&first.text.as_str());
        if needs_shell(line) || is_builtin {
            let mut line = line.to_owned();
            for (word, file) in words.iter().rev().filter_map(|word| Some((word, file_of(word)?))) {
                line.replace_range(word.span.clone(), &shlex::try_quote(&file.to_string_lossy())?);
            }
            launch.argv = [SHELL, "-c", &line, "sh"].map(Into::into).into();
            return Ok(launch);
        }
        if let Some(file) = file_of(first).filter(|file| file.is_file() && !self.is_tool(file)) {
            let own = self.launch_file(&file)?;
            launch.argv = own.argv;
            launch.read.extend(own.read);
            launch.path.extend(own.path);
            launch.searched.extend(own.searched);
        } else {
            let tool = if first.text.contains('/') {
                base.join(&first.text)
            } else {
                first.text.clone().into()
            };
            launch.argv = vec![self.equip_tool(&tool.to_string_lossy(), &mut launch)?.into()];
        }
        launch.argv.extend(
            words[1..]
                .iter()
                .map(|word| file_of(word).map_or_else(|| word.text.clone().into(), Into::into)),
        );
        Ok(launch)
    }

    /// The file that a word names. A bare word such as `test` or `5` is only a word.
    fn named_file(&self, word: &str, base: &Path) -> Option<PathBuf> {
        let io = &self.problem.io;
        let is_own_file =
            io.inputs.iter().chain(&io.outputs).any(|name| name == word.trim_start_matches("./"));
        let path: PathBuf = base.join(word).components().collect();
        let looks_like_path =
            word.contains(['/', '.']) || (path.is_file() && which::which(word).is_err());
        let is_special = path.starts_with("/proc")
            || (path.starts_with("/dev") && !path.starts_with("/dev/shm"));
        (looks_like_path
            && !is_own_file
            && !is_special
            && path.exists()
            && !self.problem.is_case_data(&path))
        .then_some(path)
    }

    fn language_of_tool(&self, tool: &Path) -> Option<&super::Language> {
        let plain = |name: &str| {
            name.trim_end_matches(|sign: char| sign.is_ascii_digit() || sign == '.').to_owned()
        };
        let name = plain(tool.file_name()?.to_str()?);
        let language = self
            .languages
            .iter()
            .find(|language| language.tool.0.iter().any(|known| plain(known) == name));
        language.map(|language| &**language)
    }

    fn is_tool(&self, path: &Path) -> bool {
        self.language_of_tool(path).is_some() || path.ends_with("bin/java")
    }

    /// Lets `launch` use the tool `name`, and returns its real path.
    fn equip_tool(&self, name: &str, launch: &mut Launch) -> Result<PathBuf> {
        let found = which::which(name)
            .ok()
            .with_context(|| format!("{name} is not installed, or not on the PATH"))?;
        let toolchain = match self.language_of_tool(&found) {
            Some(language) => Toolchain::at(&found, language, &self.cache)?,
            None => Toolchain::plain(&found),
        };
        toolchain.equip(launch);
        if found.ends_with("java") {
            launch.read.extend(
                super::toolchain::expand("/".as_ref(), "/etc/java*").into_iter().map(Into::into),
            );
        }
        if let Some(language) = self.language_of_tool(&found) {
            launch
                .env
                .extend(language.env.clone().into_iter().filter(|(_, value)| !value.contains('{')));
        }
        Ok(toolchain.tool)
    }

    /// Shell code may call the interpreters that it mentions.
    fn equip_mentioned(&self, code: &str, launch: &mut Launch) {
        let mut names: Vec<_> = code
            .split(|sign: char| !sign.is_ascii_alphanumeric() && !"+./-_".contains(sign))
            .collect();
        names.retain(|name| *name == "java" || self.is_tool(name.as_ref()));
        names.sort_unstable();
        names.dedup();
        // One that is missing may be only a word; if it is called, the shell says so.
        names.into_iter().for_each(|name| _ = self.equip_tool(name, launch));
    }
}
