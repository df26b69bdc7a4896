//! Rosters, and who gets which mark. All the students here are made up.

use crate::intake::{RIGHT, WRONG, ids, lab};
use crate::support::{gbk, summary, utf16};

#[test]
fn a_roster_may_be_saved_in_any_way() {
    let clean = "name,id,section\n\"Example, Ada\",001,A\n示例同学,2027002,B\nCy Example,cy,B\nDi \
                 Example,004,B\n";
    let semicolons = "Name;ID;Section\r\nExample, Ada;001;A\r\n示例同学;2027002;B\r\n;;\r\nCy \
                      Example;cy;B\r\nDi Example;004;B";
    let forms = [
        clean.into(),
        format!(
            "\u{feff}Class list\n\n{}\n,,\n",
            clean.replace("name,id", " Student Name , Student ID ")
        )
        .into_bytes(),
        format!("sep=;\r\n{semicolons}").into_bytes(),
        utf16(&semicolons.replace(';', "\t")),
        gbk(&clean.replace("name,id,section", "姓名,学号,班级")),
    ];
    for roster in forms {
        let lab = lab(1);
        for name in ["ada_example", "2027002_hw1", "cy", "stranger"] {
            lab.write(&format!("class/{name}.sh"), RIGHT);
        }
        let submissions = lab.write("roster.csv", roster).grade("class --roster roster.csv", 0);
        assert_eq!(
            summary(&submissions),
            "Cy Example=AC Di Example=MISSING Example, Ada=AC stranger=AC 示例同学=AC"
        );
        assert_eq!(ids(&submissions), ["cy", "004", "001", "", "2027002"]);
    }
}

#[test]
fn an_ambiguous_roster_is_refused_with_its_line() {
    let rosters = [
        ("Ada,1\nBo,2", "line 1: cannot tell which column"),
        ("name,id\nAda,1\nBo,1", "line 3: Bo has the same id"),
        ("name,id\nAda,2.03E+11", "line 2: the id 2.03E+11"),
    ];
    for (roster, message) in rosters {
        lab(1)
            .write("class/ada.sh", RIGHT)
            .write("roster.csv", roster)
            .judge("grade class --roster roster.csv")
            .exits(2)
            .says(message);
    }
}

#[test]
fn a_roster_gives_nobody_anothers_mark() {
    let rosters: [(_, &[_], _); 4] = [
        (
            "name,email\nAda Example,ae@x\nBo Example,example@x",
            &[("Ada_Example_hw1.sh", RIGHT)],
            "Ada Example=AC Bo Example=MISSING",
        ),
        (
            "id,name\n1,Åda\n2,Bö",
            &[
                ("Åda_2_assignsubmission_file_a.sh", RIGHT),
                ("Bö_1_assignsubmission_file_a.sh", WRONG),
            ],
            "Bö=WA Åda=AC",
        ),
        (
            "id,name\n2027001,Ada\n2,Bo",
            &[
                ("2027001_code.sh", RIGHT),
                ("2027001_report.pdf", ""),
                ("bo.sh", WRONG),
                ("bo (1).sh", RIGHT),
            ],
            "2027001_report=MISSING Ada=AC Bo=AC bo=WA",
        ),
        (
            "name,section\nAda,A\nAda,B",
            &[("cy.sh", RIGHT)],
            "Ada (A)=MISSING Ada (B)=MISSING cy=AC",
        ),
    ];
    for (roster, files, expected) in rosters {
        assert_eq!(
            summary(
                &lab(1)
                    .write("roster.csv", roster)
                    .zip("class.zip", files)
                    .grade("class.zip --roster roster.csv", 0)
            ),
            expected
        );
    }
}

/// Each student as `name=verdict`, and their ids.
fn matched(roster: &str, files: &[(&str, &str)]) -> (String, String) {
    let lab = lab(1);
    let submissions = lab
        .write("roster.csv", roster)
        .zip("class.zip", files)
        .grade("class.zip --roster roster.csv", 0);
    (summary(&submissions), ids(&submissions).join(","))
}

#[test]
fn a_number_counts_as_an_id_only_where_it_is_one() {
    let roster = "name,id\nAda Example,101\nBo Example,102\nCy Example,2027003";
    let files = [("CS101_lab1.sh", RIGHT), ("101_bo_example.sh", WRONG), ("s2027003.sh", RIGHT)];
    assert_eq!(
        matched(roster, &files).0,
        "Ada Example=MISSING Bo Example=WA CS101_lab1=AC Cy Example=AC"
    );
}

#[test]
fn a_schools_ids_are_not_taken_for_a_platforms() {
    let roster = "name,id\nAda One,2\nBo Two,105\nCy Three,7";
    let canvas = [("onea_105_9005_a.sh", RIGHT), ("threecy_106_9006_a.sh", WRONG)];
    let expected =
        ("Ada One=MISSING Bo Two=MISSING Cy Three=WA onea=AC".into(), ",,106,105".into());
    assert_eq!(matched(roster, &canvas), expected);
    let moodle = [("Ada One_105_assignsubmission_file_a.sh", RIGHT)];
    assert_eq!(matched(roster, &moodle).1, "105,,");
}

#[test]
fn a_platforms_own_ids_beat_names() {
    let roster =
        "Student,ID,SIS User ID,Section\n\"Example, Ada Bo\",102,,A\n\"Example, Ada\",103,,A";
    let expected = ("Example, Ada=MISSING Example, Ada Bo=AC".into(), "103,102".into());
    assert_eq!(matched(roster, &[("exampleada_102_9_a.sh", RIGHT)]), expected);
}

#[test]
fn names_match_however_they_were_typed() {
    let roster = "name\nÅda Exämple\nBö Exämple\n示例";
    let files = [
        ("A\u{30a}da Exa\u{308}mple.sh", RIGHT),
        ("hw1_bo_example.sh", RIGHT),
        ("示例作业1.sh", RIGHT),
    ];
    assert_eq!(matched(roster, &files).0, "Bö Exämple=AC Åda Exämple=AC 示例=AC");
    let files = [("Section A/ada.sh", RIGHT), ("Section B/ada.sh", WRONG)];
    assert_eq!(matched("name,id,section\nAda,1,B\nAda,2,A", &files).0, "Ada (1)=WA Ada (2)=AC");
    lab(1)
        .write("class/ada.sh", RIGHT)
        .write("roster.csv", "Ada\nBo\nAda")
        .judge("grade class --roster roster.csv")
        .exits(0)
        .says("line 3: Ada is on line 1 too");
}

#[test]
fn an_id_tells_near_namesakes_apart_and_the_last_version_counts() {
    let roster = "name,id\nAda Example,2027001\nAda Example B,2027002";
    let files = [("adaexample_2027002_v1.sh", WRONG), ("adaexample_2027002_v2.sh", RIGHT)];
    assert_eq!(
        matched(roster, &files).0,
        "Ada Example=MISSING Ada Example B=AC adaexample_2027002_v1=WA"
    );
}
