//! The comparers and their hints. `cat` prints each input as it is, so an input is an output.

use serde_json::Value;

use crate::support::{Lab, text};

fn judged<G: AsRef<[u8]>, E: AsRef<[u8]>>(options: &str, pairs: &[(E, G)]) -> Vec<Value> {
    let lab = Lab::new();
    lab.write("judge.toml", "[io]\nraw_input = true");
    for (number, (expected, got)) in pairs.iter().enumerate() {
        lab.case(&number.to_string(), got, expected);
    }
    lab.run(&format!("cat {options}"))["cases"].as_array().unwrap().clone()
}

/// Each row is the expected output, what is printed, and the message; none means AC.
#[track_caller]
fn check(options: &str, rows: &[(&str, &str, &str)]) {
    let pairs: Vec<_> = rows.iter().map(|&(expected, got, _)| (expected, got)).collect();
    for (row, case) in rows.iter().zip(judged(options, &pairs)) {
        assert_eq!(case["verdict"], if row.2.is_empty() { "AC" } else { "WA" }, "{row:?}");
        assert!(text(&case["message"]).contains(row.2), "{row:?}: {}", case["message"]);
    }
}

#[test]
fn lines_forgives_line_ends_and_nothing_else() {
    check(
        "",
        &[
            ("a\nb\n", "a\r\nb\r\n", ""),
            ("a \t\nb", "a\nb  \n\n \n", ""),
            ("a\r\nb\r\n\r\n", "a\nb", ""),
            ("", "\n", ""),
            ("1 2\n", "1\n2\n", "only spacing differs: line breaks"),
            ("1\n", "\n1\n", "line 1 is an extra blank line"),
            ("1 2\n", "1  2\n", "only spacing differs"),
            ("1\n", " 1\n", "only spacing differs"),
            ("a\n\nb\n", "a\nb\n", "only spacing differs"),
            ("Yes\n", "YES\n", "only letter case differs"),
            ("7\n", "Enter n: 7\n", "extra text, such as a prompt"),
            ("7\n", "请输入：7\n", "extra text, such as a prompt"),
            ("7\n", "7\nPress any key\n", "extra text after the answer: \"Press any key\""),
            ("7\n", "", "nothing printed"),
            ("1\n2\n3\n", "1\n2\n", "output cut short: line 3"),
            ("123\n", "12\n", "line 1: expected \"123\", got \"12\""),
            ("12\n", "123\n", "line 1: expected \"12\", got \"123\""),
            ("7\n", "\u{feff}7\n", "byte-order mark"),
            ("a b\n", "a\u{a0}b\n", "got \"a\\u{a0}b\""),
            ("ok\n", "\x1b[31mok\n", "\\x1b[31m"),
        ],
    );
}

#[test]
fn exact_and_tokens_draw_their_lines() {
    check(
        "--check exact",
        &[
            ("a\n", "a\n", ""),
            ("a\n", "a", "line ends"),
            ("a\n", "a\r\n", "line ends"),
            ("a\n", "a \n", "blanks at the end"),
        ],
    );
    check(
        "--check tokens",
        &[
            ("1 2\n", "\n1\n\t2", ""),
            ("12", "1 2", "spacing"),
            ("1", "1.0", "expected"),
            ("a", "A", "letter case"),
            ("1 2", "1", "cut short"),
        ],
    );
}

#[test]
fn float_is_loose_only_about_fractions() {
    check(
        "--check float",
        &[
            ("1.5 x\n", "1.5000009 x", ""),
            ("0.0", "-0.000001", ""),
            ("1000000.5", "1000001.0", ""),
            ("2.0", "2", ""),
            ("2", "2.000", ""),
            ("1e3", "1000", ""),
            ("inf nan", "inf nan", ""),
            ("1.5", "1.500002", "expected"),
            ("1.5", "nan", "expected"),
            ("inf", "0", "expected"),
            ("1e308", "inf", "expected"),
            ("1000000000", "1000000001", "expected"),
            ("1000000", "1e+06", ""),
            ("1000001", "1e+06", "expected"),
            ("90071992547409930", "90071992547409931", "expected"),
        ],
    );
    Lab::sums(1).judge("run cat --tolerance 1e6").exits(2).says("minus sign");
}

#[test]
fn output_that_is_not_utf8_is_compared_as_bytes() {
    let cases = judged("", &[(b"\xff\x80\n", b"\xff\x80\n"), (b"\xff\x80\n", b"\xff\x81\n")]);
    assert_eq!(cases[0]["verdict"], "AC");
    assert_eq!(cases[1]["message"], r#"line 1: expected "\xff\x80", got "\xff\x81""#);
}

#[test]
fn a_large_difference_gives_a_short_diff() {
    let numbers = |offset: u32| {
        (0..200_000).map(|number| format!("{}\n", number * 2 + offset)).collect::<String>()
    };
    let late = format!("{}end\n", numbers(0));
    let long = |middle: &str| format!("{0}{middle}{0}\n", "推箱子".repeat(40_000));
    let cases = judged(
        "",
        &[
            (numbers(0), numbers(1)),
            (late.clone(), late.replace("end", "bad")),
            (long("甲"), long("乙")),
        ],
    );
    assert!(cases.iter().all(|case| case["detail"].to_string().len() < 1500));
    assert!(text(&cases[1]["message"]).starts_with("line 200001:"));
    assert_eq!(
        [&cases[2]["detail"]["diff"][0]["parts"][1], &cases[2]["detail"]["diff"][1]["parts"][1]],
        ["甲", "乙"]
    );
}

/// The streaming comparers against the rules written out plainly, also across buffer ends.
#[test]
fn random_outputs_get_the_verdict_that_the_rule_states() {
    let mut rng = fastrand::Rng::with_seed(2);
    let pieces = ["1", "1", "a", " ", " ", "\n", "\n", "\r\n", "\t", "é"];
    let mut pairs = Vec::new();
    for round in 0..400 {
        let length = if round % 20 == 0 { rng.usize(3000..200_000) } else { rng.usize(..12) };
        let expected: Vec<_> = (0..length).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let mut got = expected.clone();
        for _ in 0..rng.usize(..3) {
            let at = rng.usize(..=got.len());
            got.splice(
                at..(at + rng.usize(..2)).min(got.len()),
                rng.bool().then(|| pieces[rng.usize(..pieces.len())]),
            );
        }
        pairs.push((
            expected.concat(),
            if rng.u8(..4) == 0 { got.concat().replace('\n', " \r\n") } else { got.concat() },
        ));
    }
    type Essence = fn(&str) -> String;
    let rules: [(&str, Essence); 3] = [
        ("exact", str::to_owned),
        ("lines", |text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")),
        ("tokens", |text| text.split_whitespace().collect::<Vec<_>>().join(" ")),
    ];
    for (mode, essence) in rules {
        for ((expected, got), case) in pairs.iter().zip(judged(&format!("--check {mode}"), &pairs))
        {
            let verdict = if essence(expected) == essence(got) { "AC" } else { "WA" };
            assert_eq!(
                case["verdict"], verdict,
                "{mode}, case {}: {:.200?} {:.200?}",
                case["name"], expected, got
            );
            let differs = |line: &Value| line["from"] == "expected" || line["from"] == "got";
            assert!(
                verdict == "AC"
                    || case["detail"]["diff"]
                        .as_array()
                        .is_some_and(|diff| diff.iter().any(differs)),
                "{mode}: {:.200?} {:.200?}",
                expected,
                got
            );
        }
    }
}

#[test]
fn an_answer_saved_in_gbk_equals_the_same_in_utf8() {
    let cases = judged(
        "",
        &[(crate::support::gbk("1\r\n无解\r\n"), "1\n无解"), (crate::support::gbk("无解"), "有解")],
    );
    assert_eq!([&cases[0]["verdict"], &cases[1]["verdict"]], ["AC", "WA"]);
}
