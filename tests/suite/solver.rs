//! The built-in solver, its explanations and its generator.

use std::collections::HashSet;

use boxjudge::sokoban::generate::{Family, Wish, generate, trial};
use boxjudge::sokoban::level::Level;
use boxjudge::sokoban::{Board, Place, Side, Spelling, least_pushes, oracle, solution};

use crate::support::{Lab, PROJECT, Run, utf16};

const EXAMPLE: &str = "7 6\n#.....\n.T....\n.#..#.\n......\n..#...\n#SB..#\n#.....\n";

#[track_caller]
fn agrees(board: &Board) {
    assert_eq!(Ok(least_pushes(board)), oracle::least_pushes(board), "\n{board}");
}

/// Every board of up to `most` cells, in every shape; returns how many.
fn check_every_board(most: usize) -> usize {
    let mut boards = 0;
    for (rows, cols) in (1..=most).flat_map(|rows| (1..=most / rows).map(move |cols| (rows, cols)))
    {
        let cells = rows * cols;
        for pieces in
            (0..cells.pow(3)).map(|code| [code % cells, code / cells % cells, code / cells / cells])
        {
            let taken = pieces.iter().fold(0_u32, |taken, cell| taken | 1 << cell);
            let pieces = pieces.map(|cell| Place { row: cell / cols, col: cell % cols });
            for free in
                (0..1_u32 << cells).filter(|free| taken.count_ones() == 3 && free & taken == taken)
            {
                agrees(&Board::new((rows, cols), pieces, Spelling::Maze, |place| {
                    free >> (place.row * cols + place.col) & 1 == 1
                }));
                boards += 1;
            }
        }
    }
    boards
}

/// Wide boards cross the 64-cell words that the solver works in.
fn random_boards(count: u64) -> impl Iterator<Item = Board> {
    (0..count).map(|seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let size = if seed % 50 == 0 {
            (rng.usize(2..6), rng.usize(55..140))
        } else {
            (rng.usize(3..13), rng.usize(3..13))
        };
        let family = [Family::Random, Family::Random, Family::Dense, Family::Rooms][rng.usize(..4)];
        generate(
            Wish {
                size,
                family,
                spelling: Spelling::Maze,
                solvable: (seed % 3 == 0 && size.0 * size.1 > 20).then_some(true),
            },
            seed,
        )
        .unwrap()
    })
}

#[test]
fn the_solver_agrees_with_the_oracle() {
    assert!(check_every_board(9) > 100_000);
    random_boards(20_000).for_each(|board| agrees(&board));
}

#[test]
#[ignore = "takes minutes: cargo test --release -- --ignored exhaustive"]
fn exhaustive_agreement_with_the_oracle() {
    println!("{} boards of up to 16 cells", check_every_board(16));
    random_boards(1_000_000).for_each(|board| agrees(&board));
}

#[test]
fn every_path_wins_the_game_in_the_least_pushes() {
    for board in random_boards(3000).chain((0..300).map(|seed| trial(seed, 6, Spelling::Warehouse)))
    {
        let (moves, least) = (solution::moves(&board), least_pushes(&board));
        let mut game =
            boxjudge::sokoban::game::Game::new(Level::of_board(String::new(), board.clone()));
        for step in moves.iter().flatten() {
            let before = game.counts().1;
            assert!(
                game.step(step.towards) && game.counts().1 == before + usize::from(step.is_push),
                "\n{board}"
            );
        }
        assert_eq!(game.is_won().then_some(game.counts().1 as u32), least, "\n{board}");
    }
}

#[test]
fn boards_are_read_as_people_save_them() {
    let warehouse = EXAMPLE
        .replace('S', "M")
        .replace('#', "S")
        .replace('.', "w")
        .replace('B', "P")
        .replace('T', "K");
    for clean in [EXAMPLE, &warehouse] {
        let spaced: String = clean.chars().flat_map(|letter| [letter, ' ']).collect();
        let forms = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\n\n"),
            spaced,
            clean.to_lowercase(),
            clean.to_uppercase(),
            clean.trim().into(),
            format!("\u{feff}\n{clean}\x1a"),
        ];
        for bytes in forms.map(String::into_bytes).into_iter().chain([utf16(clean)]) {
            assert_eq!(
                Lab::new().write("board", bytes).judge("solve board").exits(0).stdout,
                "7\n"
            );
        }
    }
}

#[test]
fn a_bad_board_gets_its_line_column_and_cause() {
    let boards = [
        ("2 3\nSB.\nT.\n", "line 3, column 3: the row is too short"),
        ("1 3\nSBT.\n", "line 2, column 4: the row is too long"),
        ("1 4\nSB?T\n", "line 2, column 3: unknown letter '?'"),
        ("1 4\nSBwT\n", "line 2, column 3: unknown letter 'w'"),
        ("1 4\nSBBT\n", "line 2, column 3: a second box"),
        ("1 4\nSSBT\n", "line 2, column 2: a second keeper"),
        ("1 3\n.BT\n", "no keeper"),
        ("1 x\nSBT\n", "line 1, column 3: the first line must be"),
        ("1 3\nSBT\n...\n", "line 3, column 1: an extra row"),
        ("2 3\nSBT\n", "too few rows"),
        ("5001 5000\n", "25 million"),
        ("99999999999999999999999 99999999999999999999999\n", "25 million"),
        ("", "line 1, column 1"),
    ];
    for (board, message) in boards {
        Lab::new()
            .write("board", board)
            .judge("solve board")
            .exits(2)
            .says("board: line")
            .says(message);
    }
}

#[test]
fn damaged_boards_and_levels_never_panic() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut read = 0;
    for round in 0..30_000 {
        let mut text =
            if round % 2 == 0 { EXAMPLE } else { "; 1\n#####\n#@$.#\n#####\n" }.as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..text.len());
            text.splice(
                at..at + rng.usize(..2),
                rng.choice(*b"#.SBTw@$*+ \n\r07\xe4\xff").filter(|_| rng.bool()),
            );
        }
        if let Ok(board) = Board::read(&text[..]) {
            agrees(&board);
            assert_eq!(Board::read(board.to_string().as_bytes()).as_ref(), Ok(&board));
            read += 1;
        }
        for level in Level::read_set(&String::from_utf8_lossy(&text)).into_iter().flatten() {
            let mut game = boxjudge::sokoban::game::Game::new(level);
            (0..8).for_each(|_| _ = game.step(Side::ALL[rng.usize(..4)]));
            assert_eq!(game.best_moves().is_some(), game.pushes_left().flatten().is_some());
        }
    }
    assert!(read > 1000);
}

#[test]
fn answers_go_where_they_are_asked_for() {
    let lab = Lab::new();
    lab.write("input.txt", "1 3\nPMK\n").judge("solve --files").exits(0);
    assert_eq!(lab.read("output.txt"), "No solution!\n");
    assert_eq!(lab.judge("solve input.txt --no-solution -1").stdout, "-1\n");
    let piped = Run::of(
        lab.write("board", EXAMPLE)
            .command("solve")
            .stdin(std::fs::File::open(lab.path("board")).unwrap()),
    );
    assert_eq!(piped.stdout, "7\n");
}

#[test]
fn the_search_is_explained() {
    let lab = Lab::new();
    lab.write("board", "2 10\n..#..STB..\n...#.##...\n");
    insta::assert_snapshot!(
        lab.judge("solve board --trace --show --path --tree tree.dot").exits(0).stdout
            + &lab.read("tree.dot")
    );
    let capped = lab
        .judge(&format!("solve {PROJECT}/cases/maze/large-serpentine.in --tree - --tree-nodes 30"))
        .says("the first 30 of");
    assert_eq!(capped.stdout.matches(" -> ").count(), 29);
}

#[test]
fn generated_boards_are_as_wished() {
    let lab = Lab::new();
    for (family, _) in Family::NAMED {
        for wish in
            ["--solvable", "--unsolvable"].into_iter().take(if family == "return" { 1 } else { 2 })
        {
            let arguments =
                format!("gen --seed 5 --size 23x31 --spelling warehouse --family {family} {wish}");
            let text = lab.judge(&arguments).exits(0).stdout;
            let board = Board::read(text.as_bytes()).unwrap();
            assert_eq!(
                (board.size(), board.spelling(), least_pushes(&board).is_some()),
                ((23, 31), Spelling::Warehouse, wish == "--solvable")
            );
            assert_eq!(lab.judge(&arguments).stdout, text);
        }
    }
    lab.judge("gen --size 1x2").exits(2).says("from 3 to 25 million cells");
    for seed in 0..20 {
        let board = generate(
            Wish {
                size: (9, 12),
                family: Family::Return,
                spelling: Spelling::Maze,
                solvable: None,
            },
            seed,
        )
        .unwrap();
        let (mut at, mut visited) = (board.pieces()[1], HashSet::new());
        let returns = solution::pushes(&board).unwrap().into_iter().any(|towards| {
            visited.insert(at);
            at = at.step(towards);
            visited.contains(&at)
        });
        assert!(returns, "\n{board}");
    }
}

#[test]
fn solving_overwrites_neither_the_board_nor_stdout() {
    let lab = Lab::new();
    lab.write("board", "1 3\nSBT\n")
        .judge("solve board --tree ./board")
        .exits(2)
        .says("the board itself");
    assert_eq!(lab.judge("solve board --output -").exits(0).stdout, "1\n");
    assert_eq!(lab.list(""), ["board"]);
}
