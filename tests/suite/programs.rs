//! The folder of small programs, each with its verdict in its first line; and building.

use std::fs;

use crate::need;
use crate::setting::Setting;
use crate::support::{Lab, PROJECT, Run, SUM_C, SUM_PY, gbk, have, summary, text, utf16};

fn tool_of(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap().to_lowercase().as_str() {
        "c" => "gcc",
        "cpp" => "g++",
        "rs" => "rustc",
        "go" => "go",
        "js" => "node",
        "py" => "python3",
        _ => "javac",
    }
}

/// Grades `folder` as a class, and checks each program against its first line: a verdict, and
/// after a colon words that the result must have.
fn check_folder(folder: &str, config: &str, setting: Setting) {
    let lab = Lab::new();
    lab.case("1", "1 2\n", "3\n").write("judge.toml", config);
    for entry in fs::read_dir(format!("{PROJECT}/tests/programs/{folder}")).unwrap().flatten() {
        let name = entry.file_name().into_string().unwrap();
        if have(&[tool_of(&name)]) {
            lab.write(
                &format!("class/{}/{name}", name.replace('.', "-")),
                fs::read(entry.path()).unwrap(),
            );
        }
    }
    let results = setting.judge(&lab, "grade class --json -").exits(0).json();
    for submission in results["submissions"].as_array().unwrap() {
        let first_line = text(&submission["sources"][0]["text"])
            .lines()
            .next()
            .unwrap()
            .trim_start_matches(['/', '#', ' ']);
        let (verdict, words) = first_line.split_once(": ").unwrap_or((first_line, ""));
        let told = format!(
            "{} {} {}",
            text(&submission["message"]),
            submission["notes"],
            submission["cases"]
        );
        let context = format!("{} in {setting:?}: {told}", submission["name"]);
        assert_eq!(submission["verdict"], verdict, "{context}");
        assert!(
            told.contains(words)
                && submission["lenient"].is_null() != words.starts_with("leniently"),
            "{context}"
        );
    }
}

#[test]
fn limits_hold_in_every_setting() {
    need!("gcc");
    for setting in Setting::main_ones() {
        check_folder(
            "limits",
            "[limits]\ntime = 0.5\nmemory = '64M'\noutput = '4M'\ndisk = '16M'",
            setting,
        );
    }
}

#[test]
fn every_language_builds_and_runs_with_and_without_namespaces() {
    need!("gcc");
    for refuses_namespaces in [false, true] {
        check_folder(
            "languages",
            "[limits]\ntime = 10\n[build]\nmemory = '600M'\nsize = '200M'",
            Setting { refuses_namespaces, ..Setting::default() },
        );
    }
}

#[test]
fn windows_habits_are_forgiven_unless_that_is_turned_off() {
    need!("gcc", "g++");
    check_folder("windows", "", Setting::default());
    let lab = Lab::sums(1);
    lab.write("judge.toml", "[build]\nlenient = false");
    lab.judge(&format!("run {PROJECT}/tests/programs/windows/missing_cstring.cpp"))
        .exits(1)
        .says("memset");
}

#[test]
fn odd_names_and_encodings_build_in_every_language() {
    let programs = [
        ("C", "#include <stdio.h>\nint main() { puts(\"没有解\"); }"),
        ("cpp", "#include <cstdio>\nint main() { puts(\"没有解\"); }"),
        ("rs", "fn main() { println!(\"没有解\"); }"),
        ("go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(\"没有解\") }"),
        ("js", "console.log('没有解')"),
        ("py", "print('没有解')"),
        (
            "java",
            "public class 解答 { public static void main(String[] a) { \
             System.out.println(\"没有解\"); } }",
        ),
    ];
    let lab = Lab::new();
    lab.case("1", "", "没有解").write("judge.toml", "[limits]\ntime = 10");
    for (ending, code) in programs.into_iter().filter(|(ending, _)| have(&[tool_of(ending)])) {
        let source =
            format!("{} 推箱子 coding: gbk\n{code}\n", if ending == "py" { "#" } else { "//" })
                .replace('\n', "\r\n");
        lab.write(&format!("class/{ending}-gbk/张三 - 1.{ending}"), gbk(&source));
        lab.write(&format!("class/{ending}-utf16/-it's $x (2).{ending}"), utf16(&source));
    }
    let submissions = lab.grade("class", 0);
    assert!(
        submissions.iter().all(|each| each["verdict"] == "AC"),
        "{} {submissions:#?}",
        summary(&submissions)
    );
}

#[test]
fn a_solver_may_be_a_folder() {
    need!("g++", "python3");
    let lab = Lab::sums(1);
    lab.write(
        "cpp/main.cpp",
        "#include \"lib/Add.h\"\n#include \"inline.cpp\"\nint main() { show(add(1, 10)); }",
    );
    lab.write("cpp/lib/add.h", "int add(int, int);")
        .write("cpp/lib/add.cpp", "int add(int a, int b) { return a + b; }");
    lab.write("cpp/inline.cpp", "#include <cstdio>\nvoid show(int n) { printf(\"%d\", n); }")
        .write("cpp/test.cpp", "int main() {}");
    lab.judge("run cpp").exits(0).says("chose main.cpp over test.cpp");
    lab.write("py/zeta.py", "def add(a, b): return a + b")
        .write("py/alpha.py", "from zeta import add\nprint(add(1, 10))");
    lab.judge("run py").exits(0);
}

#[test]
fn a_change_to_a_header_a_flag_or_the_compiler_builds_again() {
    need!("gcc");
    let lab = Lab::sums(1);
    lab.write(
        "a.c",
        "#include <stdio.h>\n#include \"b.h\"\n#ifndef MORE\n#define MORE 0\n#endif\nint main() { \
         printf(\"%d\", BASE + MORE); }",
    );
    assert_eq!(lab.write("b.h", "#define BASE 11").run("a.c")["verdict"], "AC");
    assert_eq!(lab.write("b.h", "#define BASE 10").run("a.c")["verdict"], "WA");
    assert_eq!(
        lab.write("judge.toml", "[languages.c]\nflags = '-DMORE=1'").run("a.c")["verdict"],
        "AC"
    );
    lab.write("judge.toml", "[languages.c]\ntool = 'tools/bin/cc'");
    assert_eq!(
        lab.write("tools/bin/cc", "#!/bin/sh\nexec gcc -DMORE=1 \"$@\"").run("a.c")["verdict"],
        "AC"
    );
    assert_eq!(
        lab.write("tools/bin/cc", "#!/bin/sh\nexec gcc -DMORE=22 \"$@\"").run("a.c")["verdict"],
        "WA"
    );
}

#[test]
fn a_missing_or_broken_toolchain_is_never_the_students_fault() {
    let lab = Lab::sums(1);
    lab.write("sum.c", SUM_C);
    let run = Run::of(lab.command("run sum.c --json -").env("PATH", "/nowhere"))
        .exits(2)
        .says("install gcc");
    assert_eq!(run.submission()["verdict"], "JE");
    need!("gcc");
    lab.write("judge.toml", "[languages.c]\nflags = '--no-such-flag'")
        .judge("run sum.c")
        .exits(2)
        .says("JE")
        .says("--no-such-flag");
}

#[test]
fn a_language_can_be_added_or_given_more_time() {
    need!("python3");
    let lab = Lab::sums(1);
    lab.write(
        "judge.toml",
        "[languages.awk]\nextensions = 'awk'\nrun = 'awk -f \
         {main}'\n[languages.python]\ntime_factor = 1000",
    );
    lab.write("sum.awk", "{ print $1 + $2 }").judge("run sum.awk").exits(0);
    lab.write("sum.py", SUM_PY).judge("run sum.py -t 2ms").exits(0);
}

#[test]
fn address_sanitizer_starts_under_the_memory_limit() {
    need!("gcc");
    for setting in Setting::main_ones() {
        let lab = Lab::sums(1);
        lab.write("sum.c", SUM_C)
            .write("judge.toml", "[languages.c]\nflags = '-fsanitize=address'");
        setting.judge(&lab, "run sum.c").exits(0);
    }
}

#[test]
fn precompiled_headers_change_no_build() {
    need!("g++");
    let lab = Lab::sums(1);
    let start = "#include <iostream>\n#include <map>\n";
    for number in 0..8 {
        lab.write(
            &format!("class/right{number}.cpp"),
            format!("{start}int main() {{ std::cout << 11; }} // {number}"),
        );
    }
    lab.write(
        "class/z-lacks.cpp",
        "#include <iostream>\nstd::map<int, int> m;\nint main() { std::cout << 11; }",
    );
    lab.write(
        "class/z-macro.cpp",
        format!(
            "#define _GLIBCXX_DEBUG\n{start}int main() {{ std::cout << (sizeof(std::map<int, \
             int>) > 48 ? 11 : 0); }}"
        ),
    );
    lab.write(
        "class/z-name.cpp",
        "#include <iostream>\nusing namespace std;\nint map = 11;\nint main() { cout << map; }",
    );
    let run = Run::of(lab.command("grade class --json -").env("XDG_CACHE_HOME", lab.path("cache")))
        .exits(0);
    assert!(
        summary(run.json()["submissions"].as_array().unwrap())
            .ends_with("right7=AC z-lacks=CE z-macro=AC z-name=AC")
    );
    assert!(lab.list("cache/boxjudge").iter().any(|entry| {
        lab.path(&format!("cache/boxjudge/{entry}/files/precompiled.h.gch")).exists()
    }));
}

#[test]
fn doctor_tests_toolchains_and_walls() {
    need!("gcc", "python3");
    let run = Lab::new()
        .judge("doctor")
        .exits(0)
        .says("C ok")
        .says("Python ok")
        .says("yes tried just now, and refused: reading");
    assert!(!run.stdout.contains("no   tried"));
    Lab::new()
        .judge("doctor --no-sandbox")
        .exits(0)
        .says("no tried just now, and refused: writing");
}

#[test]
fn tests_helpers_and_leftovers_do_not_sink_a_program() {
    need!("g++", "python3", "javac");
    let java = |name: &str, body: &str| {
        format!(
            "public class {name} {{ static int n = 11; public static void main(String[] a) {{ \
             {body} }} }}"
        )
    };
    let files = [
        ("tested/hw.py", format!("if __name__ == '__main__': {SUM_PY}")),
        ("tested/test_hw.py", "import hw".into()),
        ("listed/boxes.py", format!("import sys, zio\n{SUM_PY}")),
        ("listed/zio.py", "input".into()),
        ("plotted/hw1.c", SUM_C.into()),
        ("plotted/zeichnen.py", "import nothing".into()),
        ("template/main.cpp", "int main() {}".into()),
        ("template/sum.cpp", SUM_C.into()),
        ("template/unfinished.cpp", "int oops".into()),
        ("java/src/App.java", java("App", "System.out.println(Calc.n);")),
        ("java/src/Calc.java", java("Calc", "")),
        ("java/test/AppTest.java", "import org.junit.Test; class AppTest {}".into()),
        ("notepad.c.txt", SUM_C.into()),
    ];
    let lab = Lab::sums(1);
    files.iter().for_each(|(name, text)| _ = lab.write(&format!("class/{name}"), text));
    assert_eq!(
        summary(&lab.grade("class -t 10", 0)),
        "java=AC listed=AC notepad=AC plotted=AC template=AC tested=AC"
    );
}
