//! Many runs on a busy machine: every one passes, and nothing is left behind.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use crate::need;
use crate::setting::Setting;
use crate::support::{Lab, Run, SUM_C, processes_with};

fn while_all_cores_are_busy<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let result = scope.spawn(work).join();
        is_done.store(true, Ordering::Relaxed);
        result.unwrap()
    })
}

fn soak(runs: u32) {
    need!("gcc");
    let lab = Lab::sums(runs);
    lab.write("sum.c", SUM_C);
    let mounts = || fs::read_to_string("/proc/self/mountinfo").unwrap();
    let mounts_before = mounts();
    for setting in Setting::main_ones() {
        let scratch = Lab::new();
        let space = scratch.path("");
        let mut command = setting.command(&lab, "run sum.c --json -");
        let run = while_all_cores_are_busy(|| Run::of(command.env("TMPDIR", &space)));
        let submission = run.exits(0).submission();
        let cases = submission["cases"].as_array().unwrap();
        let passed = cases.iter().filter(|case| case["verdict"] == "AC").count();
        assert_eq!(passed, runs as usize, "{setting:?}");
        assert!(scratch.list("").is_empty() && mounts() == mounts_before, "{setting:?}");

        // Helpers have this TMPDIR, and programs outside a namespace have one beneath it.
        let is_ours = |pid: &i32| {
            fs::read(format!("/proc/{pid}/environ")).is_ok_and(|variables| {
                String::from_utf8_lossy(&variables).contains(space.to_str().unwrap())
            })
        };
        assert_eq!(processes_with("judge").into_iter().find(is_ours), None, "{setting:?}");
    }
}

#[test]
fn a_right_solver_always_passes_and_leaves_nothing_behind() {
    soak(200);
}

#[test]
#[ignore = "takes minutes: cargo test --release -- --ignored soak"]
fn so_it_is_for_100_000_runs() {
    soak(100_000);
}
