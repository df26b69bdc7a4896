//! ICPC / Kattis packages.

use crate::need;
use crate::support::{Lab, verdicts};

fn package(problem: &str) -> Lab {
    let lab = Lab::new();
    lab.write("p/problem.yaml", problem)
        .write("p/data/sample/1.in", "1\n")
        .write("p/data/sample/1.ans", "Half 0.5\n")
        .write("p/data/sample/1.out", "shown");
    lab.write("p/data/secret/a/2.in", "2\n")
        .write("p/data/secret/a/2.ans", "Half 1\n")
        .write("p/data/secret/a/2.png", "");
    lab.link("p/data/secret/b/1.in", "../../sample/1.in")
        .link("p/data/secret/b/1.ans", "../../sample/1.ans");
    lab.write("p/submissions/accepted/right.py", "print('HALF', int(input()) / 2 + 1e-9)");
    lab.write("p/submissions/wrong_answer/floor.py", "print('half', int(input()) // 2)")
        .write("p/submissions/accepted/other.hs", "");
    lab.write(
        "p/input_validators/valid.py",
        "import sys\nexit(42 if int(input()) <= int((sys.argv + [9])[1]) else 43)",
    )
    .write("p/input_validators/format.ctd", "");
    lab
}

#[test]
fn a_legacy_package_is_verified_run_and_graded_as_it_is() {
    need!("python3");
    let lab = package(
        "name: Halves\nvalidator_flags: float_tolerance 1e-6\nlimits:\n  time_multiplier: 2\n",
    );
    lab.write("p/submissions/time_limit_exceeded/loop.py", "while True: pass")
        .write("p/submissions/run_time_error/crash.py", "1 / 0");
    lab.judge("verify p")
        .exits(0)
        .says("format.ctd")
        .says("other.hs: not in a known language")
        .says("by the package's rule")
        .says("caught by 2 cases");
    lab.judge("run --cases p").exits(0).says("accepted/right.py · 3 cases");
    assert_eq!(
        lab.grade("p/submissions/wrong_answer --config p/problem.yaml", 0)[0]["verdict"],
        "WA"
    );
    lab.write(
        "p/data/secret/a/testdata.yaml",
        "output_validator_flags: case_sensitive\ninput_validator_flags: '1'",
    );
    let run = lab
        .judge("verify p --json -")
        .exits(1)
        .says("secret/a/2: rejected by input_validators/valid.py");
    assert_eq!(verdicts(&run.submission()["cases"]), "sample/1=AC secret/a/2=WA secret/b/1=AC");
}

#[test]
fn a_2025_package_has_groups_arguments_and_expectations() {
    need!("python3");
    let lab = package(
        "problem_format_version: 2025-09\ntype: scoring\nname: {en: Halves}\nlimits: {time_limit: \
         3}\n",
    );
    let arguments = "output_validator_args: [float_absolute_tolerance, '0.01']\n";
    lab.write("p/data/sample/test_group.yaml", arguments)
        .write("p/data/secret/test_group.yaml", arguments);
    lab.write("p/data/secret/a/test_group.yaml", "max_score: 30")
        .write("p/data/secret/b/test_group.yaml", "max_score: 70");
    let results = lab.judge("run p/submissions/wrong_answer/floor.py --config p --json -").json();
    assert_eq!(
        [&results["submissions"][0]["score"], &results["setup"]["time_limit_ms"]],
        [30.0, 3000.0]
    );
    lab.judge("verify p").exits(0);
    lab.write(
        "p/submissions/submissions.yaml",
        "wrong_answer/floor.py: {required: [TLE], score: 3}",
    )
    .judge("verify p")
    .exits(1)
    .says("should get TLE")
    .says("`score` under");
}

#[test]
fn an_output_validator_gets_the_flags() {
    need!("python3");
    let lab = package("validation: custom\nvalidator_flags: lenient\n");
    lab.write(
        "p/output_validators/v/check.py",
        "import sys\nexit(42 if sys.argv[4] == 'lenient' and '.5' in input() + '.5' else 1)",
    );
    lab.judge("verify p").exits(1).says("floor.py · it should get WA, but passes every case");
}

#[test]
fn what_is_not_supported_is_named() {
    package("problem_format_version: 2025-09\ntype: multi-pass")
        .judge("verify p")
        .exits(2)
        .says("`multi-pass` are not supported");
    package("problem_format_version: 2031-01")
        .judge("verify p")
        .exits(2)
        .says("2031-01 is not supported");
    package("validator_flags: loose").judge("verify p").exits(2).says("no flag `loose`");
    package("")
        .write("p/data/secret/a/2.yaml", "args: [x]")
        .judge("verify p")
        .exits(2)
        .says("`args` for submissions are not supported");
    package("type: scoring")
        .write("p/data/testdata.yaml", "grading: custom")
        .judge("grade p/submissions --config p")
        .exits(2)
        .says("a grader of its own");
}

#[test]
fn a_judge_toml_leaves_a_package_a_package() {
    need!("python3");
    let lab = package("validator_flags: float_tolerance 1e-6\nlimits: {memory: 777}");
    lab.judge("init p").exits(0);
    lab.judge("verify p").exits(0).says("777 MiB");
    lab.write("p/judge.toml", "cases = 'data/'").judge("verify p").exits(0).says("777 MiB");
}

#[test]
fn the_2025_format_permits_only_what_it_lists() {
    need!("python3");
    let lab = package("problem_format_version: 2025-09\nlimits: {time_limit: 3}");
    lab.write("p/data/test_group.yaml", "output_validator_args: [float_tolerance, '0.01']");
    lab.write("p/submissions/wrong_answer/both.py", "print(1 / (int(input()) - 2))");
    lab.judge("verify p").exits(1).says("both.py · it gets RE, which is not permitted");
    let rules = "p/submissions/submissions.yaml";
    lab.write(rules, "wrong_answer: {permitted: [AC, WA, RTE]}").judge("verify p").exits(0);
    lab.write(rules, "wrong_answer/*: {permitted: [AC, WA, RTE]}").judge("verify p").exits(1);
    lab.write(rules, "wrong_answer: {permitted: [WA, RTE]}")
        .judge("verify p")
        .exits(1)
        .says("floor.py · it gets AC");
}

#[test]
fn a_misspelt_key_is_an_error_and_an_unknown_one_is_named() {
    package("limits: {timelimit: 3}").judge("verify p").exits(2).says("did you mean `time_limit`?");
    package("")
        .write("p/data/secret/testdata.yaml", "output_validator_flag: x")
        .judge("verify p")
        .exits(2)
        .says("did you mean `output_validator_flags`?");
    package("colour: red")
        .judge("run true -t 1 --config p")
        .says("passed over: `colour` in problem.yaml");
    package("type: scoring")
        .write("p/data/testdata.yaml", "reject_score: 2")
        .judge("grade p/submissions --config p")
        .exits(2)
        .says("`reject_score`");
}
