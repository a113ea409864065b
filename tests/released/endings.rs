//! Exit codes and diagnostic codes that need a long source, a signal or a stream that fails.

use crate::support::workspace::Workspace;

#[test]
fn long_sources_are_refused() {
    let folder = Workspace::with(&[
        ("long.sim", "#".repeat((1 << 20) + 1)),
        ("crowded.sim", "let a = 1\n".repeat(1000)),
    ]);
    folder.sim("run long.sim").expect(3, &["sim::limit::source_size"]);
    folder.sim("trace crowded.sim --output a.html").expect(3, &["sim::limit::trace"]);
}

#[test]
fn a_closed_pipe_ends_a_run_with_0() {
    let folder = Workspace::with(&[("flood.sim", "loop { print(1) }")]);
    for arguments in ["run flood.sim", "list", "doc", "source gears", "gen gears"] {
        assert_eq!(folder.code_on_closed_pipe(arguments), Some(0), "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn failed_reads_and_writes_have_their_codes() {
    let folder = Workspace::with(&[("echo.sim", "read n\nprint(n)")]);
    folder.shell("echo 1 | \"$0\" echo.sim > /dev/full").expect(1, &["sim::io::write"]);
    folder.shell("\"$0\" echo.sim < .").expect(2, &["sim::io::read"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_run_with_130() {
    use crate::support::binary;
    use crate::support::terminal::{CTRL_C, Terminal};

    let folder = Workspace::with(&[("endless.sim", "show(6 * 7)\nloop {}")]);
    let mut command = std::process::Command::new(binary());
    command.arg("endless.sim").current_dir(folder.path());
    let mut terminal = Terminal::start(command, None);
    terminal.sees("42");
    terminal.types(CTRL_C).sees("sim::run::interrupted");
    assert_eq!(terminal.exit_code(), Some(130));
}
