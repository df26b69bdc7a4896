// RE: exit code 101
fn main() {
    panic!();
}
