//! The ways to name a solver, to give it input, and to stop it.

use rustix::process::Signal;

use crate::need;
use crate::setting::Setting;
use crate::support::{
    Lab, Owned, Run, SUM_C, SUM_PY, SUM_SH, eventually, processes_with, text, verdicts,
};

#[test]
fn a_solver_may_be_named_in_any_way() {
    need!("gcc", "python3");
    let lab = Lab::sums(2);
    lab.write("sum.sh", SUM_SH)
        .write("sum.py", SUM_PY)
        .write("sum.c", SUM_C)
        .write("script", format!("#!/usr/bin/env python3\r\n{SUM_PY}"));
    lab.write(
        "judge.toml",
        "reference = 'line'\n[solvers]\nline = 'python3 sum.py'\nfile = 'sum.c'",
    );
    Run::of(&mut lab.command_of("gcc".as_ref(), "sum.c -o a.out")).exits(0);
    let ways = [
        "",
        "run",
        "run line",
        "run file",
        "run a.out",
        "./sum.sh",
        "run script",
        "run sum.py",
        "run --cmd sum.c",
        "--cmd ./sum.sh",
        "--color never run --cmd 'cat | python3 \"./sum.py\"'",
        "run --cmd 'sh sum.sh <input.txt >output.txt'",
    ];
    for way in ways {
        lab.judge(way).exits(0).says("2 AC");
    }
    lab.judge("run --json sum.py").exits(2).says("will not be overwritten");
    lab.judge("run sum.pyy").exits(2).says("Did you mean sum.py?");
    lab.judge("run missing.cpp").exits(2).says("no such solver: missing.cpp");
    lab.judge("run --cmd no-such-tool").exits(2).says("no-such-tool is not installed");
    lab.judge("run judge.toml").exits(2).says("neither an executable nor a source file");
}

#[test]
fn a_dot_in_a_command_line_stays_a_dot() {
    Lab::new().case("1", "a.b", "a,b").judge("run --cmd 'tr . ,'").exits(0);
}

#[test]
fn input_and_output_travel_by_streams_or_files() {
    let lab = Lab::new();
    lab.case("1", "x\n", "x\n");
    let solvers = [
        "cat",
        "cat input.txt",
        "cp input.txt output.txt; echo noise",
        "cat a.in > a.out",
        "cat /dev/stdin > /dev/stdout",
    ];
    let modes = [
        ("", "AC AC AC RE AC"),
        ("mode = 'stdio'", "AC RE WA RE AC"),
        ("mode = 'files'", "WA WA AC RE WA"),
        ("input = 'a.in'\noutput = 'a.out'", "AC RE WA AC AC"),
    ];
    for (mode, expected) in modes {
        lab.write("judge.toml", format!("[io]\n{mode}"));
        let got = solvers
            .map(|solver| text(&lab.run(&format!("--cmd '{solver}'"))["verdict"]).to_owned());
        assert_eq!(got.join(" "), expected, "{mode}");
    }
}

#[test]
fn the_built_in_solver_follows_the_settings() {
    let lab = Lab::new();
    lab.case("1", "1 3\nBST", "-1").write(
        "judge.toml",
        "[io]\nmode = 'files'\noutput = 'box.out'\n[builtin]\nno_solution = '-1'",
    );
    lab.judge("run").exits(0);
}

#[test]
fn megabytes_are_echoed_or_left_unread() {
    let (lab, large) = (Lab::new(), "0123456789\n".repeat(2_000_000));
    lab.case("echo", &large, &large).case("unread", &large, "");
    assert_eq!(verdicts(&lab.run("cat")["cases"]), "echo=AC unread=WA");
    let ignoring = lab.run("true");
    assert_eq!(verdicts(&ignoring["cases"]), "echo=WA unread=AC");
    assert!(ignoring["cases"][1]["memory_kib"].as_u64().unwrap() < 10_000);
}

#[test]
fn a_tiny_program_fits_a_tiny_memory_limit() {
    assert_eq!(Lab::sums(2).write("sum", SUM_SH).run("./sum -m 3M")["verdict"], "AC");
}

#[test]
fn output_just_before_exit_is_never_lost() {
    let lab = Lab::sums(600);
    assert_eq!(lab.write("sum", SUM_SH).run("./sum -j 8")["verdict"], "AC");
}

#[test]
fn fail_fast_ends_at_the_first_failure() {
    let lab = Lab::sums(30);
    lab.case("3", "1 1", "3").write("sum", SUM_SH);
    assert_eq!(verdicts(&lab.run("./sum --fail-fast")["cases"]), "1=AC 2=AC 3=WA");
}

#[test]
fn groups_and_filters_set_the_score() {
    let lab = Lab::new();
    for (name, answer) in
        [("easy/1", "x"), ("easy/2", "y"), ("hard/1", "x"), ("hard/deep/2", "y"), ("rest", "x")]
    {
        lab.case(name, "x", answer);
    }
    assert_eq!(lab.run("cat")["score"], 60.0);
    lab.write(
        "judge.toml",
        "[[group]]\ncases = 'easy'\npoints = 30\n[[group]]\ncases = 'hard/*'\npoints = \
         60\nscoring = 'all'",
    );
    let run = lab.judge("run cat --json -").says("worth no points: rest").submission();
    assert_eq!([&run["score"], &run["max_score"]], [15.0, 90.0]);
    assert_eq!(lab.run("cat --filter 'hard/1'")["score"], 60.0);
}

/// The first run of case 1 burns its time, as if another case had slowed it; the second is quick.
#[test]
fn a_timeout_beside_other_cases_is_run_again_alone() {
    let lab = Lab::new();
    lab.case("1", "1", "").case("2", "2", "");
    let marker = lab.path("marker").display().to_string();
    lab.write(
        "slow",
        format!(
            "#!/bin/sh\nread n\n[ $n = 2 ] && exec sleep 0.2\n[ -e {marker} ] && exit\ntouch \
             {marker}\nwhile :; do :; done"
        ),
    );
    let run = lab.run("./slow --no-sandbox -j 2 -t 300ms");
    assert_eq!(verdicts(&run["cases"]), "1=AC 2=AC");
    assert_eq!(run["cases"][0]["rerun"], true);
}

/// The large cases never end, and the small one is slow only the first time. The quick ones let
/// the second runs finish before it starts, and the nap keeps it company.
#[test]
fn timeouts_on_large_inputs_do_not_cost_a_smaller_one_its_second_run() {
    let lab = Lab::new();
    (1..=4).for_each(|number| _ = lab.case(&format!("a{number}"), "large input", ""));
    (1..=30).for_each(|number| _ = lab.case(&format!("b{number}"), "quick", ""));
    lab.case("c", "small", "").case("d", "nap", "");
    let marker = lab.path("marker").display().to_string();
    let script = [
        "#!/bin/sh\nread kind\ncase $kind in",
        "quick) exit 0;; nap) exec sleep 0.3;;",
        &format!("small) mkdir {marker} || exit 0;;"),
        "esac\nwhile :; do :; done",
    ];
    let run = lab.write("slow", script.join("\n")).run("./slow --no-sandbox -j 2 -t 200ms");
    let verdicts = verdicts(&run["cases"]);
    assert!(verdicts.contains("a4=TLE b1=AC") && verdicts.ends_with("c=AC d=AC"), "{verdicts}");
}

#[test]
fn no_signal_to_the_judge_leaves_a_survivor_or_litter() {
    for setting in Setting::main_ones() {
        for (signal, option) in [
            (Signal::INT, ""),
            (Signal::TERM, ""),
            (Signal::KILL, ""),
            (Signal::KILL, "--no-sandbox"),
        ] {
            let (lab, mark) = (Lab::sums(2), format!("29.{}", fastrand::u64(..)));
            lab.write("nap", format!("#!/bin/sh\nsetsid sleep {mark} &\nsleep {mark}"));
            let before = (setting.command(&lab, ""), lab.list("")).1;
            let mut judge = Owned::quiet(
                setting
                    .command(&lab, &format!("run ./nap -t 20 -j 2 {option}"))
                    .env("TMPDIR", lab.path("")),
            );
            eventually("the solvers start", || processes_with(&mark).len() >= 4);
            judge.signal(signal);
            assert_eq!(judge.0.wait().unwrap().code(), (signal != Signal::KILL).then_some(130));
            eventually("nothing is left", || {
                processes_with(&mark).is_empty() && lab.list("") == before
            });
        }
    }
}

#[test]
fn watch_judges_again_when_a_case_or_the_solver_changes() {
    let lab = Lab::sums(1);
    let mut judge =
        Owned::quiet(&mut lab.write("sum", SUM_SH).command("run ./sum --watch --json out.json"));
    let shows = |expected: &str| {
        let results = std::fs::read(lab.path("out.json"))
            .ok()
            .and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
        results.is_some_and(|results| verdicts(&results["submissions"][0]["cases"]) == expected)
    };
    eventually("the first run", || shows("1=AC"));
    lab.case("2", "1 1", "2");
    eventually("the new case", || shows("1=AC 2=AC"));
    lab.write("sum", "#!/bin/sh\necho 2");
    eventually("the new solver", || shows("1=WA 2=AC"));
    judge.signal(Signal::INT);
    assert_eq!(judge.0.wait().unwrap().code(), Some(130));
}

#[test]
fn the_configuration_is_found_as_notepad_saves_it() {
    Lab::sums(1).write("Judge.toml.txt", "[limits]\ntime = 7").judge("run true").says("7 s");
}
