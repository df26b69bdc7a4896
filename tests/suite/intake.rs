//! Taking submissions: layouts, archives and rosters. All the students here are made up.

use serde_json::Value;

use crate::support::{Lab, gbk, summary, text, zip};

pub const RIGHT: &str = "read a b; echo $((a + b))\n";
pub const WRONG: &str = "read a b; echo 0\n";

/// A problem whose submissions are shell scripts, which need no toolchain.
pub fn lab(cases: u32) -> Lab {
    let lab = Lab::sums(cases);
    lab.write("judge.toml", SHELL);
    lab
}

pub const SHELL: &str = "name = 'sum'\n[languages.shell]\nextensions = 'sh'\nrun = 'sh {main}'\n";

/// Grades the entries both zipped and unpacked, which must give the same.
fn graded(entries: &[(&str, &[u8])], options: &str) -> Vec<Value> {
    let lab = lab(1);
    entries.iter().for_each(|(name, content)| _ = lab.write(&format!("class/{name}"), content));
    let unpacked = lab.grade(&format!("class {options}"), 0);
    assert_eq!(lab.zip("class.zip", entries).grade(&format!("class.zip {options}"), 0), unpacked);
    unpacked
}

pub fn ids(submissions: &[Value]) -> Vec<&str> {
    submissions.iter().map(|each| text(&each["id"])).collect()
}

#[test]
fn one_file_or_folder_a_student() {
    let (right, wrong) = (RIGHT.as_bytes(), WRONG.as_bytes());
    let nested =
        zip(&[("work/inner.zip", zip(&[("main.sh", RIGHT)])), ("__MACOSX/._main.sh", Vec::new())]);
    let entries = [
        ("week1/ada.sh", right),
        ("week1/ada.pdf", b""),
        ("week1/bo/hw.sh", wrong),
        ("week1/cy/hw.sh", right),
        ("week1/di.zip", &nested),
        ("week1/ed.docx", b""),
        ("week1/fi.rar", b""),
        ("week1/gu.zip", b"PK broken"),
        ("week1/.DS_Store", b""),
    ];
    let submissions = graded(&entries, "");
    assert_eq!(summary(&submissions), "ada=AC bo=WA cy=AC di=AC ed=MISSING fi=MISSING gu=MISSING");
    for (submission, reason) in
        submissions[4..].iter().zip(["only ed.docx", "fi.rar (only .zip", "a broken zip"])
    {
        assert!(
            text(&submission["message"]).contains(reason) && submission["score"] == 0.0,
            "{submission}"
        );
    }
}

#[test]
fn canvas() {
    let (right, wrong) = (RIGHT.as_bytes(), WRONG.as_bytes());
    let entries = [
        ("exampleada_101_900_my_hw.sh", wrong),
        ("exampleada_101_1005_my_hw-1.sh", right),
        ("examplebo_LATE_102_901_a.sh", right),
        ("examplebo_103_902_a.sh", wrong),
        ("examplecy_104_text.html", b""),
    ];
    let submissions = graded(&entries, "");
    assert_eq!(
        summary(&submissions),
        "exampleada=AC examplebo (102)=AC examplebo (103)=WA examplecy=MISSING"
    );
    assert_eq!(
        (ids(&submissions), &submissions[1]["late"]),
        (vec!["101", "102", "103", "104"], &true.into())
    );
    let lookalikes = ["lab_3_001_ada.sh", "lab_3_002_bo.sh", "lab_3_003_cy.sh", "lab_3_004_di.sh"]
        .map(|name| (name, right));
    assert_eq!(graded(&lookalikes, "").len(), 4);
}

#[test]
fn moodle() {
    let right = RIGHT.as_bytes();
    let entries = [
        ("Ada Example_11_assignsubmission_file_/a.sh", right),
        ("Bo Example_12_assignsubmission_file/src/a.sh", right),
        ("Cy Example_13_assignsubmission_file_my_hw.sh", right),
        ("Di Example_14_assignsubmission_onlinetext_/onlinetext.html", b""),
    ];
    let submissions = graded(&entries, "");
    assert_eq!(
        summary(&submissions),
        "Ada Example=AC Bo Example=AC Cy Example=AC Di Example=MISSING"
    );
    assert_eq!(ids(&submissions), ["11", "12", "13", "14"]);
}

#[test]
fn blackboard() {
    let entries: [(&str, &[u8]); 6] = [
        ("Lab_1_bex_attempt_2026-09-03-10-00-00.txt", b""),
        ("Lab_1_a_ex_attempt_2026-09-01-10-00-00_z.sh", WRONG.as_bytes()),
        ("Lab_1_a_ex_attempt_2026-09-02-09-00-00_a.sh", RIGHT.as_bytes()),
        (
            "Lab_1_a_ex_attempt_2026-09-02-09-00-00.txt",
            b"Name: Ada Example (a_ex)\r\nAssignment: Lab_1",
        ),
        ("Lab_1_bex_attempt_2026-09-01-10-00-00_a.sh", WRONG.as_bytes()),
        ("Lab_1_cex_attempt_2026-09-01-10-00-00.txt", b""),
    ];
    let submissions = graded(&entries, "");
    assert_eq!(summary(&submissions), "Ada Example (a_ex)=AC bex=WA cex=MISSING");
    assert_eq!(ids(&submissions), ["a_ex", "bex", "cex"]);
}

#[test]
fn gradescope() {
    let metadata = "---\nsubmission_7:\n  :submitters:\n  - :name: Ada Example\n    :sid: '007'\n  - :name: \
         Bo Example\n    :sid: 8\n  :created_at: 2026-09-01 10:00:00.000000000 Z\nsubmission_9:\n  \
         :submitters:\n  - :name: Cy Example\n    :sid:\n";
    let entries = [
        ("assignment_5_export/submission_metadata.yml", metadata.as_bytes()),
        ("assignment_5_export/submission_7/a.sh", RIGHT.as_bytes()),
    ];
    let submissions = graded(&entries, "");
    assert_eq!(summary(&submissions), "Ada Example=AC Bo Example=AC Cy Example=MISSING");
    assert_eq!(ids(&submissions), ["007", "8", ""]);
}

#[test]
fn lemonlime() {
    let by_files = b"read a b <'sum.in'; echo $((a + b)) >sum.out";
    let entries: [(&str, &[u8]); 5] = [
        ("contest.cdf", b""),
        ("data/sum/1.in", b""),
        ("source/ada/sum/sum.sh", by_files),
        ("source/ada/tree/tree.sh", b""),
        ("source/bo/sum.sh", WRONG.as_bytes()),
    ];
    assert_eq!(summary(&graded(&entries, "")), "ada=AC bo=WA");
}

#[test]
fn gbk_names_are_decoded() {
    // The second name's GBK bytes happen to be valid UTF-8.
    let mut bytes = zip(&[("AAAA/a.sh", RIGHT), ("BBBB\\a.sh", RIGHT)]);
    for (blank, name) in [(b"AAAA", "张三"), (b"BBBB", "郑伟")] {
        while let Some(at) = bytes.windows(4).position(|window| window == blank) {
            bytes[at..at + 4].copy_from_slice(&gbk(name));
        }
    }
    assert_eq!(summary(&lab(1).write("class.zip", bytes).grade("class.zip", 0)), "张三=AC 郑伟=AC");
}

#[test]
fn the_choice_among_programs_is_stated_and_can_be_steered() {
    let (right, wrong) = (RIGHT.as_bytes(), WRONG.as_bytes());
    let entries = [
        ("ada/main.sh", wrong),
        ("ada/task2.sh", right),
        ("bo/v9.sh", wrong),
        ("bo/v10.sh", right),
        ("bo/z-test.sh", wrong),
    ];
    let submissions = graded(&entries, "");
    assert_eq!(summary(&submissions), "ada=WA bo=AC");
    assert_eq!(
        submissions[0]["notes"][0],
        "chose main.sh over task2.sh: it is named main or solution"
    );
    assert_eq!(summary(&graded(&entries, "--pick 'TASK2.*'")), "ada=AC bo=AC");
}

#[test]
fn hostile_archives_and_links_cost_only_their_owner() {
    let lab = lab(1);
    let deep = (0..4).fold(zip(&[("a.sh", RIGHT)]), |inner, _| zip(&[("a.zip", inner)]));
    let many: Vec<_> = (0..10_001).map(|number| (format!("{number}.sh"), "")).collect();
    // It claims to unpack to 2 GiB.
    let mut bomb = zip(&[("a.sh", RIGHT)]);
    let listing = bomb.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    bomb[listing + 24..listing + 28].copy_from_slice(&(1_u32 << 31).to_le_bytes());
    lab.write("class/bomb.zip", bomb)
        .write("class/deep.zip", deep)
        .zip("class/escape.zip", &[("../../escaped.sh", RIGHT)]);
    lab.write("class/fine.sh", RIGHT)
        .link("class/link/a.sh", "../fine.sh")
        .zip("class/many.zip", &many);
    let submissions = lab.grade("class", 0);
    assert_eq!(
        summary(&submissions),
        "bomb=MISSING deep=MISSING escape=MISSING fine=AC link=MISSING many=MISSING"
    );
    for (submission, reason) in submissions.iter().zip([
        "512 MiB",
        "nested",
        "out of the folder",
        "",
        "link",
        "10000 entries",
    ]) {
        assert!(text(&submission["message"]).contains(reason), "{submission}");
    }
    assert_eq!(lab.list(""), ["cases", "class", "judge.toml", "results"]);
}

#[test]
fn random_submission_names_lose_nobody() {
    let words = [
        "_",
        "_",
        "12",
        "345",
        "LATE",
        "_attempt_",
        "2026-09-01-10-00-00",
        "_assignsubmission_",
        "file",
        "submission_",
        "/",
        ".",
        "-1",
        "é",
        "a",
        "=",
        "<",
    ];
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..60 {
        let mut name =
            || (0..rng.usize(..8)).map(|_| words[rng.usize(..words.len())]).collect::<String>();
        let entries = ["x", "y", "z"]
            .map(|mark| (format!("{mark}{}{mark}.docx", name().replace("/.", "/")), ""));
        let lab = lab(1);
        let submissions = lab.zip("class.zip", &entries).grade("class.zip", 0);
        assert_eq!(lab.list("results/feedback").len(), submissions.len());
        assert!(
            submissions.iter().all(|each| each["verdict"] == "MISSING") && submissions.len() >= 2,
            "{entries:?}"
        );
    }
}

#[test]
fn hand_made_layouts_merge_no_students() {
    let layouts: [&[&str]; 10] = [
        &["CS1_1_2027001_ada.sh", "CS1_1_2027002_bo.sh", "CS1_2_2027003_cy.sh"],
        &["计科_1_2027001_ada.sh", "计科_1_2027002_bo.sh", "软工_2_2027003_cy.sh"],
        &["CS1_2027_001_ada.sh", "CS1_2027_002_bo.sh", "CS1_2027_003_cy.sh"],
        &["Section A/ada.sh", "Section B/bo.sh", "late.sh"],
        &["ada_2027_01_hw.sh", "bo_2027_02_hw.sh", "cy_2027_03_hw.sh"],
        &["hw_1_001_ada.sh", "hw_1_002_bo.sh", "hw_1_003_cy.sh"],
        &["hw1/ada.sh", "hw1/bo.sh", "hw1/main.sh", "task.pdf"],
        &["hw1/submissions/ada.sh", "hw1/submissions/bo.sh", "hw1/submissions/cy.sh"],
        &["Section A/ada.sh", "Section A/bo.sh", "sec2/ada/a.sh"],
        &["ada.sh", "bo.sh", "cy.sh", "shared.h", "list.xlsx"],
    ];
    for names in layouts {
        let entries: Vec<_> = names.iter().map(|&name| (name, RIGHT.as_bytes())).collect();
        assert_eq!(summary(&graded(&entries, "")).split_terminator("=AC").count(), 3, "{names:?}");
    }
    let entries = [("red/ada.sh", RIGHT.as_bytes()), ("red/bo.sh", b""), ("blue/cy.sh", b"")];
    assert_eq!(graded(&entries, "--layout sections").len(), 3);
    let export = zip(&[
        ("exampleada_101_9_v9.sh", WRONG),
        ("exampleada_101_10_final.sh", RIGHT),
        ("examplebo_102_11_a.sh", RIGHT),
    ]);
    assert_eq!(summary(&graded(&[("download.zip", &export)], "")), "exampleada=AC examplebo=AC");
}
