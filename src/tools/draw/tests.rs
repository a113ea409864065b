//! Drawings of the values that small programs show.

use sim_compiler::{lower, validate};
use sim_source::Sources;
use sim_vm::Setup;
use sim_vm::engine::{Engine, Machine};
use sim_vm::input::Input;
use sim_vm::output::Output;
use unicode_width::UnicodeWidthStr;

use super::*;

const SCREEN: Options = Options { color: false, width: 60, height: 16 };

fn for_each_show(program: &str, on_show: impl FnMut(&[View])) {
    let mut sources = Sources::default();
    let id = sources.add("samples.sim", program);
    let program = validate(&sources, id).unwrap().to_ir(lower::Options::default());
    let input = Input::from_reader(String::new(), Box::new(std::io::empty()), false);
    let setup = Setup { screen: Some(Box::new(on_show)), ..Setup::new(input, Output::captured(0)) };
    Machine::new(program, Engine::Interpreter).run(setup).outcome.unwrap();
}

fn for_each_sample(mut on_sample: impl FnMut(&str, &[View])) {
    let program = format!(
        "{}let shared = list(0..100)\n{}show(\"shared 10^62 times\", shared)",
        include_str!("samples.sim"),
        "let shared = [shared] * 100\n".repeat(30),
    );
    for_each_show(&program, |values| {
        on_sample(&values[0].chars().collect::<String>(), &values[1..])
    });
}

#[test]
fn drawings() {
    let mut drawn = String::new();
    for_each_sample(|name, values| drawn += &format!("--- {name}\n{}", draw(values, &SCREEN)));
    insta::assert_snapshot!(drawn);
}

#[test]
fn colour_follows_the_value() {
    let mut drawn = String::new();
    for_each_show("show(grid([[0, 1, 2, 1]]), pos(0, 2))", |values| {
        drawn = draw(values, &Options { color: true, ..SCREEN });
    });
    insta::assert_snapshot!(drawn.replace('\x1b', "␛"));
}

#[test]
fn drawings_fit_every_terminal_and_send_it_no_controls() {
    for_each_sample(|name, values| {
        for (width, height) in [(20, 6), (21, 7), (33, 9), (47, 30), (80, 24), (200, 6)] {
            let options = Options { color: false, width, height };
            let drawn = draw(values, &options);
            let context = format!("{name} in {width} by {height}:\n{drawn}");
            assert!(drawn.lines().all(|line| line.width() <= width), "{context}");
            assert!(!drawn.contains(|ch: char| ch.is_control() && ch != '\n'), "{context}");
            assert!(draw(&values[..1], &options).lines().count() <= height, "{context}");
        }
    });
}
