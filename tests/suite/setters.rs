//! `verify`, `answers`, `stress` and `init`.

use crate::need;
use crate::support::{Lab, PROJECT, SUM_SH, text};

#[test]
fn the_shipped_cases_catch_every_mistake_in_both_spellings() {
    need!("g++", "python3", "rustc");
    for spelling in ["maze", "warehouse"] {
        let run = Lab::new()
            .judge(&format!("verify {PROJECT} --filter {spelling}"))
            .exits(0)
            .says("agrees with the brute-force oracle on 27 of 27");
        assert_eq!(
            (run.stdout.matches("caught by").count(), run.stdout.matches("skip").count()),
            (9, 0)
        );
    }
}

fn sums() -> Lab {
    let lab = Lab::sums(3);
    lab.write("judge.toml", "reference = 'sum'\nvalidator = 'valid'\ngenerator = 'gen'")
        .write("sum", SUM_SH);
    lab.write("valid", "#!/bin/sh\nread a b\n[ $a -ge 0 ] || { echo a is negative >&2; exit 1; }");
    lab.write("gen", "#!/bin/sh\nseq -s ' ' $(($1 % 9)) $(($1 % 9 + $2))")
        .write("sum", "#!/bin/sh\necho $(($(tr ' ' +)))");
    lab
}

#[test]
fn verify_names_each_fault() {
    sums().judge("verify").exits(0).says("suggested limit");
    let faults = [
        ("cases/9.out", "", "cases/9.out: an expected output without an input"),
        ("cases/9.in", "9 9", "9: NEW"),
        ("cases/1.in", "-1 12", "1: rejected by valid: a is negative"),
        ("cases/2.in", "1 10\r\n", "1 and 2: two different answers for one input"),
        ("cases/1.out", "12", "sum · it should get AC, but gets WA"),
        ("solutions/wrong_answer/right", SUM_SH, "passes every case: the cases are too weak"),
        (
            "solutions/time_limit_exceeded/wrong",
            "#!/bin/sh\necho 0",
            "it should get TLE, but gets only WA",
        ),
    ];
    for (name, content, message) in faults {
        sums().write(name, content).judge("verify").exits(1).says(message);
    }
    sums().case("copy", "1 10", "11").judge("verify").exits(1).says("1 and copy: duplicates");
    Lab::new()
        .case("1", "1 3\nSBB", "1")
        .judge("verify")
        .exits(1)
        .says("line 2, column 3: a second box");
}

#[test]
fn answers_are_written_all_or_not_at_all_and_never_overwritten() {
    let lab = sums();
    lab.write("cases/1.out", "kept")
        .write("cases/4.in", "2 2")
        .write("cases/5.in", "1 /")
        .judge("answers")
        .exits(1)
        .says("5: the reference gets RE");
    assert!(!lab.path("cases/4.out").exists());
    lab.write("cases/5.in", "1 2").judge("answers").exits(0);
    assert_eq!(
        ["1", "4", "5"].map(|name| lab.read(&format!("cases/{name}.out"))),
        ["kept", "4\n", "3\n"]
    );
    lab.judge("answers --force").exits(0);
    assert_eq!(lab.read("cases/1.out"), "11\n");
}

#[test]
fn stress_catches_and_shrinks_the_visited_cell_mistake() {
    need!("g++");
    let lab = Lab::new();
    lab.case("1", "1 3\nMPK", "1");
    let stress = |options: &str| {
        lab.judge(&format!(
            "stress {PROJECT}/examples/solutions/wrong_answer/visited_cell.cpp --json - {options}"
        ))
        .exits(1)
        .json()
    };
    for seed in 0..12 {
        let input = stress(&format!("--seed {seed}"))["cases"][0]["input"]["text"].clone();
        assert!(
            text(&input).chars().filter(char::is_ascii_alphabetic).count() <= 30
                && text(&input).contains('P'),
            "{input}"
        );
        assert_eq!(stress(&format!("--seed {seed} --jobs 1"))["cases"][0]["input"]["text"], input);
    }
    stress("--seed 1 --save");
    lab.judge("verify").exits(0).says("2 cases");
}

#[test]
fn stress_uses_a_problems_own_generator_and_its_smaller_sizes() {
    let lab = sums();
    lab.judge("stress sum --runs 40").exits(0).says("No difference on 40 inputs");
    let found = lab
        .write("short", "#!/bin/sh\necho $(($(cut -d' ' -f-9 | tr ' ' +)))")
        .judge("stress short --seed 1 --json -")
        .exits(1)
        .json();
    assert_eq!(text(&found["cases"][0]["input"]["text"]).split(' ').count(), 10);
    lab.write("gen", "#!/bin/sh\necho -1 1")
        .judge("stress false")
        .exits(2)
        .says("the generator made an input that is rejected");
    lab.write("gen", "#!/bin/sh")
        .judge("stress sum")
        .exits(2)
        .says("the generator printed nothing");
    lab.write("gen", "#!/bin/sh\necho 1 $#")
        .judge("stress sum --runs 2")
        .exits(0)
        .says("the same for every seed");
    lab.write("judge.toml", "reference = 'sum'\ngenerator = 'echo 7 {size}'")
        .judge("stress false")
        .exits(1)
        .says("input 7 1");
    Lab::sums(1).judge("stress cat").exits(2).says("need a generator");
}

#[test]
fn stress_sets_the_built_in_solver_against_the_oracle() {
    Lab::new().judge("stress builtin --runs 200").exits(0).says("builtin against the oracle");
}

#[test]
fn init_gives_a_problem_that_passes_and_overwrites_nothing() {
    let lab = Lab::new();
    for command in ["init", "run", "verify", "init --blank"] {
        lab.judge(command).exits(0);
    }
    assert!(lab.read("judge.toml").contains("builtin"));
    let own = Lab::sums(1);
    own.judge("init").exits(0);
    own.write("sum", SUM_SH).judge("run sum").exits(0).says("1 case ");
}

#[test]
fn an_input_named_like_its_neighbours_gets_an_answer_named_like_theirs() {
    let schemes = [
        ["a_input_1.txt", "a_output_1.txt", "a_input_2.txt", "a_output_2.txt"],
        ["1.txt", "1_expected.txt", "20.txt", "20_expected.txt"],
    ];
    for names in schemes {
        let [input, answer, new, written] = names.map(|name| format!("cases/{name}"));
        let lab = Lab::new();
        lab.write("judge.toml", "reference = 'cat'")
            .write(&input, "1")
            .write(&answer, "1")
            .write(&new, "2");
        lab.judge("verify").exits(1).says("NEW");
        lab.judge("answers").exits(0);
        assert_eq!(lab.read(&written), "2");
        lab.judge("verify").exits(0);
    }
}

#[test]
fn forced_answers_lose_no_right_ones() {
    let lab = sums();
    lab.write("cases/4.in", "2 2").link("cases/4.out", "1.out");
    lab.judge("answers --force").exits(1).says("one file through a link");
    lab.write("sum", "#!/bin/sh\necho 1 >result.txt");
    lab.judge("answers --force").exits(1).says("the reference wrote nothing");
    assert_eq!(lab.read("cases/1.out"), "11\n");
}

#[test]
fn cases_without_answers_are_not_called_weak() {
    let lab = sums();
    lab.write("cases/9.in", "9 9").write("solutions/wrong_answer/maybe", SUM_SH);
    assert!(
        !lab.judge("verify").exits(1).says("some have no expected output").stdout.contains("weak")
    );
}

#[test]
fn boards_shrink_within_what_the_validator_allows_whoever_made_them() {
    for generator in ["", "generator = 'gen'"] {
        let lab = Lab::new();
        lab.case("1", "3 3\nSB.\n...\n..T\n", "3")
            .write("judge.toml", format!("validator = 'valid'\n{generator}"));
        lab.write("valid", "#!/bin/sh\nread rows cols\n[ $rows -ge 3 ]");
        lab.write("gen", "#!/bin/sh\nprintf '4 5\\nSB..T\\n.....\\n.....\\n.....\\n'");
        let found = lab.judge("stress true --seed 1 --json -").exits(1).json();
        assert!(text(&found["cases"][0]["input"]["text"]).starts_with("3 "), "{found}");
    }
}
