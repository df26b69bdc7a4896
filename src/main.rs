//! The `judge` executable.

fn main() -> std::process::ExitCode {
    boxjudge::cli::main()
}
