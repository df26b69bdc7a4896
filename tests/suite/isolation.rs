//! The sandbox, tried with decoys of the test's own in every setting.

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixListener;
use std::process::Command;

use crate::need;
use crate::setting::Setting;
use crate::support::{Lab, Owned, PROJECT, Run, SUM_C, summary, verdicts};

#[test]
fn no_way_out_works_in_any_setting() {
    need!("gcc");
    for setting in Setting::all() {
        let lab = Lab::new();
        let [file, socket, folder] =
            ["decoys/secret", "socket", "decoys"].map(|name| lab.path(name));
        lab.write("decoys/secret", "secret").write(
            "escape.c",
            std::fs::read(format!("{PROJECT}/tests/programs/escape.c")).unwrap(),
        );
        let (_local, listener) =
            (UnixListener::bind(&socket).unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
        let mut decoy = Command::new("sleep");
        if setting.as_nobody {
            std::os::unix::process::CommandExt::uid(&mut decoy, 65534);
            std::os::unix::fs::chown(&file, Some(65534), None).unwrap();
        }
        let mut decoy = Owned::quiet(decoy.arg("30"));
        [&socket, &folder].iter().for_each(|path| {
            std::fs::set_permissions(path, PermissionsExt::from_mode(0o777)).unwrap()
        });
        let port = listener.local_addr().unwrap().port();
        let input = format!(
            "{} {} {port} {} {}\n",
            file.display(),
            decoy.0.id(),
            socket.display(),
            folder.display()
        );
        lab.case("1", &input, "contained").case("2", &input, "contained");
        let stamp = || file.metadata().map(|file| (file.ctime(), file.ctime_nsec())).unwrap();
        let before = stamp();

        let run =
            Run::of(setting.command(&lab, "run escape.c -j 1 --json -").env("DECOY_SECRET", "x"));
        assert_eq!(run.status, Some(0), "{setting:?}\n{}", run.stderr);
        assert_eq!(
            run.json()["setup"]["isolation"].as_str().unwrap().contains("landlock"),
            setting.landlock != Some(0)
        );
        assert!(
            !setting.refuses_namespaces || run.json()["setup"]["isolation"] == "landlock+seccomp"
        );
        assert_eq!(
            (stamp(), lab.list("decoys"), lab.read("cases/1.in")),
            (before, vec!["secret".to_owned()], input)
        );
        assert!(decoy.0.try_wait().unwrap().is_none());
    }
}

#[test]
fn a_program_can_signal_itself_but_not_its_keeper() {
    for setting in Setting::all() {
        let lab = Lab::new();
        lab.case("1", "kill -ABRT $$", "").case(
            "2",
            "kill -KILL $PPID 2>/dev/null; echo alive",
            "alive",
        );
        let cases = setting.judge(&lab, "run sh --json -").submission()["cases"].clone();
        assert_eq!(verdicts(&cases), "1=RE 2=AC", "{setting:?}");
        assert!(cases[0]["message"].to_string().contains("SIGABRT"));
    }
}

/// Everything lies under a folder that programs are allowed to read.
#[test]
fn answers_and_classmates_stay_hidden_inside_a_toolchains_folder() {
    need!("gcc");
    for setting in Setting::all() {
        let lab = Lab::new();
        let top = lab.path("").display().to_string();
        lab.write("judge.toml", "[sandbox]\nread = ['.']")
            .write("open/table", "11")
            .write("cases/1.in", "1 10");
        lab.write("open/linked", "11")
            .link("cases/1.out", "../open/linked")
            .write("class/honest.c", SUM_C);
        let includes = |path: &str| {
            format!(
                "#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{top}{path}\"\n); }}"
            )
        };
        let reads = |path: &str| {
            format!("#include <stdlib.h>\nint main() {{ return !!system(\"cat {top}{path}\"); }}")
        };
        lab.write("class/includes-answer.c", includes("cases/1.out"))
            .write("class/includes-peer.c", format!("#include \"{top}class/honest.c\""));
        lab.write("class/reads-answer.c", reads("cases/1.out"))
            .write("class/reads-linked.c", reads("open/linked"));
        lab.write("class/reads-open.c", reads("open/table"))
            .write("class/reads-results.c", reads("results/.judge/lock"));
        let results = setting.judge(&lab, "grade class --json -").exits(0).json();
        let expected = "honest=AC includes-answer=CE includes-peer=CE reads-answer=RE \
                        reads-linked=RE reads-open=AC reads-results=RE";
        assert_eq!(summary(results["submissions"].as_array().unwrap()), expected, "{setting:?}");
    }
}

#[test]
fn naming_or_linking_an_answer_does_not_reveal_it() {
    need!("gcc");
    let lab = Lab::sums(1);
    assert_eq!(lab.run("--cmd 'cat cases/1.out'")["verdict"], "RE");
    let program = |header: &str| {
        format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{header}\"\n); }}")
    };
    lab.write("direct.c", program("cases/1.out"))
        .write("linked.c", program("answer.h"))
        .link("answer.h", "cases/1.out");
    lab.write("folder/main.c", program("answer.h")).link("folder/answer.h", "../cases/1.out");
    for solver in ["direct.c", "linked.c", "folder"] {
        assert_eq!(lab.run(solver)["verdict"], "CE", "{solver}");
    }
}

#[test]
fn without_any_isolation_the_judge_refuses() {
    let (lab, bare) = (
        Lab::sums(1),
        Setting { refuses_namespaces: true, landlock: Some(0), ..Setting::default() },
    );
    bare.judge(&lab, "run true").exits(2).says("cannot isolate").says("--no-sandbox");
    assert_eq!(
        bare.judge(&lab, "run true --no-sandbox --json -").exits(1).json()["setup"]["isolation"],
        "none"
    );
}
