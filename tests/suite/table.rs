//! What the terminal shows.

use std::process::Stdio;

use crate::need;
use crate::support::{Lab, PROJECT, Run, SUM_SH};

/// Times and memory figures differ from run to run; their columns must not.
fn steady(run: Run) -> String {
    let figures = regex::bytes::RegexBuilder::new(r"( {2,})([0-9.]+ (?:ms|s|MiB))\b")
        .unicode(false)
        .build()
        .unwrap();
    let hidden = figures.replace_all(run.stdout.as_bytes(), |found: &regex::bytes::Captures| {
        format!("{:>1$}", "#", found[0].len())
    });
    let lines = std::str::from_utf8(&hidden)
        .unwrap()
        .lines()
        .map(|line| line.split("slowest").next().unwrap().to_owned());
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn a_table_with_each_kind_of_failure() {
    let lab = Lab::new();
    lab.case("a-pass", "echo 1", "1").case("推箱子", "printf '1 2 3\\n4 五 6\\n'", "1 2 3\n4 5 6");
    lab.case("crash", "echo 1; printf 'oh \\033[2J no' >&2; kill -SEGV $$", "1").case(
        "b-invisible",
        "printf 'a\\tb'",
        "a b",
    );
    lab.write("cases/new.in", "echo fresh");
    insta::assert_snapshot!(steady(lab.judge("run sh --all").exits(2)));
}

#[test]
fn colours_are_there_only_when_wanted() {
    let lab = Lab::new();
    lab.case("1", "one 2 three", "one two three");
    let coloured = lab.judge("run cat --color always").stdout;
    insta::assert_snapshot!(coloured[coloured.find("diff").unwrap()..].replace('\x1b', "␛"));
    assert!(!lab.judge("run cat").stdout.contains('\x1b'));
}

#[test]
fn thousands_of_cases_stay_readable() {
    let lab = Lab::new();
    for number in 1..=1000 {
        lab.case(&number.to_string(), "x", if number == 500 { "y" } else { "x" });
    }
    insta::assert_snapshot!(steady(lab.judge("run cat").exits(1)));
}

#[test]
fn a_failed_board_is_drawn_with_a_best_solution() {
    let arguments =
        format!("run --cmd 'echo 9' --config {PROJECT}/judge.toml --filter maze/return-is-shorter");
    insta::assert_snapshot!(steady(Lab::new().judge(&arguments).exits(1)).replace(PROJECT, "."));
}

#[test]
fn a_class_in_the_terminal() {
    need!("python3");
    let lab = Lab::sums(12);
    lab.case("wrong", "1 1", "3").write("class/example-d.docx", "");
    for (name, bound) in [("example-a", 99), ("example-b", 99), ("example-c", 7), ("示例", 3)] {
        lab.write(
            &format!("class/{name}.py"),
            format!("a, b = map(int, input().split())\nassert a < {bound}\nprint(a + b)"),
        );
    }
    insta::assert_snapshot!(lab.judge("grade class").exits(0).stdout);
}

#[test]
fn the_command_under_a_failure_runs_just_that_case() {
    let lab = Lab::sums(2);
    lab.case("odd [1] *'s", "1 1", "3").write("my sum", SUM_SH);
    let run = lab.judge("run './my sum' --cases cases --json out.json").exits(1);
    let again = run.stdout.lines().last().unwrap().trim().strip_prefix("judge ").unwrap();
    lab.judge(again).exits(1).says("· 1 case ·").says("WA odd [1]");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let lab = Lab::sums(3);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(
        lab.write("sum", SUM_SH).command("run ./sum --json out.json").stdout(Stdio::from(writer)),
    )
    .exits(0);
    assert_eq!(run.stderr, "");
    assert!(lab.read("out.json").contains("\"AC\""));
}

#[test]
fn junit_has_the_same_results() {
    let lab = Lab::new();
    lab.case("good", "a", "a").case("<bad>", "\x01]]>&", "b");
    let xml = lab.judge("run cat --junit -").exits(1).stdout;
    assert!(
        xml.contains(r#"tests="2""#)
            && xml.contains(r#"failures="1""#)
            && xml.contains("&lt;bad&gt;")
            && !xml.contains('\x01'),
        "{xml}"
    );
}
