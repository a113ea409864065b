//! Laws of the built-ins, and their agreement with plain reference code, on seeded random values.
#![cfg(test)]

use std::collections::{BTreeMap, VecDeque};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Pos = (i64, i64);

/// Clockwise from north.
const STEPS: [Pos; 8] = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];

/// Its cells in reading order.
#[derive(Clone, Debug)]
struct Board {
    height: i64,
    width: i64,
    cells: BTreeMap<Pos, i64>,
}

fn board(height: i64, width: i64, values: i64) -> impl Strategy<Value = Board> {
    vec(0..values, (height * width) as usize).prop_map(move |cells| {
        let positions = (0..height).flat_map(|r| (0..width).map(move |c| (r, c)));
        Board { height, width, cells: positions.zip(cells).collect() }
    })
}

fn boards(values: i64) -> impl Strategy<Value = Board> {
    (1..8i64, 1..8i64).prop_flat_map(move |(height, width)| board(height, width, values))
}

fn odd_squares() -> impl Strategy<Value = Board> {
    (0..4i64).prop_flat_map(|half| board(2 * half + 1, 2 * half + 1, 100))
}

fn plus(p: Pos, step: Pos, times: i64) -> Pos {
    (p.0 + step.0 * times, p.1 + step.1 * times)
}

impl Board {
    /// Runs code that finds the board in `g`.
    fn run(&self, code: &str) -> Vec<i64> {
        let cells: Vec<_> = self.cells.values().map(i64::to_string).collect();
        let input = format!("{} {}\n{}", self.height, self.width, cells.join(" "));
        run(&format!("read h, w, g: grid(h, w)\n{code}"), &input)
    }

    fn values(&self) -> Vec<i64> {
        self.cells.values().copied().collect()
    }

    fn wrap(&self, p: Pos) -> Pos {
        (p.0 % self.height, p.1 % self.width)
    }

    /// Each position that is reached, in order, with the way to it.
    fn search(&self, start: Pos, every: usize, may: impl Fn(Pos, Pos) -> bool) -> Vec<Vec<Pos>> {
        let mut ways = vec![vec![start]];
        let mut done = 0;
        while let Some(way) = ways.get(done).cloned() {
            let from = way[way.len() - 1];
            for to in STEPS.iter().step_by(every).map(|&step| plus(from, step, 1)) {
                let is_new = ways.iter().all(|way| way.last() != Some(&to));
                if self.cells.contains_key(&to) && is_new && may(from, to) {
                    ways.push([&way[..], &[to]].concat());
                }
            }
            done += 1;
        }
        ways
    }

    fn flood(&self, start: Pos, every: usize) -> Vec<Pos> {
        let ways = self.search(start, every, |from, to| self.cells[&from] == self.cells[&to]);
        ways.iter().map(|way| way[way.len() - 1]).collect()
    }

    fn with_lines_rotated(&self, lines: &[Vec<Pos>], k: i64) -> Vec<i64> {
        let mut turned = self.clone();
        for (i, target) in (0..).zip(lines) {
            let source = &lines[(i - k).rem_euclid(lines.len() as i64) as usize];
            turned
                .cells
                .extend(target.iter().zip(source).map(|(to, from)| (*to, self.cells[from])));
        }
        turned.values()
    }
}

/// The integers that a program prints.
fn run(program: &str, input: &str) -> Vec<i64> {
    let mut output = Vec::new();
    let report = sim::run("law.sim", program, input.as_bytes(), &mut output);
    assert_eq!(report.exit_code(), 0, "{program}\n{report}");
    String::from_utf8(output).unwrap().split_whitespace().map(|it| it.parse().unwrap()).collect()
}

fn numbers(positions: &[Pos]) -> Vec<i64> {
    positions.iter().flat_map(|p| [p.0, p.1]).collect()
}

/// The name of every so-many of the eight dirs.
fn dirs(every: usize) -> &'static str {
    if every == 1 { "dirs8" } else { "dirs4" }
}

/// Every list of `k` indexes below `n`, in lexicographic order.
fn index_lists(n: usize, k: usize) -> Vec<Vec<usize>> {
    (0..k).fold(vec![Vec::new()], |lists, _| {
        lists.iter().flat_map(|list| (0..n).map(move |i| [&list[..], &[i]].concat())).collect()
    })
}

/// Does one operation to the reference, and gives the same as a statement about `xs`.
fn operate(xs: &mut VecDeque<i64>, (operation, k, x): (u8, i64, i64)) -> String {
    let at = k.rem_euclid(xs.len().max(1) as i64) as usize;
    let mut statement = |code: String, change: &dyn Fn(&mut VecDeque<i64>)| {
        change(xs);
        code
    };
    match operation {
        0 => statement(format!("xs.push({x})"), &|xs| xs.push_back(x)),
        1 => statement(format!("xs.push_front({x})"), &|xs| xs.push_front(x)),
        2 => statement("_ = xs.pop() ?? 0".into(), &|xs| _ = xs.pop_back()),
        3 => statement("_ = xs.pop_front() ?? 0".into(), &|xs| _ = xs.pop_front()),
        4 => statement(format!("xs.insert({at}, {x})"), &|xs| xs.insert(at, x)),
        5 => statement(format!("_ = xs.remove_at({at}) ?? 0"), &|xs| _ = xs.remove(at)),
        6 => statement("xs.reverse()".into(), &|xs| xs.make_contiguous().reverse()),
        7 => statement("xs.sort()".into(), &|xs| xs.make_contiguous().sort_unstable()),
        8 => statement(format!("xs.resize({}, {x})", k.abs()), &|xs| {
            xs.resize(k.unsigned_abs() as usize, x);
        }),
        9 => statement(format!("xs.shift({k}, {x})"), &|xs| {
            let moved = |i: i64| usize::try_from(i - k).ok().and_then(|i| xs.get(i).copied());
            *xs = (0..xs.len() as i64).map(|i| moved(i).unwrap_or(x)).collect();
        }),
        _ => statement(format!("xs.rotate({k})"), &|xs| xs.rotate_right(at)),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_quarter_turn_is_clockwise_and_four_are_none(g in boards(100)) {
        let columns = (0..g.width).flat_map(|c| (0..g.height).rev().map(move |r| (r, c)));
        let turned: Vec<_> = columns.map(|p| g.cells[&p]).collect();
        let printed = g.run("print(g.rotated(90))\nrepeat 4 { g.rotate(90) }\nprint(g.height, g)");
        prop_assert_eq!(printed, [turned, vec![g.height], g.values()].concat());
    }

    #[test]
    fn spokes_turn_clockwise_and_eight_turns_are_none(g in odd_squares(), k in -20..20i64) {
        let half = g.height / 2;
        let spokes = STEPS.map(|step| (1..=half).map(|i| plus((half, half), step, i)).collect());
        let code = format!("print(g.rotated_spokes(45 * {k}))\nrepeat 8 {{ g.rotate_spokes(45) }}\nprint(g)");
        prop_assert_eq!(g.run(&code), [g.with_lines_rotated(&spokes, k), g.values()].concat());
    }

    #[test]
    fn rolls_are_undone_by_their_reverses(rolls in vec(0..4usize, 1..12)) {
        // The faces that go round in a roll toward each side, each taking the place of the next.
        let cycles = [[0, 1, 5, 4], [0, 2, 5, 3], [0, 4, 5, 1], [0, 3, 5, 2]];
        let mut faces = [1, 2, 3, 4, 5, 6];
        for cycle in rolls.iter().map(|&side| cycles[side]) {
            let old = faces;
            (0..4).for_each(|i| faces[cycle[(i + 1) % 4]] = old[cycle[i]]);
        }
        let code = format!("let cube, rolls = die(), dirs4[{rolls:?}]
            for d in rolls {{ cube.roll(d) }}
            print(cube)
            for d in rolls.reversed {{ cube.roll(d.back) }}
            print(cube)");
        prop_assert_eq!(run(&code, ""), [faces, [1, 2, 3, 4, 5, 6]].concat());
    }

    #[test]
    fn a_die_reaches_24_orientations(faces in Just(vec![1, 2, 3, 4, 5, 6]).prop_shuffle()) {
        let code = format!("let cube = die({faces:?})
            let reached = bfs([cube], c => [c.rolled(d) for d in dirs4]).keys
            print(reached.len, int(reached == cube.orientations))");
        prop_assert_eq!(run(&code, ""), [24, 1]);
    }

    #[test]
    fn regions_are_floods_that_partition_the_grid(g in boards(3), every in 1..3usize) {
        let mut seen = Vec::new();
        let mut expected = Vec::new();
        for &p in g.cells.keys() {
            if !seen.contains(&p) {
                let region = g.flood(p, every);
                expected.extend([vec![region.len() as i64], numbers(&region)].concat());
                seen.extend(region);
            }
        }
        let code = format!("for region in g.regions({0}) {{ print(region.len, region) }}
            print(int(g.regions({0}).flatten.sorted == g.positions))", dirs(every));
        prop_assert_eq!(g.run(&code), [expected, vec![1]].concat());
    }

    #[test]
    fn searches_go_breadth_first(g in boards(4), ends in [(0..8i64, 0..8i64), (0..8i64, 0..8i64)], every in 1..3usize) {
        let [start, goal] = ends.map(|p| g.wrap(p));
        let dirs = dirs(every);
        let ways = g.search(start, every, |from, to| g.cells[&to] <= g.cells[&from] + 1);
        let by_end: BTreeMap<_, _> = ways.iter().map(|way| (way[way.len() - 1], way)).collect();
        let distances = by_end.iter().flat_map(|(p, way)| [p.0, p.1, way.len() as i64 - 1]).collect();
        let route = by_end.get(&goal).map_or(Vec::new(), |way| numbers(way));
        let code = format!("print(g.flood(pos{start:?}, {dirs}), -1)
            print(g.distances(pos{start:?}, {dirs}, (p, q) => g[q] <= g[p] + 1), -1)
            print(g.route(pos{start:?}, pos{goal:?}, {dirs}, (p, q) => g[q] <= g[p] + 1) ?? [])");
        prop_assert_eq!(g.run(&code), [numbers(&g.flood(start, every)), distances, route].join(&-1));
    }

    #[test]
    fn lines_rotate_all_at_once(g in boards(100), lines in vec(vec((0..8i64, 0..8i64), 3), 1..5), k in -9..9i64) {
        let lines: Vec<Vec<_>> = lines.iter().map(|line| line.iter().map(|&p| g.wrap(p)).collect()).collect();
        let code = format!("print(g.rotated_lines({}, {k}))", format!("{lines:?}").replace('(', "pos("));
        prop_assert_eq!(g.run(&code), g.with_lines_rotated(&lines, k));
    }

    #[test]
    fn the_inward_spiral_turns_right_at_every_obstacle(g in boards(1)) {
        let mut spiral = vec![(0, 0)];
        let mut heading = 2;
        while spiral.len() < g.cells.len() {
            let next = plus(spiral[spiral.len() - 1], STEPS[heading], 1);
            if g.cells.contains_key(&next) && !spiral.contains(&next) {
                spiral.push(next);
            } else {
                heading = (heading + 2) % 8;
            }
        }
        prop_assert_eq!(g.run("print(g.spiral())"), numbers(&spiral));
    }

    #[test]
    fn the_outward_spiral_skips_what_is_outside(g in boards(1), start in (0..8i64, 0..8i64), side in 0..4i64, turn in prop_oneof![Just(1i64), Just(-1)]) {
        let mut spiral = vec![g.wrap(start)];
        for leg in 0..40 {
            for _ in 0..=leg / 2 {
                let step = STEPS[2 * (side + turn * leg).rem_euclid(4) as usize];
                spiral.push(plus(spiral[spiral.len() - 1], step, 1));
            }
        }
        spiral.retain(|p| g.cells.contains_key(p));
        let code = format!("print(g.spiral(pos{:?}, dirs4[{side}], 90 * {turn}))", spiral[0]);
        prop_assert_eq!(g.run(&code), numbers(&spiral));
    }

    #[test]
    fn tilting_slides_cells_until_none_can_move(g in boards(4), side in 0..4usize) {
        let mut tilted = g.clone();
        for &p in g.cells.keys().cycle().take(8 * g.cells.len()) {
            let value = tilted.cells[&p];
            let next = plus(p, STEPS[2 * side], 1);
            if value != 1 && tilted.cells.get(&next) == Some(&0) {
                tilted.cells.extend([(p, 0), (next, value)]);
            }
        }
        prop_assert_eq!(g.run(&format!("print(g.tilted(dirs4[{side}], 0, 1))")), tilted.values());
    }

    #[test]
    fn arrangements_come_in_the_order_of_their_indexes(xs in vec(0..9i64, 0..6), k in 0..5usize) {
        let printed = |keeps: fn(&[usize]) -> bool| {
            let lists = index_lists(xs.len(), k).into_iter().filter(|list| keeps(list));
            lists.flat_map(|list| list.into_iter().map(|i| xs[i]).chain([-1])).collect::<Vec<_>>()
        };
        let expected = [
            printed(|list| (0..list.len()).all(|i| !list[..i].contains(&list[i]))),
            printed(|list| list.is_sorted_by(|a, b| a < b)),
            printed(|_| true),
        ];
        let code = format!("let xs: list = {xs:?}
            for chosen in xs.permutations({k}) {{ print(chosen, -1) }}
            print(-2)
            for chosen in xs.combinations({k}) {{ print(chosen, -1) }}
            print(-2)
            for chosen in cartesian([xs] * {k}) {{ print(chosen, -1) }}");
        prop_assert_eq!(run(&code, ""), expected.join(&-2));
    }

    #[test]
    fn lists_and_rings_are_deques_and_their_copies_stay(operations in vec((0..14u8, -12..12i64, 0..99i64), 1..30), kind in "list|ring") {
        let mut xs = VecDeque::from([1, 2, 3]);
        let mut expected = Vec::<i64>::new();
        let mut code = format!("let xs = {kind}([1, 2, 3])\n");
        for operation in operations {
            // With a copy around, the operation takes its other path.
            if operation.2 % 3 == 0 {
                expected.extend(xs.iter().chain(&[-1]));
                code += &format!("let old = xs\n{}\nprint(old, -1)\n", operate(&mut xs, operation));
            } else {
                code += &format!("{}\n", operate(&mut xs, operation));
            }
            expected.extend(xs.iter().chain(&[-1]));
            code += "print(xs, -1)\n";
        }
        prop_assert_eq!(run(&code, ""), expected);
    }

    #[test]
    fn changing_a_copy_never_changes_the_original(g in boards(100), p in (0..8i64, 0..8i64)) {
        let (r, c) = g.wrap(p);
        let code = format!("let original = (g, g.rows, dict([(0, g.map(x => [x]))]))
            let copy = original
            copy.0[{r}, ..] += 1
            copy.1[{r}][{c}] = -1
            copy.2[0][{r}, {c}].push(-1)
            copy.2[0].rotate(90)
            print(g, original, int(copy.0 != g and copy.1 != g.rows and copy.2 != original.2))");
        prop_assert_eq!(g.run(&code), [g.values().repeat(3), vec![0], g.values(), vec![1]].concat());
    }
}
