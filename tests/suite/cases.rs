//! Finding cases, and reading `judge.toml`.

use crate::support::{Lab, SUM_SH, gbk, utf16, verdicts};

const SCHEMES: [(&str, &str, &str); 20] = [
    ("sample_input_1.txt", "sample_output_1.txt", "sample_1"),
    ("test1.txt", "test1_expected.txt", "test1"),
    ("1.in", "1.out", "1"),
    ("1.in", "1.ans", "1"),
    ("1.in", "1.ok", "1"),
    ("1.in", "1.expected", "1"),
    ("1.inp", "1.out", "1"),
    ("Deep/er/A.IN", "Deep/er/a.Out", "Deep/er/A"),
    ("input7.txt", "output7.txt", "7"),
    ("in7.txt", "answer7.txt", "7"),
    ("inA.txt", "outA.txt", "A"),
    ("7.in.txt", "7.out.txt", "7"),
    ("test_in.txt", "test_out.txt", "test"),
    ("input/input00.txt", "output/output00.txt", "00"),
    ("in/3.txt", "out/3.txt", "3"),
    ("In/3.in", "Out/3.out", "3"),
    ("4/input.txt", "4/output.txt", "4"),
    ("01", "01.a", "01"),
    ("output/1.in", "output/1.out", "output/1"),
    ("样例 1.in", "样例 1.out", "样例 1"),
];

#[test]
fn every_naming_scheme_pairs() {
    for (input, answer, name) in SCHEMES {
        let lab = Lab::new();
        lab.write(&format!("cases/{input}"), "x\n").write(&format!("cases/{answer}"), "x\n");
        let run = lab.judge("run cat --json -").exits(0);
        assert_eq!(verdicts(&run.submission()["cases"]), format!("{name}=AC"));
        assert!(!run.stderr.contains("warning"), "{input}: {}", run.stderr);
    }
}

#[test]
fn answers_are_named_like_their_neighbours() {
    let schemes = [
        ["1.in", "1.ans", "2.in", "2.ans"],
        ["A.IN", "A.OUT", "B.IN", "B.OUT"],
        ["in1.txt", "answer1.txt", "in22.txt", "answer22.txt"],
        ["input/input0.txt", "output/output0.txt", "input/input1.txt", "output/output1.txt"],
        ["in/a.txt", "out/a.txt", "in/plug-in-2.txt", "out/plug-in-2.txt"],
        ["1/input.txt", "1/output.txt", "2/input.txt", "2/output.txt"],
        ["01", "01.a", "02", "02.a"],
        ["a/1.in", "a/1.ok", "b/box-in-corner.in", "b/box-in-corner.ok"],
    ];
    for [input, answer, new, written] in schemes {
        let lab = Lab::new();
        lab.write("judge.toml", "reference = 'cat'");
        [input, answer, new].iter().for_each(|name| _ = lab.write(&format!("cases/{name}"), name));
        lab.judge("answers").exits(0);
        assert_eq!(lab.read(&format!("cases/{written}")), new);
    }
}

#[test]
fn cases_come_in_natural_order_however_they_finish() {
    let lab = Lab::new();
    for name in ["10", "2", "1", "b/1", "B2", "a-1"] {
        lab.case(name, if name == "1" { "0.2" } else { "0" }, "");
    }
    assert_eq!(
        verdicts(&lab.run("--cmd 'xargs sleep' -j 4")["cases"]),
        "1=AC 2=AC 10=AC a-1=AC b/1=AC B2=AC"
    );
}

#[test]
fn leftovers_are_listed_and_litter_is_not() {
    let lab = Lab::sums(1);
    for name in [
        "lonely.out",
        "notes.md",
        "index.txt",
        ".DS_Store",
        "._1.in",
        "__MACOSX/1.in",
        "1.in~",
        ".git/2.in",
    ] {
        lab.write(&format!("cases/{name}"), "");
    }
    lab.link("cases/.#1.in", "nowhere").write("sum", SUM_SH);
    let run = lab
        .judge("run ./sum")
        .exits(0)
        .says("without an input: cases/lonely.out")
        .says("cases/index.txt, cases/notes.md");
    assert_eq!(run.stderr.lines().count(), 2);
}

#[test]
fn an_input_without_an_answer_is_new_and_never_a_pass() {
    let lab = Lab::new();
    lab.write("cases/1.in", "");
    let run = lab.judge("run true --json -").exits(2);
    assert_eq!(verdicts(&run.submission()["cases"]), "1=NEW");
    assert!(run.submission()["score"].is_null());
}

#[test]
fn no_cases_is_an_error_that_says_where_it_looked() {
    Lab::new()
        .judge("run true")
        .exits(2)
        .says("no cases found in cases/, test/, tests/, data/")
        .says("1.in and 1.out");
    Lab::sums(1)
        .judge("run true --filter nothing")
        .exits(2)
        .says("no case matches --filter nothing");
}

#[test]
fn the_usual_folders_are_tried_in_turn() {
    let lab = Lab::new();
    lab.write("tests/unit.rs", "").write("data/1.in", "").write("data/1.out", "");
    lab.judge("run true").exits(0);
}

#[test]
fn two_candidates_for_one_role_are_both_named() {
    Lab::sums(1)
        .write("cases/1.ans", "")
        .judge("run true")
        .exits(2)
        .says("cases/1.ans and cases/1.out");
    Lab::sums(1)
        .write("cases/input1.txt", "")
        .judge("run true")
        .exits(2)
        .says("cases/1.in and cases/input1.txt");
    let lab = Lab::new();
    lab.case("a", "1", "1").case("A", "2", "2");
    assert_eq!(verdicts(&lab.run("cat")["cases"]), "A=AC a=AC");
}

#[test]
fn links_are_followed_and_loops_refused() {
    let lab = Lab::new();
    lab.write("elsewhere/1.in", "")
        .write("elsewhere/1.out", "")
        .link("cases/linked", "../elsewhere");
    assert_eq!(verdicts(&lab.run("true")["cases"]), "linked/1=AC");
    lab.link("elsewhere/again", "../cases").judge("run true").exits(2).says("loop");
}

#[test]
fn cases_saved_on_windows_or_a_mac_equal_clean_ones() {
    let lab = Lab::new();
    lab.case("bom", "\u{feff}a\nb\n", "\u{feff}61 0a 62 0a").case(
        "crlf",
        "a\r\nb\r\n",
        "61 0a 62 0a\r\n",
    );
    lab.case("cr", "a\rb\r", "61 0a 62 0a\r").case(
        "utf16",
        utf16("a\r\nb\r\n"),
        utf16("61 0a 62 0a\r\n"),
    );
    let dump = "--cmd 'od -An -tx1 | cut -c2-'";
    assert_eq!(lab.run(dump)["verdict"], "AC");
    lab.write("judge.toml", "[io]\nraw_input = true");
    assert_eq!(verdicts(&lab.run(dump)["cases"]), "bom=WA cr=WA crlf=WA utf16=WA");
}

#[test]
fn random_file_names_are_each_accounted_for() {
    let words = [
        "in", "out", "input", "ans", "1", "02", ".", ".", "txt", "_", "a", "Ü", "/", "OUT", "ok",
        "İ", " ",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let lab = Lab::new();
        lab.write("judge.toml", "reference = 'cat'");
        for _ in 0..6 {
            let name: String =
                (0..rng.usize(1..6)).map(|_| words[rng.usize(..words.len())]).collect();
            let path = lab.path(&format!("cases/x{}", name.replace("..", ".")));
            _ = std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(path, ""));
        }
        let answers = lab.judge("answers");
        assert!(matches!(answers.status, Some(0 | 2)), "{answers:?}");
        if answers.status == Some(0) {
            lab.judge("run").exits(0);
        }
    }
}

#[test]
fn a_flag_beats_the_file_which_is_found_upwards() {
    let lab = Lab::new();
    lab.write(
        "judge.toml",
        "cases = 'my/data'\n[limits]\ntime = 1.5\nmemory = '64 MB'\n[solvers]\nadder = 'bin/sum'\n",
    );
    lab.write("my/data/1.in", "1 2")
        .write("my/data/1.out", "3")
        .write("bin/sum", SUM_SH)
        .write("deep/down/.keep", "");
    let run = crate::support::Run::of(
        lab.command("run adder --memory-limit 1G --json -").current_dir(lab.path("deep/down")),
    )
    .exits(0);
    assert_eq!(run.json()["setup"]["time_limit_ms"], 1500.0);
    assert_eq!(run.json()["setup"]["memory_limit_kib"], 1 << 20);
}

#[test]
fn the_configuration_may_be_saved_in_any_way() {
    let text = "# 这是一个关于推箱子问题的配置文件\r\nname = \"推箱子问题\"\r\n";
    for bytes in [utf16(text), gbk(text), format!("\u{feff}{text}").into_bytes()] {
        assert_eq!(
            Lab::sums(1).write("judge.toml", bytes).judge("run true --json -").json()["setup"]["problem"],
            "推箱子问题"
        );
    }
}

#[test]
fn a_mistake_in_the_configuration_is_shown_with_its_line() {
    let mistakes = [
        ("[limits]\ntme = 2", "judge.toml, line 2: unknown key `tme`; did you mean `time`?"),
        ("time_limit = 2", "did you mean `time` under [limits]?"),
        ("[limits]\ncases = 'x'", "did you mean `cases`, above the first [table]?"),
        ("[check]\nmode = 'token'", "did you mean `tokens`?"),
        ("[check]\ntolerance = 1e6", "is a minus sign missing? 2 | tolerance = 1e6"),
        ("[limits]\nmemory = 256", "write \"256M\""),
        ("[limits]\ntime = 2000", "write \"2000ms\""),
        ("[limits]\ntime = -1", "out of range"),
        ("name = “x”", "curly quotes"),
        ("[[group]]\ncases = 'none/*'\npoints = 5", "`none/*` in judge.toml has no case"),
        ("[languages.cpp]\nrun = '{exee}'", "unknown placeholder {exee}"),
        ("[io]\ninput = '../x'", "no folder"),
    ];
    for (text, message) in mistakes {
        Lab::sums(1).write("judge.toml", text).judge("run true").exits(2).says(message);
    }
}

#[test]
fn the_schema_has_just_the_keys_that_the_judge_knows() {
    let lab = Lab::sums(1);
    let schema = lab.judge("completions schema").json();
    let top = &schema["properties"];
    let mut tables = vec![
        (String::new(), &schema),
        ("[[group]]".into(), &top["group"]["items"]),
        ("[languages.c]".into(), &top["languages"]["additionalProperties"]),
    ];
    tables.extend(
        top.as_object()
            .unwrap()
            .iter()
            .filter(|(_, table)| table["properties"].is_object())
            .map(|(name, table)| (format!("[{name}]"), table)),
    );
    for (heading, table) in tables {
        let run = lab.write("judge.toml", format!("{heading}\nzzz = 1")).judge("run true").exits(2);
        let mut known: Vec<_> = run
            .stderr
            .lines()
            .next()
            .unwrap()
            .split("Known here: ")
            .nth(1)
            .unwrap()
            .split(", ")
            .collect();
        known.sort_unstable();
        assert_eq!(
            known,
            table["properties"].as_object().unwrap().keys().collect::<Vec<_>>(),
            "{heading}"
        );
    }
}
