//! Checkers and interactors.

use crate::need;
use crate::support::{Lab, text, verdicts};

#[test]
fn a_testlib_checker_decides_and_its_failure_is_never_a_mark() {
    let lab = Lab::new();
    let replies = [
        ("ac", "test $(cat $3) = answer && cmp -s $1 $2", "AC"),
        ("wa", "echo wrong answer far off >&2; exit 1", "WA"),
        ("pe", "exit 2", "WA"),
        ("pc", "echo points 0.25 nearly >&2; exit 7", "PC"),
        ("x-says", "echo WA", "JE"),
        ("x-pc", "echo 'partially correct (0) no' >&2", "JE"),
        ("x-fail", "exit 3", "JE"),
        ("x-points", "echo points 250 >&2; exit 7", "JE"),
        ("x-crash", "kill -SEGV $$", "JE"),
        ("x-hang", "sleep 20", "JE"),
    ];
    replies.iter().for_each(|(name, reply, _)| _ = lab.case(name, format!("{reply}\n"), "answer"));
    lab.write("check", "#!/bin/sh\n. ./$1")
        .write("judge.toml", "[check]\nprogram = 'check'\ntime = '200ms'");
    let run = lab.judge("run cat --json -").exits(2).says("wrong answer far off").submission();
    for case in run["cases"].as_array().unwrap() {
        assert!(
            replies
                .iter()
                .any(|&(name, _, verdict)| case["name"] == name && case["verdict"] == verdict),
            "{case}"
        );
    }
    assert!(run["score"].is_null());
    assert_eq!(lab.run("cat --filter ac --filter pc")["score"], 62.5);
    lab.write("judge.toml", "[check]\nprogram = 'check'\nmax_points = 100");
    lab.case("1", "echo 'partially correct (40)' >&2; exit 40\n", "");
    assert_eq!(lab.run("cat --filter 1")["score"], 40.0);
}

#[test]
fn an_uncaught_exception_is_no_wrong_answer() {
    need!("python3", "gcc");
    let lab = Lab::sums(1);
    lab.write("check.py", "1 / 0")
        .write("judge.toml", "[check]\nprogram = 'check.py'")
        .judge("run cat")
        .exits(2)
        .says("JE")
        .says("ZeroDivisionError");
    lab.write("check.c", "nonsense")
        .write("judge.toml", "[check]\nprogram = 'check.c'")
        .judge("run cat")
        .exits(2)
        .says("the checker does not build");
}

#[test]
fn a_kattis_checker_reads_stdin_and_exits_with_42_or_43() {
    let lab = Lab::new();
    lab.case("1", "exit 42\n", "")
        .case("2", "echo too small >$3/judgemessage.txt; exit 43\n", "")
        .case("3", "exit 0\n", "");
    lab.case("4", "echo 0.5 >$3/score_multiplier.txt; exit 42\n", "");
    lab.write("check", "#!/bin/sh\neval \"$(cat)\"")
        .write("judge.toml", "[check]\nprogram = 'check'\nprotocol = 'kattis'");
    let cases = lab.run("cat")["cases"].clone();
    assert_eq!(
        (verdicts(&cases).as_str(), text(&cases[1]["message"])),
        ("1=AC 2=WA 3=JE 4=PC", "too small")
    );
}

#[test]
fn the_side_that_fails_first_decides_an_interactive_case() {
    let asks = "echo 5; read reply || exit 1; test $reply = 10";
    let pairs = [
        (asks, "read n; echo $((n * 2))", "AC"),
        (asks, "read n; echo 3; read more || kill -SEGV $$", "WA"),
        (asks, "read n; echo 3; while :; do echo more; done", "WA"),
        (asks, "read n; echo 3; exit 3", "WA"),
        (asks, "exit 0", "WA"),
        (asks, "kill -SEGV $$", "RE"),
        (asks, "read n; echo 10; exit 3", "RE"),
        (asks, "read n; read more", "TLE"),
        (asks, "cat input.txt input", "RE"),
        ("head -c 300000 /dev/zero; exit 1", "exit 0", "WA"),
        ("kill -SEGV $$", "read n", "JE"),
        ("sleep 20", "exit 0", "JE"),
    ];
    for (interactor, solver, verdict) in pairs {
        let lab = Lab::new();
        lab.write("cases/1.in", "secret")
            .write("judge.toml", "[check]\nprogram = 'talk'\ninteractive = true\ntime = '300ms'");
        lab.write("talk", format!("#!/bin/sh\n{interactor}"))
            .write("solver", format!("#!/bin/sh\n{solver}"));
        let run = lab.run("./solver -t 200ms");
        assert_eq!(run["verdict"], verdict, "{interactor} | {solver}: {run}");
    }
}

#[test]
fn a_solver_that_floods_its_interactor_is_stopped() {
    let lab = Lab::new();
    lab.write("cases/1.in", "").write("talk", "#!/bin/sh\nexec cat >/dev/null");
    lab.write("judge.toml", "[check]\nprogram = 'talk'\ninteractive = true");
    assert_eq!(lab.run("yes -t 10")["verdict"], "OLE");
}
