//! The `sim` command.

#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
mod static_linking;

fn main() -> std::process::ExitCode {
    sim::command_line()
}
