//! One function that breaks each rule, and some that come close.

use crate::{assemble, verify};

/// `r0` is an int and `r1` a list of ints. A `;` ends a line.
fn verdict(code: &str) -> Result<(), String> {
    let text = format!("fn f scalar sequence[int] -> scalar\n{}", code.replace(';', "\n"));
    verify(&assemble(&text).unwrap())
}

#[test]
fn code_that_breaks_a_rule_is_refused() {
    for (code, problem) in [
        ("return r2", "r2 may not have been assigned"),
        ("jump L0 if < r0 0; r2 = copy 1; L0:; return r2", "r2 may not have been assigned"),
        ("loop; jump L0 if < r0 0; r2 = copy 1; end; L0:; return r2", "r2 may not have"),
        (
            "jump L0 if < r0 0; r2 = copy 1; jump L1; L0:; jump L1 if < r0 -1; r2 = copy 2; L1:; return r2",
            "r2 may not have been assigned",
        ),
        ("L0:; jump L0", "it jumps backward"),
        ("jump L0; loop; L0:; end", "enters a loop"),
        ("loop; jump L0; end; loop; L0:; end", "enters a loop"),
        ("L0:; L0:; return 0", "bound twice"),
        ("jump L0 if < r0 0; return 0", "never bound"),
        ("loop; return 0", "never ended"),
        ("end", "no loop is open"),
        ("r2 = copy 0", "runs off its end"),
        ("r2 = len r0; return r2", "cannot take (scalar)"),
        ("r2 = add r1 8; return r2", "it takes (scalar, scalar), not (sequence[int], scalar)"),
        ("r2 = load pos.1 r1 0; return r2", "cannot take (sequence[int], scalar)"),
        ("store char.0 r1 0 65; return 0", "cannot take"),
        ("store int.0 r1 0 r1; return 0", "it takes (sequence[int], scalar, scalar)"),
        ("release 0; return 0", "cannot take (scalar)"),
        ("r0 = copy r1; return 0", "r0 changes its type"),
        ("r2 = select r0 r1 0; return 0", "it takes (scalar, sequence[int], sequence[int])"),
        ("r2 = unshare r1; return 0", "must assign the register that it reads"),
        ("native print int r1; return 0", "it takes (scalar)"),
        ("native pick r0; return 0", "results should be 1"),
        ("return r1", "it takes (scalar)"),
    ] {
        let found = verdict(code).expect_err(code);
        assert!(found.contains(problem), "{code}: {found}");
    }
}

#[test]
fn code_that_keeps_the_rules_passes() {
    for code in [
        "jump L0 if < r0 0; r2 = copy 1; jump L1; L0:; r2 = copy 2; L1:; return r2",
        "loop; r2 = len r1; jump L0 if < r0 r2; end; L0:; return r2",
        "jump L0 if < r0 0; fail; release r7; L0:; r1 = unshare r1; store int.0 r1 0 r0; return 0",
        "loop; end",
    ] {
        assert_eq!(verdict(code), Ok(()), "{code}");
    }
}

#[test]
fn a_function_is_displayed_as_it_was_written() {
    let text = "\
fn sum sequence[pos] -> scalar
  r1 = len r0
  r2 = copy 0
  bounded loop
    jump L0 if >= r2 r1
    r3 = load pos.1 r0 r2
    r2 = checked + r2 r3
  end
 L0:
  return r2
";
    assert_eq!(assemble(text).unwrap().to_string(), text);
}
