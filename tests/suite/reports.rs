//! What comes out of grading: gradebooks, pages and feedback.

use std::io::Read;

use crate::intake::{RIGHT, WRONG, lab};
use crate::need;
use crate::setting::is_root;
use crate::support::{Lab, Run, utf16};

/// A student who prints the input in every way there is.
fn spy() -> Lab {
    let lab = lab(0);
    lab.case("sample/1", "OPEN-INPUT", "OPEN-ANSWER")
        .case("hidden_tests/sample1", "HIDDEN-INPUT", "HIDDEN-ANSWER")
        .case("resample", "HIDDEN-STATUS", "");
    lab.write("class/spy.sh", "cat; cat input.txt >&2; ! grep -q STATUS input.txt || exit 173");
    lab
}

#[test]
fn feedback_reveals_only_samples_unless_told() {
    let lab = spy();
    lab.judge("grade class").exits(0);
    lab.judge("grade class/spy.sh --out one --gradescope scope.json").exits(0);
    for page in [lab.read("results/feedback/spy.html"), lab.read("scope.json")] {
        assert!(
            page.contains("OPEN-INPUT")
                && page.contains("OPEN-ANSWER")
                && page.contains("The program crashed")
        );
        assert!(!page.contains("HIDDEN") && !page.contains("173"), "{page}");
    }
    assert!(lab.read("results/index.html").contains("HIDDEN-ANSWER"));
    lab.judge("report results --reveal").exits(0);
    assert!(lab.read("results/feedback/spy.html").contains("HIDDEN-ANSWER"));
    lab.write("judge.toml", format!("samples = 'hidden_tests'\n{}", lab.read("judge.toml")))
        .judge("grade class")
        .exits(0);
    let page = lab.read("results/feedback/spy.html");
    assert!(page.contains("HIDDEN-ANSWER") && !page.contains("OPEN"));
}

#[test]
fn gradescope_gets_a_score_and_a_test_for_each_case() {
    let lab = lab(4);
    let run = lab
        .write("submission/main.sh", "echo 11")
        .write("submission/notes.pdf", "")
        .judge("grade submission --gradescope -")
        .exits(0);
    let report = run.json();
    assert_eq!((&report["score"], report["tests"].as_array().unwrap().len()), (&25.0.into(), 4));
    assert_eq!(
        (
            &report["tests"][0]["status"],
            &report["tests"][1]["score"],
            &report["tests"][1]["max_score"]
        ),
        (&"passed".into(), &0.0.into(), &25.0.into())
    );
}

#[test]
fn names_stay_text_in_spreadsheets() {
    let lab = lab(3);
    lab.write("class/=1+2.sh", "echo 11").write("class/示例, \"甲\".sh", RIGHT).grade("class", 0);
    insta::assert_snapshot!(
        lab.read("results/grades.csv").replace('\r', "␍")
            + &lab.read("results/canvas.csv").replace('\r', "␍")
    );
    let mut workbook =
        zip::ZipArchive::new(std::fs::File::open(lab.path("results/grades.xlsx")).unwrap())
            .unwrap();
    let [sheet, strings] = ["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"].map(|name| {
        let mut text = String::new();
        workbook.by_name(name).unwrap().read_to_string(&mut text).unwrap();
        text
    });
    assert!(
        sheet.contains("<v>33.33</v>") && !sheet.contains("<f>") && strings.contains("<t>=1+2</t>")
    );
}

#[test]
fn a_moodle_worksheet_is_filled_in_any_language() {
    let lab = lab(2);
    lab.write("class/Ada Example_11_assignsubmission_file_/a.sh", "echo 11")
        .write("class/Bo Example_12_assignsubmission_file_/a.sh", WRONG)
        .grade("class", 0);
    assert!(lab.read("results/moodle.csv").contains("Participant 11,Ada Example,50,100,-"));
    let rows = [
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert \
         werden;Zuletzt geändert",
        "Teilnehmer/in11;Ada Example;Abgegeben;;15,00;Ja;-",
        ";;;;;;",
        "Teilnehmer/in13;Cy Example;Keine Abgabe;3,00;15,00;Ja;-",
    ];
    lab.write("sheet.csv", utf16(&format!("Kurs 1\r\n{}", rows.join("\r\n"))))
        .judge("grade class --worksheet sheet.csv")
        .exits(0)
        .says("not in moodle.csv: Bo Example");
    let filled = lab.read("results/moodle.csv");
    assert!(
        filled.ends_with(
            "in11,Ada Example,Abgegeben,\"7,50\",\"15,00\",Ja,-\r\nTeilnehmer/in13,Cy \
             Example,Keine Abgabe,\"3,00\",\"15,00\",Ja,-\r\n"
        ),
        "{filled}"
    );
    lab.judge("grade class --worksheet judge.toml").exits(2).says("not a Moodle grading worksheet");
}

/// Sorts by score, opens a student and then a case, and writes what it saw into the title.
const VISIT: &str = r##"<script>addEventListener("load", () => {
  const names = () => [...document.querySelectorAll("#rows .name")].map((name) => name.textContent[0]).join("");
  const seen = [names()], content = document.getElementById("content");
  for (const _ of [1, 2]) document.querySelector("#heading .score").click(), seen.push(names());
  document.querySelector("#rows .row:last-child .name").click();
  seen.push(content.querySelector(".source").textContent.includes("</" + "script>"));
  content.querySelector(".failures button").click();
  seen.push(content.querySelector(".diff .got").textContent.includes("<img"), document.images.length, window.attacked);
  document.title = "saw " + seen.join(" ");
});</script>"##;

#[test]
fn the_teachers_page_works_in_a_browser_and_runs_no_students_markup() {
    need!("chromium");
    let lab = lab(2);
    let attack = "echo '</script><img src=x onerror=attacked=1><!--' | tee /dev/stderr";
    lab.write("class/a.sh", "echo 11")
        .write("class/b<img src=x>.sh", attack)
        .write("class/c.sh", RIGHT)
        .grade("class", 0);
    assert!(!lab.read("results/feedback/b_img src_x_.html").contains("<img"));
    lab.write(
        "page.html",
        lab.read("results/index.html").replace("</body>", &format!("{VISIT}</body>")),
    );
    let quiet = "--headless --disable-gpu --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync";
    let arguments = format!(
        "{quiet} {} --user-data-dir=profile --dump-dom page.html",
        if is_root() { "--no-sandbox" } else { "" }
    );
    let page = Run::of(&mut lab.command_of("chromium".as_ref(), &arguments)).stdout;
    assert_eq!(
        page.split("<title>").nth(1).and_then(|rest| rest.split('<').next()),
        Some("saw abc bac cab true true 0 ")
    );
}
