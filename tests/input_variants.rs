//! Input as people save it gives the clean answer, and input that is wrong is shown where it is.

mod support;

use support::Ran;
use support::workspace::Workspace;

const GEARS: &str = "10101111\n01111101\n11001110\n00000010\n2\n3 -1\n1 1\n";
const DICE: &str = "2 3 5\n4 1 2\n6 1 1\n";
const DIAGONAL: &str = "1\n3 -45\n1 2 3\n4 5 6\n7 8 9\n";

fn run(program: &str, input: impl AsRef<[u8]>) -> Ran {
    let folder = Workspace::with(&[("case.in", input.as_ref()), ("p.sim", program.as_bytes())]);
    let name = if program.contains(' ') { "p.sim" } else { program };
    folder.sim(&format!("run {name} --input case.in"))
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn ordinary_variants_give_the_clean_answer() {
    for (puzzle, clean) in [("gears", GEARS), ("dice-2", DICE), ("diagonal-rotation", DIAGONAL)] {
        let expected = run(puzzle, clean);
        assert!(!expected.expect(0, &[]).stdout.is_empty() && expected.stderr.is_empty());
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let line_ends =
            ["\r\n", "\r", "\n\n", " \t\n  ", "\u{200b}\n"].map(|it| clean.replace('\n', it));
        let spaces = ["\t", "   ", "\u{a0}", "\u{3000}"].map(|it| clean.replace(' ', it));
        let others = [
            format!("\u{feff}{clean}"),
            format!("\n\n{clean}\n\n"),
            format!("{clean}\x1a"),
            clean.replace('-', "\u{2212}"),
            clean.replace('\n', " "),
            clean.trim_end().to_owned(),
        ];
        let texts = line_ends.into_iter().chain(spaces).chain(others).map(String::into_bytes);
        for bytes in
            texts.chain([utf16(&windows, u16::to_le_bytes), utf16(&windows, u16::to_be_bytes)])
        {
            assert_eq!(run(puzzle, &bytes), expected, "{:?}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn bad_input_is_shown_at_its_place() {
    for (puzzle, input, place, message) in [
        ("gears", GEARS.replace("01111101", "0111110"), "2:8", "has 7 items, but needs 8"),
        ("gears", GEARS.replace("01111101", "011111010"), "2:9", "more than 8 items"),
        ("gears", GEARS.replace("3 -1", "5 -1"), "6:1", "from 1 to 4, found 5"),
        ("gears", GEARS.replace("3 -1", "3 0"), "6:3", "expected -1 or 1, found 0"),
        ("gears", GEARS.replace("1 1\n", ""), "6:5", "the input ends"),
        ("diagonal-rotation", DIAGONAL.replace("3 -45", "4 -45"), "2:1", "`4` does not meet"),
        ("diagonal-rotation", DIAGONAL.replace("-45", "50"), "2:3", "`50` does not meet"),
        ("diagonal-rotation", DIAGONAL.replace("4 5 6", "4 5"), "4:4", "row 2 has 2 cells"),
        ("diagonal-rotation", DIAGONAL.replace("1 2 3", "1 2 3 3"), "3:7", "row 1 has more than 3"),
        ("dice-2", DICE.replace("6 1 1", "6 one 1"), "3:3", "found `one`"),
        ("dice-2", DICE.replace("6 1 1\n", ""), "2:6", "2 rows, but the input ends after 1"),
        ("dice-2", DICE.replace("2 3 5", "1000000000 3 5"), "3:6", "the input ends after 2"),
        ("dice-2", String::new(), "1:1", "the input is empty"),
    ] {
        run(puzzle, input).expect(4, &[&format!("case.in:{place}]"), message, "read "]);
    }
}

#[test]
fn ambiguous_input_is_refused_with_its_cause() {
    for (input, cause) in [
        (DICE.replace(' ', ","), "commas"),
        (DICE.replace(' ', ", "), "commas"),
        (DICE.replace(' ', ";"), "semicolons"),
        (DICE.replace("4 1 2", "[4, 1, 2]"), "brackets"),
        (DICE.replace("4 1 2", "412"), "`digit`"),
        (DICE.replace('5', "1,000"), "group digits"),
        (DICE.replace('5', "5.0"), "no decimals"),
        (DICE.replace('5', "５"), "full-width"),
        (DICE.replace('5', "–5"), "not a minus sign"),
        (DICE.replace('5', "9223372036854775808"), "64-bit"),
        (format!("예제 입력 1\n{DICE}"), "title"),
    ] {
        run("dice-2", input).expect(4, &[cause]);
    }
    for bytes in [utf16(DICE, u16::to_le_bytes), b"\xbf\xb9\xc1\xa6\n2 2 1".to_vec()] {
        run("dice-2", bytes).expect(4, &["line 1", "save the input as UTF-8"]);
    }
}

#[test]
fn doubtful_input_gets_one_warning_of_each_kind() {
    let ran = run("read xs: list(3)\nprint(xs)", "01 02 -9223372036854775808\n4 5");
    assert_eq!(ran.expect(0, &["case.in:2:1]"]).stdout, "1 2 -9223372036854775808\n");
    assert_eq!(
        ["input::leading_zero", "input::left_over"].map(|it| ran.stderr.matches(it).count()),
        [1, 1]
    );
}

#[test]
fn places_stay_right_and_messages_short_far_into_a_long_input() {
    let row = "7 ".repeat(100_000);
    let sum = "read xs: list(..)\nprint(xs.sum)";
    let ran = run(sum, format!("{}{row}점 {row}", "1\r\n".repeat(70_000)));
    assert!(ran.expect(4, &["case.in:70001:200001]", "item 170001"]).stderr.len() < 2000);
    let ran = run("read n, xs: list(..)\nrequire xs.len == n", format!("5\n\n  8 {row}"));
    ran.expect(4, &["case.in:3:3]", "8 7 7"]);
    let gap = " \n".repeat(200_000);
    let ran = run(
        "read n\nprint(at_end())\nread rest: list(.., line)\nprint(rest.len)",
        format!("1{gap}x"),
    );
    assert_eq!(ran.stdout, "false\n200000\n");
}
