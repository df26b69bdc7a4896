//! Hand-ins of several files, as editors and students leave them. Each one is right.

use crate::support::{Lab, SUM_C, SUM_PY, have};

const JAVA_SUM: &str =
    "var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt());";

fn passes(tool: &str, files: &[(&str, &str)]) {
    if have(&[tool]) {
        let lab = Lab::sums(1);
        files.iter().for_each(|(name, text)| _ = lab.write(&format!("hw/{name}"), text));
        let result = lab.run("hw -t 10");
        assert!(result["verdict"] == "AC" && result["lenient"].is_null(), "{files:?}: {result}");
    }
}

fn class(name: &str, main: &str) -> String {
    format!("public class {name} {{ public static void main(String[] a) {{ {main} }} }}")
}

#[test]
fn a_helper_may_have_a_main_of_its_own() {
    let (main, stack) = (class("Main", &format!("new Pile(); {JAVA_SUM}")), class("Pile", ""));
    passes("javac", &[("Main.java", &main), ("Pile.java", &format!("// Main's helper\n{stack}"))]);
    passes(
        "javac",
        &[
            ("app/Main.java", &format!("package app; import ds.Pile; {main}")),
            ("ds/Pile.java", &format!("package ds; {stack}")),
        ],
    );
    passes("javac", &[("Main.java", &format!("{main} class Pile {{}}")), ("Pile.java", &stack)]);
    let helper = format!("{}#ifdef TEST\nint main() {{}}\n#endif", SUM_C.replace("main", "go"));
    passes(
        "gcc",
        &[
            ("hw.c", "#include \"list.h\"\nint main() { go(); }"),
            ("list.h", "int go(void);"),
            ("list.c", &helper),
        ],
    );
    passes(
        "rustc",
        &[
            ("a.rs", "mod b;\nfn main() { b::go() }"),
            ("b.rs", "pub fn go() { print!(\"11\") }\nfn main() {}"),
        ],
    );
}

#[test]
fn the_program_that_does_the_work_is_chosen_whatever_its_name() {
    passes(
        "gcc",
        &[("test.c", SUM_C), ("main.c", "// To open this project again…\nint main() {}")],
    );
    passes("gcc", &[("Test/Test/main.c", SUM_C), ("docs/html/search/search.js", "input.open()")]);
    let driver = format!("import node\n{SUM_PY}");
    passes("python3", &[("build_tree.py", &driver), ("node.py", "def ask(): return input()")]);
    passes("python3", &[("test.py", &driver), ("node.py", "if __name__ == '__main__': print(0)")]);
    passes("python3", &[("hw.py", SUM_PY), ("test_hw.py", "import hw\nprint(0)")]);
}

#[test]
fn a_project_finds_its_own_packages() {
    passes(
        "python3",
        &[
            ("proj/src/main.py", "from src.calc import go\ngo()"),
            ("proj/src/calc.py", &format!("def go(): {SUM_PY}")),
        ],
    );
    passes(
        "python3",
        &[("hw/main.py", &format!("import queue\n{SUM_PY}")), ("queue.py", "assert False")],
    );
    passes(
        "go",
        &[
            ("my hw/go.mod", "module example.com/hw\n\ngo 1.99.0\n"),
            (
                "my hw/main.go",
                "package main\nimport \"example.com/hw/calc\"\nfunc main() { calc.Go() }",
            ),
            ("my hw/calc/calc.go", "package calc\nimport \"fmt\"\nfunc Go() { fmt.Println(11) }"),
        ],
    );
}

#[test]
fn c_files_may_share_a_variable_from_a_header() {
    crate::need!("gcc");
    let lab = Lab::sums(1);
    lab.write("hw/a.h", "int total;")
        .write("hw/b.c", "#include \"a.h\"\nvoid go(void) { total = 11; }");
    lab.write("hw/main.c", "#include <stdio.h>\n#include \"a.h\"\nvoid go(void);\nint main() { go(); printf(\"%d\", total); }");
    lab.judge("run hw").exits(0).says("a variable defined in a header");
}
