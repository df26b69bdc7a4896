//! When the machine lets the judge down, the answer is a clear error or a recovery.

use rustix::process::{Pid, Signal};

use crate::intake::{RIGHT, lab};
use crate::need;
use crate::setting::{Setting, is_root};
use crate::support::{JUDGE, Lab, Owned, Run, SUM_C, SUM_PY, eventually, processes_with, verdicts};

fn with_own_cache(lab: &Lab, arguments: &str) -> Run {
    Run::of(lab.command(arguments).env("XDG_CACHE_HOME", lab.path("cache")))
}

#[test]
fn a_damaged_or_unusable_cache_changes_no_verdict() {
    need!("gcc", "python3");
    let lab = Lab::sums(1);
    lab.write("sum.c", SUM_C).write("sum.py", SUM_PY);
    for damage in ["judged-program", "sum.py", "manifest.json"] {
        for solver in ["sum.c", "sum.py"] {
            with_own_cache(&lab, &format!("run {solver}")).exits(0);
            let files = walkdir::WalkDir::new(lab.path("cache")).into_iter().flatten();
            files
                .filter(|file| file.file_name() == damage)
                .for_each(|file| std::fs::write(file.path(), "print(0)").unwrap());
            with_own_cache(&lab, &format!("run {solver}")).exits(0);
        }
    }
    std::fs::remove_dir_all(lab.path("cache")).unwrap();
    with_own_cache(lab.write("cache", "a file in the way"), "run sum.c").exits(0);
}

#[test]
fn several_judges_share_a_cache_but_not_an_output_folder() {
    need!("gcc");
    let lab = lab(4);
    (0..4).for_each(|number| {
        _ = lab.write(&format!("class/s{number}.c"), format!("{SUM_C} // {number}"))
    });
    std::thread::scope(|scope| {
        for number in 0..3 {
            let lab = &lab;
            scope.spawn(move || {
                with_own_cache(lab, &format!("grade class -j 4 --out out{number}"))
                    .exits(0)
                    .says("4 AC")
            });
        }
    });
    let mark = format!("28.{}", fastrand::u64(..));
    let _first = Owned::quiet(
        &mut lab.write("slow/a.sh", format!("sleep {mark}")).command("grade slow -t 20"),
    );
    eventually("the first judge works", || !processes_with(&mark).is_empty());
    lab.judge("grade class").exits(2).says("another judge is writing to results");
}

/// Judges two cases, and calls `disturb` with the judge's process id while the first one runs.
fn disturbed(lab: &Lab, setting: Setting, disturb: impl FnOnce(u32)) -> String {
    let mark = format!("0.7{}", fastrand::u64(..));
    lab.write("nap.sh", format!("sleep {mark} & wait; {RIGHT}"));
    let mut command = setting.command(lab, "run nap.sh -j 1 -t 10 --json out.json");
    let mut judge =
        Owned::quiet(command.env("XDG_CACHE_HOME", lab.path("cache")).env("TMPDIR", lab.path("")));
    eventually("the first case runs", || !processes_with(&mark).is_empty());
    disturb(judge.0.id());
    judge.0.wait().unwrap();
    assert!(
        processes_with(&mark).is_empty()
            && lab.list("").iter().all(|name| !name.starts_with("boxjudge-"))
    );
    verdicts(
        &serde_json::from_str::<serde_json::Value>(&lab.read("out.json")).unwrap()["submissions"]
            [0]["cases"],
    )
}

#[test]
fn a_case_or_the_cache_deleted_mid_run_is_a_judge_error() {
    let lab = lab(2);
    assert_eq!(
        disturbed(&lab, Setting::default(), |_| std::fs::remove_dir_all(lab.path("cache"))
            .unwrap()),
        "1=AC 2=JE"
    );
    assert_eq!(
        disturbed(&lab, Setting::default(), |_| std::fs::remove_file(lab.path("cases/2.out"))
            .unwrap()),
        "1=AC 2=JE"
    );
}

#[test]
fn a_killed_helper_is_replaced() {
    for setting in Setting::main_ones() {
        let kill_helper = |judge: u32| {
            let threads = std::fs::read_dir(format!("/proc/{judge}/task")).unwrap().flatten();
            let children: String = threads
                .map(|thread| std::fs::read_to_string(thread.path().join("children")).unwrap())
                .collect();
            let helper = Pid::from_raw(children.trim().parse().unwrap()).unwrap();
            rustix::process::kill_process(helper, Signal::KILL).unwrap();
        };
        assert_eq!(disturbed(&lab(2), setting, kill_helper), "1=AC 2=AC", "{setting:?}");
    }
}

#[test]
fn a_folder_that_cannot_be_written_to_is_found_before_the_work() {
    let lab = lab(1);
    lab.write("class/a.sh", RIGHT).write("file", "");
    lab.judge("grade class --out file/results").exits(2).says("cannot write to file/results");
    assert_eq!(
        lab.judge("run true --json file/out.json")
            .exits(2)
            .says("cannot write file/out.json")
            .stdout,
        ""
    );
    lab.judge("run true --json /dev/full").exits(2).says("No space left");
}

#[test]
fn output_that_cannot_be_written_is_an_error_after_the_files_are_saved() {
    let lab = Lab::new();
    lab.judge("init").exits(0);
    lab.write("class/a.sh", RIGHT);
    let commands = [
        "run --json out.json",
        "grade class",
        "report results --out again",
        "verify",
        "answers",
        "stress builtin --runs 1",
        "solve cases/sample/01.in",
        "gen",
        "init",
        "completions bash",
    ];
    for command in commands {
        let full = std::fs::File::create("/dev/full").unwrap();
        Run::of(lab.command(command).stdout(full)).exits(2).says("No space left");
    }
    assert!(lab.path("out.json").is_file() && lab.path("again/grades.csv").is_file());
}

/// The small disk is a tmpfs in a mount namespace of the test's own.
#[test]
fn a_full_disk_gives_no_mark_and_grading_carries_on() {
    need!("unshare", "mount");
    let lab = lab(300);
    lab.write("class/a.sh", RIGHT).write("small/.keep", "");
    let script = format!(
        "mount -t tmpfs -o size=32k tmpfs small || exit 77
        {JUDGE} grade class --out small/results; echo first $?
        TMPDIR=small {JUDGE} run --cmd 'cat input.txt >output.txt' --no-sandbox --filter 1; echo \
         second $?
        mount -o remount,size=8m small; {JUDGE} grade class --out small/results; echo third $?"
    );
    let flags = if is_root() { "-m" } else { "-Urm" };
    let run = Run::of(
        &mut lab
            .write("script", script)
            .command_of("unshare".as_ref(), &format!("{flags} sh script")),
    );
    if run.status == Some(0) || std::env::var_os("CI").is_some() && is_root() {
        run.says("the same command carries on")
            .says("first 2")
            .says("JE 1")
            .says("second 2")
            .says("reused")
            .says("1 AC")
            .says("third 0");
    }
}
