//! The `sim` command.

fn main() -> std::process::ExitCode {
    sim::command_line()
}
