//! Each pass alone, on IR that is written out in `tests.txt`.

use super::*;

#[test]
fn each_pass_gives_the_code_that_its_cases_show() {
    let passes = [COSTLY, NEEDED, TIDYING].concat();
    let mut untested: Vec<_> = passes.iter().map(|pass| pass.0).collect();
    let mut wrong = Vec::new();
    for case in include_str!("tests.txt").split("\n--- ").skip(1) {
        let (title, rest) = case.split_once('\n').unwrap();
        let name = title.split_once(':').unwrap().0;
        let (before, after) = rest.split_once("becomes\n").unwrap_or((rest, rest));
        let mut program = sim_ir::assemble(before).unwrap();
        assert_eq!(sim_ir::verify(&program), Ok(()), "{title}");
        run(&[*passes.iter().find(|pass| pass.0 == name).unwrap()], &mut program, 0);
        if program.to_string().trim() != after.trim() {
            wrong.push(format!("{title}, but it becomes\n{program}"));
        }
        untested.retain(|&other| other != name);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(untested.is_empty(), "{untested:?}");
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "the pass `careless` has broken the IR"]
fn a_pass_that_breaks_the_code_is_named() {
    let mut program = sim_ir::assemble("fn f -> scalar\nr0 = copy 1\nreturn r0").unwrap();
    run(&[("careless", |function, _| _ = function.code.remove(0))], &mut program, 0);
}
