//! Refuses other systems in plain words, and makes the executable start fast.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") != "linux" {
        println!(
            "cargo::error=boxjudge runs only on Linux, because its sandbox is made of Linux's \
             parts. On Windows use WSL2; on macOS use a Linux container or virtual machine."
        );
    } else if target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        // `judge solve` starts once a case, and relocating the executable is most of its start-up.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
