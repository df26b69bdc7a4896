//! Marks, carrying on, and shards.

use rustix::process::Signal;
use serde_json::Value;

use crate::intake::{RIGHT, SHELL, WRONG, lab};
use crate::need;
use crate::support::{Lab, Owned, PROJECT, Run, SUM_C, eventually, summary};

#[test]
fn the_example_class_shows_every_verdict() {
    need!("gcc", "g++", "python3", "javac", "node");
    let submissions = Lab::new().grade(
        &format!(
            "{PROJECT}/examples/class --cases {PROJECT}/cases/warehouse --filter large-serpentine \
             --filter return-to-a-cell -t 500ms"
        ),
        0,
    );
    for verdict in ["AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "MISSING"] {
        assert!(
            submissions.iter().any(|each| each["verdict"] == verdict),
            "{verdict}: {}",
            summary(&submissions)
        );
    }
}

#[test]
fn a_new_case_stops_grading_before_it_starts() {
    let lab = lab(1);
    lab.write("class/ada.sh", RIGHT)
        .write("cases/fresh.in", "")
        .judge("grade class")
        .exits(2)
        .says("NEW")
        .says("fresh");
    assert!(!lab.path("results").exists());
}

#[test]
fn a_judge_error_leaves_the_mark_empty_and_is_tried_again() {
    need!("gcc");
    let lab = lab(1);
    lab.write("class/ada.sh", RIGHT)
        .write("class/bo.c", SUM_C)
        .write("judge.toml", format!("{SHELL}[languages.c]\ntool = 'no-such-cc'"));
    assert_eq!(summary(&lab.grade("class", 2)), "ada=AC bo=JE");
    assert!(
        lab.read("results/grades.csv").contains("\nbo,,,,100,JE,")
            && lab.read("results/canvas.csv").ends_with("bo,,,\r\n")
    );
    assert!(lab.read("results/feedback/bo.html").contains("No mark yet"));
    assert_eq!(summary(&lab.write("judge.toml", SHELL).grade("class", 0)), "ada=AC bo=AC");
}

#[test]
fn only_what_changed_runs_again() {
    let lab = lab(3);
    lab.write("class/ada.sh", RIGHT).write("class/bo.sh", WRONG);
    let first = lab.grade("class", 0);
    lab.judge("grade class").says("0 cases run, 6 reused");
    assert_eq!(lab.grade("class", 0), first);
    lab.case("4", "0 0", "0").judge("grade class").says("2 cases run, 6 reused");
    lab.write("class/cy.sh", "echo 11").judge("grade class").says("4 cases run, 8 reused");
    lab.write("cases/1.out", "0").judge("grade class").says("3 cases run, 9 reused");
    assert_eq!(lab.grade("class", 0)[1]["score"], 50.0);
    lab.write("judge.toml", format!("{SHELL}[[group]]\ncases = '*'\npoints = 8"))
        .judge("grade class")
        .says("0 cases run")
        .says("out of 8");
    for change in ["--time-limit 2s", "--check tokens", "--memory-limit 1G", "--fresh"] {
        assert!(
            !lab.judge(&format!("grade class {change}")).exits(0).stdout.contains("reused"),
            "{change}"
        );
    }
}

#[test]
fn grading_carries_on_after_a_kill_and_a_torn_journal() {
    let lab = lab(6);
    lab.write("class/ada.sh", format!("sleep 0.2; {RIGHT}"));
    let mut judge = Owned::quiet(&mut lab.command("grade class -j 1"));
    let journal =
        || std::fs::read_to_string(lab.path("results/.judge/journal")).unwrap_or_default();
    eventually("some results are saved", || journal().lines().count() >= 4);
    judge.signal(Signal::KILL);
    judge.0.wait().unwrap();
    let saved = journal().replacen("\"AC\"", "\"WA\"", 1);
    lab.write("results/.judge/journal", &saved[..saved.len() - 9])
        .judge("grade class")
        .exits(0)
        .says("reused")
        .says("1 AC");
    lab.judge("grade class").says("0 cases run, 6 reused");
}

#[test]
fn files_that_the_judge_did_not_write_are_never_touched() {
    let lab = lab(1);
    lab.write("class/ada.sh", RIGHT)
        .write("class/bo.sh", RIGHT)
        .write("results/index.html", "mine");
    lab.judge("grade class").exits(2).says("results/index.html was not written by the judge");
    std::fs::rename(lab.path("results/index.html"), lab.path("results/mine.html")).unwrap();
    lab.write("results/feedback/ada.html", "mine").grade("class", 0);
    let edited = lab.read("results/grades.csv") + "my remark";
    std::fs::remove_file(lab.path("class/bo.sh")).unwrap();
    lab.write("results/grades.csv", &edited)
        .judge("grade class")
        .exits(0)
        .says("grades.edited-1.csv");
    assert_eq!(lab.list("results/feedback"), ["ada-2.html", "ada.html"]);
    assert_eq!(
        ["mine.html", "feedback/ada.html", "grades.edited-1.csv"]
            .map(|name| lab.read(&format!("results/{name}"))),
        ["mine", "mine", &edited]
    );
}

#[test]
fn shards_merge_into_the_same_gradebook() {
    let lab = lab(2);
    for number in 1..=7 {
        lab.write(&format!("class/s{number}.sh"), if number % 3 == 0 { WRONG } else { RIGHT });
    }
    lab.grade("class", 0);
    (1..=3).for_each(|part| {
        _ = lab.judge(&format!("grade class --shard {part}/3 --out p{part}")).exits(0)
    });
    lab.judge("report p3/results.json p1 p2 --out merged").exits(0);
    for name in ["grades.csv", "grades.xlsx", "feedback/s3.html"] {
        assert_eq!(
            lab.read(&format!("merged/{name}")),
            lab.read(&format!("results/{name}")),
            "{name}"
        );
    }
    lab.judge("report p1 p3 --out bad").exits(2).says("missing shard 2/3");
    lab.judge("report p1 p2 p3 p3 --out bad").exits(2).says("both shard 3/3");
    lab.judge("report results results --out bad").exits(2).says("s1 is in both");
    lab.judge("grade class --shard 2/3 --out p2 -t 2s").exits(0);
    lab.judge("report p1 p2 p3 --out bad").exits(2).says("differ in their limits");
    lab.write("class/s1.sh", WRONG).judge("grade class --shard 2/3 --out p2").exits(0);
    lab.judge("report p1 p2 p3 --out bad").exits(2).says("the submissions or the roster differed");
    assert!(!lab.path("bad").exists());
}

#[test]
fn stored_results_open_whole() {
    let lab = Lab::new();
    let stored = format!("{PROJECT}/tests/stored/results-1.json");
    let original: Value = serde_json::from_slice(&std::fs::read(&stored).unwrap()).unwrap();
    assert_eq!(lab.judge(&format!("report {stored} --json -")).exits(0).json(), original);
    let bare = r#"{"version": 1, "submissions": [{"name": "ada", "verdict": "WA", "score": 95.0, "max_score": 100.0,
        "cases": [{"name": "maze/03", "verdict": "WA", "cpu_ms": 1.2, "wall_ms": 1.9, "memory_kib": 3400, "message": ""}]}]}"#;
    lab.write("bare.json", bare).judge("report bare.json --out bare").exits(0);
    assert!(lab.read("bare/grades.csv").contains("maze/03\r\nada,,,95,100,WA"));
    lab.write("later.json", r#"{"version": 2}"#)
        .judge("report later.json")
        .exits(2)
        .says("format version 2");
}

#[test]
fn counterexamples_are_small_and_never_a_secret_case() {
    need!("g++");
    let lab = Lab::new();
    lab.case("secret-1", "1 3\nSBT\n", "1").case("secret-2", "2 10\n..#..STB..\n...#.##...\n", "3");
    lab.write(
        "class/ada.cpp",
        std::fs::read(format!("{PROJECT}/examples/solutions/wrong_answer/visited_cell.cpp"))
            .unwrap(),
    );
    lab.write("class/bo.sh", "echo never").write("judge.toml", SHELL);
    for submission in Run::of(&mut lab.command("grade class --counterexamples --json -"))
        .exits(0)
        .json()["submissions"]
        .as_array()
        .unwrap()
    {
        let input = submission["counterexample"][0]["input"]["text"].as_str().unwrap();
        assert!(input.len() < 45 && input != "1 3\nSBT", "{input}");
        assert!(
            lab.read(&format!("results/feedback/{}.html", submission["name"].as_str().unwrap()))
                .contains(input)
        );
    }
}

#[test]
fn a_run_that_changes_or_narrows_the_marks_says_so() {
    let lab = lab(2);
    lab.write("class/ada.sh", "echo 11").write("class/bo.sh", RIGHT).grade("class", 0);
    lab.judge("grade class --filter 1").says("cover only 1 of 2 cases").says("ada 50 → 100");
    lab.judge("grade class/ada.sh").says("bo 100 → none");
}

#[test]
fn a_change_to_a_file_that_the_checker_reads_grades_again() {
    let lab = lab(1);
    let config = format!("{SHELL}[check]\nprogram = 'check'\n[sandbox]\nread = ['rules']");
    lab.write("judge.toml", config).write("class/ada.sh", RIGHT);
    lab.write("check", format!("#!/bin/sh\n. {}", lab.path("rules/verdict").display()));
    assert_eq!(summary(&lab.write("rules/verdict", "exit 1").grade("class", 0)), "ada=WA");
    lab.judge("grade class").says("1 reused");
    assert_eq!(summary(&lab.write("rules/verdict", "exit 00").grade("class", 0)), "ada=AC");
}

#[test]
fn the_cases_that_feedback_shows_are_named() {
    let lab = lab(0);
    for name in ["sample-1", "sample_b", "sample_size_large", "resample"] {
        lab.case(name, "1 2", "3");
    }
    let run = lab.write("class/ada.sh", RIGHT).judge("grade class").exits(0);
    assert!(run.stdout.contains("feedback shows the data of sample-1, sample_b\n"), "{run:?}");
}
