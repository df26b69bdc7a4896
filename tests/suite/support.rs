//! A scratch folder to run the judge in, and ways to look at what it did.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

pub const SUM_C: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); \
                         printf(\"%d\\n\", a + b); }\n";
pub const SUM_PY: &str = "print(sum(map(int, input().split())))\n";
pub const SUM_SH: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";

/// Whether all of `tools` are installed. Under CI a missing one is a failure.
pub fn have(tools: &[&str]) -> bool {
    let missing: Vec<_> = tools.iter().filter(|tool| which::which(tool).is_err()).collect();
    assert!(missing.is_empty() || std::env::var_os("CI").is_none(), "not installed: {missing:?}");
    if !missing.is_empty() {
        // Unlike `eprintln!`, this gets past the test runner's capture.
        _ = writeln!(std::io::stderr(), "skipping a test, since {missing:?} is not installed");
    }
    missing.is_empty()
}

/// Leaves a test that needs tools which are not installed.
#[macro_export]
macro_rules! need {
    ($($tool:expr),*) => {
        if !$crate::support::have(&[$($tool),*]) {
            return;
        }
    };
}

pub struct Lab {
    folder: TempDir,
}

impl Lab {
    pub fn new() -> Self {
        let folder = TempDir::with_prefix("judge-test-").unwrap();
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o777)).unwrap();
        Self { folder }
    }

    /// With `count` cases of adding two numbers.
    pub fn sums(count: u32) -> Self {
        let lab = Self::new();
        for number in 1..=count {
            lab.case(&number.to_string(), format!("{number} 10\n"), format!("{}\n", number + 10));
        }
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &content).unwrap();
        if content.as_ref().starts_with(b"#!") {
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        self
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("cases/{name}.in"), input).write(&format!("cases/{name}.out"), answer)
    }

    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(
            &fs::read(self.path(name)).unwrap_or_else(|why| panic!("{name}: {why}")),
        )
        .into_owned()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `arguments` is split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        self.command_of(JUDGE.as_ref(), arguments)
    }

    pub fn command_of(&self, program: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.folder.path())
            .stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).env_remove("NO_COLOR");
        command
    }

    pub fn judge(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// The one submission of `judge run`.
    pub fn run(&self, arguments: &str) -> Value {
        self.judge(&format!("run {arguments} --json -")).submission()
    }

    /// The results of `judge grade`, which must end with `status`.
    pub fn grade(&self, arguments: &str, status: i32) -> Vec<Value> {
        self.judge(&format!("grade {arguments}")).exits(status);
        let results: Value = serde_json::from_str(&self.read("results/results.json")).unwrap();
        results["submissions"].as_array().unwrap().clone()
    }

    pub fn zip<N: AsRef<str>, C: AsRef<[u8]>>(&self, name: &str, entries: &[(N, C)]) -> &Self {
        self.write(name, zip(entries))
    }
}

pub fn zip<N: AsRef<str>, C: AsRef<[u8]>>(entries: &[(N, C)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in entries {
        writer.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Wherever lines were wrapped.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let all = format!("{}\n{}", self.stdout, self.stderr);
        assert!(words(&all).contains(&words(text)), "no `{text}` in:\n{all}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|why| panic!("{why}: {}\n{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn submission(&self) -> Value {
        self.json()["submissions"][0].clone()
    }
}

/// `name=verdict` for each of a list of cases or submissions.
pub fn verdicts(list: &Value) -> String {
    summary(list.as_array().unwrap())
}

pub fn summary(list: &[Value]) -> String {
    let pairs =
        list.iter().map(|each| format!("{}={}", text(&each["name"]), text(&each["verdict"])));
    pairs.collect::<Vec<_>>().join(" ")
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

pub fn gbk(text: &str) -> Vec<u8> {
    encoding_rs::GBK.encode(text).0.into_owned()
}

/// The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "never: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The processes that have `word` in their command line.
pub fn processes_with(word: &str) -> Vec<i32> {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let matching = entries.filter(|entry| {
        fs::read(entry.path().join("cmdline"))
            .is_ok_and(|line| String::from_utf8_lossy(&line).contains(word))
    });
    matching.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// A process of the test's own, killed when the test ends.
pub struct Owned(pub Child);

impl Owned {
    pub fn quiet(command: &mut Command) -> Self {
        Self(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
