//! What each bundled puzzle promises of its input: layout, limits and structure. None of it uses sim.

use std::collections::BTreeSet;

use crate::lines::{Board, Limits, Lines, number};

pub fn array_ops(input: &mut Lines) {
    let [height, width, operations] = input.numbers([2..=100, 2..=100, 1..=1000]);
    assert!(height % 2 == 0 && width % 2 == 0);
    input.board(height, width, 1..=100_000_000);
    input.row(operations, 1..=6);
}

pub fn baby_shark(input: &mut Lines) {
    let n = input.one(2..=20);
    let sea = input.board(n, n, 0..=9);
    assert_eq!((count(&sea, 7..=8), count(&sea, 9..=9)), (0, 1));
}

pub fn blizzard(input: &mut Lines) {
    let [n, spells] = input.numbers([3..=49, 1..=100]);
    assert_eq!(n % 2, 1);
    let board = input.board(n, n, 0..=3);
    let (mut row, mut column) = (n / 2, n / 2);
    assert_eq!(board[row as usize][column as usize], 0);
    let legs = [(0, -1), (1, 0), (0, 1), (-1, 0)].into_iter().cycle().enumerate();
    let steps = legs.flat_map(|(leg, step)| std::iter::repeat_n(step, leg / 2 + 1));
    let mut chain = Vec::new();
    for (down, right) in steps.take((n * n - 1) as usize) {
        (row, column) = (row + down, column + right);
        chain.push(board[row as usize][column as usize]);
    }
    assert!(chain.is_sorted_by_key(|&marble| marble == 0), "the chain has a gap");
    assert!(chain.chunk_by(|a, b| a == b).all(|run| run[0] == 0 || run.len() < 4));
    input.table(spells, [1..=4, 1..=(n - 1) / 2]);
}

pub fn block_groups(input: &mut Lines) {
    let [n, colours] = input.numbers([1..=20, 1..=5]);
    input.board(n, n, -1..=colours);
}

pub fn cameras(input: &mut Lines) {
    let [height, width] = input.numbers([1..=8, 1..=8]);
    assert!(count(&input.board(height, width, 0..=6), 1..=5) <= 8);
}

pub fn conveyor(input: &mut Lines) {
    let [n, worn] = input.numbers([2..=100, 1..=200]);
    assert!(worn <= 2 * n);
    input.row(2 * n, 1..=1000);
}

pub fn cubing(input: &mut Lines) {
    for _ in 0..input.one(1..=100) {
        let moves = input.one(1..=1000);
        for turn in input.words(moves) {
            let face_and_way = turn.as_bytes();
            assert!(matches!(face_and_way, [b'U' | b'D' | b'F' | b'B' | b'L' | b'R', b'+' | b'-']));
        }
    }
}

pub fn diagonal_rotation(input: &mut Lines) {
    for _ in 0..input.one(1..=10) {
        let [n, angle] = input.numbers([1..=499, -360..=360]);
        assert!(n % 2 == 1 && angle % 45 == 0);
        input.board(n, n, 1..=1_000_000);
    }
}

pub fn dice_1(input: &mut Lines) {
    let [height, width, row, column, moves] =
        input.numbers([1..=20, 1..=20, 0..=19, 0..=19, 1..=1000]);
    assert_eq!(input.board(height, width, 0..=9)[row as usize][column as usize], 0);
    input.row(moves, 1..=4);
}

pub fn dice_2(input: &mut Lines) {
    let [height, width, _] = input.numbers([2..=20, 2..=20, 1..=1000]);
    input.board(height, width, 1..=9);
}

pub fn discs(input: &mut Lines) {
    let [n, slots, commands] = input.numbers([2..=50, 2..=50, 1..=50]);
    input.board(n, slots, 1..=1000);
    input.table(commands, [2..=n, 0..=1, 1..=slots - 1]);
}

pub fn dust(input: &mut Lines) {
    let [height, width, _] = input.numbers([6..=50, 6..=50, 1..=1000]);
    let room = input.board(height, width, -1..=1000);
    let upper = room.iter().position(|row| row[0] == -1).expect("no purifier");
    assert!(count(&room, -1..=-1) == 2 && room[upper + 1][0] == -1);
    assert!(upper >= 2 && upper + 4 <= room.len());
}

pub fn fireballs(input: &mut Lines) {
    let [n, count, _] = input.numbers([4..=50, 0..=2500, 1..=1000]);
    let balls = input.table(count, [1..=n, 1..=n, 1..=1000, 1..=1000, 0..=7]);
    assert!(all_differ(balls.iter().map(|ball| (ball[0], ball[1]))));
}

pub fn firestorm(input: &mut Lines) {
    let [level, spells] = input.numbers([2..=6, 1..=1000]);
    input.board(1 << level, 1 << level, 0..=100);
    input.row(spells, 0..=level);
}

pub fn gears(input: &mut Lines) {
    gear_train(input, 4, 100);
}

pub fn gears_2(input: &mut Lines) {
    let gears = input.one(1..=1000);
    gear_train(input, gears, 1000);
}

fn gear_train(input: &mut Lines, gears: i64, most_commands: i64) {
    for _ in 0..gears {
        input.chars(8, "01");
    }
    let commands = input.one(1..=most_commands);
    assert!(input.table(commands, [1..=gears, -1..=1]).iter().all(|&[_, way]| way != 0));
}

pub fn laboratory(input: &mut Lines) {
    let [height, width] = input.numbers([3..=8, 3..=8]);
    let lab = input.board(height, width, 0..=2);
    assert!((2..=10).contains(&count(&lab, 2..=2)) && count(&lab, 0..=0) >= 3);
}

pub fn layer_rotation(input: &mut Lines) {
    let [height, width, _] = input.numbers([2..=300, 2..=300, 1..=1000]);
    assert_eq!(height.min(width) % 2, 0);
    input.board(height, width, 1..=100_000_000);
}

pub fn marbles(input: &mut Lines) {
    let [height, width] = input.numbers([3..=10, 3..=10]);
    let mut maze = String::new();
    for row in 1..=height {
        let line = input.chars(width, if row == 1 || row == height { "#" } else { "#.ORB" });
        assert!(line.starts_with('#') && line.ends_with('#'));
        maze += line;
    }
    assert_eq!(['O', 'R', 'B'].map(|piece| maze.matches(piece).count()), [1; 3]);
}

pub fn population(input: &mut Lines) {
    let [n, low, high] = input.numbers([1..=50, 1..=100, 1..=100]);
    assert!(low <= high);
    let mut people = input.board(n, n, 0..=100);
    for _ in 0..=2000 {
        let past = people.clone();
        let unions = regions(&past, |a, b| (low..=high).contains(&(a - b).abs()));
        if unions.iter().all(|union| union.len() == 1) {
            return;
        }
        for union in unions {
            let total: i64 = union.iter().map(|&(row, column)| past[row][column]).sum();
            union
                .iter()
                .for_each(|&(row, column)| people[row][column] = total / union.len() as i64);
        }
    }
    panic!("people move for more than 2000 days");
}

pub fn rain_clouds(input: &mut Lines) {
    let [n, commands] = input.numbers([2..=50, 1..=100]);
    input.board(n, n, 0..=100);
    input.table(commands, [1..=8, 1..=50]);
}

pub fn rotation_order(input: &mut Lines) {
    let [height, width, operations] = input.numbers([3..=50, 3..=50, 1..=6]);
    input.board(height, width, 1..=100);
    for [row, column, reach] in input.table(operations, [1..=height, 1..=width, 1..=24]) {
        assert!(reach < row.min(column) && row + reach <= height && column + reach <= width);
    }
}

pub fn slide_2048(input: &mut Lines) {
    let n = input.one(1..=20);
    let board = input.board(n, n, 0..=1024);
    assert!(board.concat().iter().all(|&tile| tile != 1 && tile.count_ones() <= 1));
    assert!(count(&board, 2..=1024) > 0);
}

pub fn snake(input: &mut Lines) {
    let n = input.one(2..=100);
    let apples = input.one(0..=100);
    assert!(all_differ(input.table(apples, [1..=n, 1..=n]).into_iter().chain([[1, 1]])));
    let mut time = 0;
    for _ in 0..input.one(1..=100) {
        let turn = input.words(2);
        time = number(turn[0], &(time + 1..=10_000));
        assert!(matches!(turn[1], "L" | "D"));
    }
}

pub fn stickers(input: &mut Lines) {
    let [_, _, stickers] = input.numbers([1..=40, 1..=40, 1..=100]);
    for _ in 0..stickers {
        let [height, width] = input.numbers([1..=10, 1..=10]);
        let sticker = input.board(height, width, 0..=1);
        let mut pieces = regions(&sticker, |a, b| a == b);
        pieces.retain(|piece| sticker[piece[0].0][piece[0].1] == 1);
        assert_eq!(pieces.len(), 1, "a sticker is in one piece");
        let (rows, columns): (BTreeSet<_>, BTreeSet<_>) = pieces[0].iter().copied().unzip();
        assert_eq!((rows.len() as i64, columns.len() as i64), (height, width));
    }
}

pub fn teen_shark(input: &mut Lines) {
    let sea = input.board(4, 8, 1..=16).concat();
    assert!(all_differ(sea.chunks(2).map(|fish| fish[0])));
    assert!(sea.chunks(2).all(|fish| fish[1] <= 8));
}

pub fn tornado(input: &mut Lines) {
    let n = input.one(3..=499);
    assert_eq!(n % 2, 1);
    assert_eq!(input.board(n, n, 0..=1000)[n as usize / 2][n as usize / 2], 0);
}

pub fn vacuum(input: &mut Lines) {
    let [height, width] = input.numbers([3..=50, 3..=50]);
    let [row, column, _] = input.numbers([0..=height - 1, 0..=width - 1, 0..=3]);
    let room = input.board(height, width, 0..=1);
    assert_eq!(room[row as usize][column as usize], 0);
    assert!(!room[0].contains(&0) && !room[height as usize - 1].contains(&0));
    assert!(room.iter().all(|row| row[0] == 1 && row[width as usize - 1] == 1));
}

fn count(board: &Board, values: Limits) -> usize {
    board.iter().flatten().filter(|value| values.contains(value)).count()
}

fn all_differ<T: Ord>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    items.all(|item| seen.insert(item))
}

/// The groups of cells that are joined through sides whose two values are `linked`.
fn regions(board: &Board, linked: impl Fn(i64, i64) -> bool) -> Vec<Vec<(usize, usize)>> {
    let (height, width) = (board.len(), board[0].len());
    let mut seen = vec![vec![false; width]; height];
    let mut regions = Vec::new();
    for (row, column) in (0..height * width).map(|cell| (cell / width, cell % width)) {
        if std::mem::replace(&mut seen[row][column], true) {
            continue;
        }
        let mut region = vec![(row, column)];
        let mut done = 0;
        while let Some(&(r, c)) = region.get(done) {
            done += 1;
            for (y, x) in [(r.wrapping_sub(1), c), (r + 1, c), (r, c.wrapping_sub(1)), (r, c + 1)] {
                if y < height && x < width && !seen[y][x] && linked(board[r][c], board[y][x]) {
                    seen[y][x] = true;
                    region.push((y, x));
                }
            }
        }
        regions.push(region);
    }
    regions
}
