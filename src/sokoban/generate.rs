//! Makes boards from a seed.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::board::{Board, MAX_CELLS, Place, Side, Spelling};
use super::reach::{self, Reach};
use super::{least_pushes, solution};

/// How many cells are drawn in all before a wish is given up as impossible.
const CELL_BUDGET: usize = 60_000_000;
const MOST_TRIES: usize = 2_000_000;
/// The longest side of the part of a board that makes the box return.
const LOOP_SIDE: usize = 7;

/// The kind of walls that a board has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Scattered walls, from none to many.
    Random,
    /// No walls.
    Open,
    /// A tenth of the cells are walls.
    Sparse,
    /// A quarter of the cells are walls.
    Dense,
    /// Square rooms with doors.
    Rooms,
    /// Lanes that the box must travel from end to end.
    Serpentine,
    /// Every best solution brings the box back to a cell that it has been on.
    Return,
}

impl Family {
    /// Each family with its name.
    pub const NAMED: [(&str, Self); 7] = [
        ("random", Self::Random),
        ("open", Self::Open),
        ("sparse", Self::Sparse),
        ("dense", Self::Dense),
        ("rooms", Self::Rooms),
        ("serpentine", Self::Serpentine),
        ("return", Self::Return),
    ];
}

/// The board that is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Wish {
    /// Rows and columns.
    pub size: (usize, usize),
    /// Its walls.
    pub family: Family,
    /// Its letters.
    pub spelling: Spelling,
    /// Whether it has a solution; `None` for either.
    pub solvable: Option<bool>,
}

/// The same seed always gives the same board. The error says why there is none.
pub fn generate(wish: Wish, seed: u64) -> Result<Board, String> {
    let (rows, cols) = wish.size;
    let cells = rows.saturating_mul(cols);
    if !(3..=MAX_CELLS).contains(&cells) {
        return Err(format!("a board has from 3 to 25 million cells, not {rows} × {cols}"));
    }
    let rng = &mut Rng::with_seed(seed);
    let board = match (wish.family, wish.solvable) {
        (Family::Return, Some(false)) => {
            return Err("a board on which the box must return has a solution".to_owned());
        }
        (Family::Return, _) => returning(wish, rng),
        _ => (0..(CELL_BUDGET / cells).clamp(20, MOST_TRIES / 10)).find_map(|tries| {
            let mut board = draw(wish, rng);
            // Large boards nearly always have a solution, unless the target is walled in.
            if wish.solvable == Some(false) && tries >= 10 {
                let fence = [Side::Up, Side::Left]
                    .map(|side| if rng.bool() { side } else { side.opposite() });
                for place in fence.into_iter().flat_map(|side| {
                    [
                        board.target.step(side),
                        board.target.step(side.opposite()).step(side.opposite()),
                    ]
                }) {
                    if wish.family != Family::Open
                        && board.is_free(place)
                        && !board.pieces().contains(&place)
                    {
                        board.grid.set_free(place, false);
                    }
                }
            }
            wish.solvable
                .is_none_or(|solvable| solvable == least_pushes(&board).is_some())
                .then_some(board)
        }),
    };
    board.ok_or_else(|| {
        format!("found no such board of {rows} × {cols}: try another size or family")
    })
}

/// A board for trying a solver on, of at most `side` × `side`. Some aim at the box's return.
pub fn trial(seed: u64, side: usize, spelling: Spelling) -> Board {
    let rng = &mut Rng::with_seed(seed);
    loop {
        let mut size = (rng.usize(1..=side.max(3)), rng.usize(1..=side.max(3)));
        let (family, solvable) = match rng.u8(..16) {
            0..=1 if side >= 5 => {
                let rows = rng.usize(3..=side.min(6));
                size = (rows, (30 / rows).min(side));
                (Family::Return, None)
            }
            0..=9 => (Family::Random, Some(true)),
            10 => (Family::Rooms, None),
            11 => (Family::Dense, Some(true)),
            _ => (Family::Random, None),
        };
        if let Ok(board) = generate(Wish { size, family, spelling, solvable }, rng.u64(..)) {
            return board;
        }
    }
}

fn draw(wish: Wish, rng: &mut Rng) -> Board {
    let (rows, cols) = wish.size;
    let mut pieces = [Place { row: 0, col: 0 }; 3];
    while pieces[0] == pieces[1] || pieces[1] == pieces[2] || pieces[0] == pieces[2] {
        pieces = pieces.map(|_| Place { row: rng.usize(..rows), col: rng.usize(..cols) });
    }
    let mut scatter = |percent: RangeInclusive<u32>| {
        let percent = rng.u32(percent);
        Board::new(wish.size, pieces, wish.spelling, |_| rng.u32(..100) >= percent)
    };
    match wish.family {
        Family::Random => scatter(0..=35),
        Family::Open => scatter(0..=0),
        Family::Sparse => scatter(10..=10),
        Family::Dense => scatter(25..=25),
        Family::Return => scatter(15..=35),
        Family::Rooms => {
            let (pitch, salt) = (rng.usize(4..=8), rng.u64(..));
            Board::new(wish.size, pieces, wish.spelling, |Place { row, col }| {
                let (across, down) = (row % pitch == pitch - 1, col % pitch == pitch - 1);
                let mut wall = Rng::with_seed(
                    salt ^ (((row / pitch) << 33 | (col / pitch) << 1) as u64 | u64::from(across)),
                );
                let is_door = wall.u8(..10) < 8
                    && wall.usize(1..pitch - 2) == if across { col } else { row } % pitch;
                !(across || down) || (across != down && is_door)
            })
        }
        Family::Serpentine => {
            if rows >= 3 && cols >= 4 && wish.solvable != Some(false) {
                pieces = [
                    Place { row: 0, col: 0 },
                    Place { row: 1, col: 1 },
                    Place { row: rows - 1, col: rng.usize(1..cols - 1) },
                ];
            }
            Board::new(wish.size, pieces, wish.spelling, |Place { row, col }| {
                row % 4 != 3
                    || row + 3 >= rows
                    || if row % 8 == 3 { col + 3 >= cols } else { col < 3 }
            })
        }
    }
}

/// Such boards are rare, so a small one is searched for, fenced in, and set in a larger one.
fn returning(wish: Wish, rng: &mut Rng) -> Option<Board> {
    let (rows, cols) = wish.size;
    let size = (rows.min(LOOP_SIDE), cols.min(if rows < 3 { 2 * LOOP_SIDE } else { LOOP_SIDE }));
    let size = if cols < 3 { (rows.min(2 * LOOP_SIDE), cols) } else { size };
    let small = (0..MOST_TRIES).map(|_| draw(Wish { size, ..wish }, rng)).find(must_return)?;
    let (top, left) = (rng.usize(..=rows - size.0), rng.usize(..=cols - size.1));
    let pieces = small.pieces().map(|place| Place { row: place.row + top, col: place.col + left });
    Some(Board::new(wish.size, pieces, wish.spelling, |Place { row, col }| {
        let is_near = (top..top + size.0 + 2).contains(&(row + 1))
            && (left..left + size.1 + 2).contains(&(col + 1));
        if is_near {
            small.is_free(Place { row: row.wrapping_sub(top), col: col.wrapping_sub(left) })
        } else {
            rng.u8(..5) > 0
        }
    }))
}

/// Whether no best solution keeps the box off the cells that it has been on.
fn must_return(board: &Board) -> bool {
    if least_pushes(board).is_none_or(|least| least as usize == board.box_at.distance(board.target))
    {
        return false;
    }
    let Some((pushes, side)) = solution::pushes(board).zip(reach::first_side(board)) else {
        return false;
    };
    let (mut reach, start) = (Reach::new(&board.grid), board.grid.cell(board.box_at));
    let mut routes = vec![(vec![start], side)];
    while let Some((route, side)) = routes.pop() {
        let cell = route[route.len() - 1];
        let left = board.grid.place(cell).distance(board.target);
        if route.len() - 1 + left > pushes.len() {
            continue;
        }
        if left == 0 {
            return false;
        }
        let (sides, free) = reach.sides(cell, side);
        for towards in Side::ALL {
            let ahead = board.grid.beside(cell, towards);
            if sides >> towards.opposite() as u8 & free >> towards as u8 & 1 == 1
                && !route.contains(&ahead)
            {
                routes.push(([&route[..], &[ahead]].concat(), towards.opposite()));
            }
        }
    }
    true
}
