//! A warehouse with one keeper, one box and one target.

use std::fmt::{self, Write};

use super::bits::Bits;

/// The most cells that a board may have.
pub const MAX_CELLS: usize = 25_000_000;

/// The letters that a board is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `S` blocked, `w` free, `M` keeper, `P` box, `K` target.
    Warehouse,
    /// `#` blocked, `.` free, `S` keeper, `B` box, `T` target.
    Maze,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tile {
    Wall,
    Floor,
    Keeper,
    Box,
    Target,
}

impl Tile {
    pub const ALL: [Self; 5] = [Self::Wall, Self::Floor, Self::Keeper, Self::Box, Self::Target];
}

impl Spelling {
    /// Each spelling with its name.
    pub const NAMED: [(&str, Self); 2] = [("maze", Self::Maze), ("warehouse", Self::Warehouse)];

    pub(super) fn letter(self, tile: Tile) -> u8 {
        match self {
            Self::Warehouse => b"SwMPK"[tile as usize],
            Self::Maze => b"#.SBT"[tile as usize],
        }
    }

    /// What is printed by default when the box cannot reach the target.
    pub fn no_solution(self) -> &'static str {
        match self {
            Self::Warehouse => "No solution!",
            Self::Maze => "no solution",
        }
    }

    /// The line that answers a board, without its line end.
    pub fn answer(self, pushes: Option<u32>, no_solution: Option<&str>) -> String {
        match pushes {
            Some(pushes) => pushes.to_string(),
            None => no_solution.unwrap_or(self.no_solution()).to_owned(),
        }
    }
}

/// A side of a cell, and the direction towards it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Towards the first row.
    Up,
    /// Towards the last column.
    Right,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
}

impl Side {
    /// Clockwise from the top.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The side across the cell.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }
}

/// A row and a column, both counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub col: usize,
}

impl Place {
    /// The neighbour on `side`. Past the top or left edge it lies outside every board.
    pub fn step(self, side: Side) -> Self {
        let Self { row, col } = self;
        match side {
            Side::Up => Self { row: row.wrapping_sub(1), col },
            Side::Right => Self { row, col: col.wrapping_add(1) },
            Side::Down => Self { row: row.wrapping_add(1), col },
            Side::Left => Self { row, col: col.wrapping_sub(1) },
        }
    }

    /// The Manhattan distance.
    pub fn distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }
}

impl fmt::Display for Place {
    /// Counted from 1, as people count.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({},{})", self.row + 1, self.col + 1)
    }
}

/// The free cells of a board, one bit each, inside a blocked frame.
///
/// A *cell* is a bit's index. One blocked column serves as the right edge of a row and the left
/// edge of the next, so every cell of the board has all eight neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Grid {
    pub rows: usize,
    pub cols: usize,
    pub free: Bits,
}

impl Grid {
    pub fn blocked(rows: usize, cols: usize) -> Self {
        Self { rows, cols, free: Bits::zeros((rows + 2) * (cols + 1) + 1) }
    }

    #[inline]
    pub fn stride(&self) -> usize {
        self.cols + 1
    }

    /// The number of cells, the frame included.
    pub fn len(&self) -> usize {
        (self.rows + 2) * self.stride() + 1
    }

    pub fn cell(&self, place: Place) -> usize {
        (place.row + 1) * self.stride() + place.col + 1
    }

    pub fn place(&self, cell: usize) -> Place {
        Place { row: cell / self.stride() - 1, col: cell % self.stride() - 1 }
    }

    #[inline]
    pub fn beside(&self, cell: usize, side: Side) -> usize {
        match side {
            Side::Up => cell - self.stride(),
            Side::Right => cell + 1,
            Side::Down => cell + self.stride(),
            Side::Left => cell - 1,
        }
    }

    pub fn is_free(&self, place: Place) -> bool {
        place.row < self.rows && place.col < self.cols && self.free.get(self.cell(place))
    }

    pub fn set_free(&mut self, place: Place, free: bool) {
        self.free.set(self.cell(place), free);
    }
}

/// One instance of the problem. Its `Display` is the input format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(super) grid: Grid,
    pub(super) keeper: Place,
    pub(super) box_at: Place,
    pub(super) target: Place,
    pub(super) spelling: Spelling,
}

impl Board {
    /// A board whose cells are free where `is_free` says so, and under the three pieces.
    pub fn new(
        (rows, cols): (usize, usize),
        [keeper, box_at, target]: [Place; 3],
        spelling: Spelling,
        mut is_free: impl FnMut(Place) -> bool,
    ) -> Self {
        let mut grid = Grid::blocked(rows, cols);
        for place in places(rows, cols) {
            grid.set_free(place, is_free(place));
        }
        for piece in [keeper, box_at, target] {
            grid.set_free(piece, true);
        }
        Self { grid, keeper, box_at, target, spelling }
    }

    /// Rows and columns.
    pub fn size(&self) -> (usize, usize) {
        (self.grid.rows, self.grid.cols)
    }

    /// The keeper, the box and the target.
    pub fn pieces(&self) -> [Place; 3] {
        [self.keeper, self.box_at, self.target]
    }

    /// The letters that it was read in, and is written in.
    pub fn spelling(&self) -> Spelling {
        self.spelling
    }

    /// Whether `place` is on the board and not blocked.
    pub fn is_free(&self, place: Place) -> bool {
        self.grid.is_free(place)
    }

    pub(super) fn tile(&self, place: Place) -> Tile {
        match place {
            _ if place == self.keeper => Tile::Keeper,
            _ if place == self.box_at => Tile::Box,
            _ if place == self.target => Tile::Target,
            _ if self.is_free(place) => Tile::Floor,
            _ => Tile::Wall,
        }
    }
}

/// Every place of a `rows` × `cols` board, in reading order.
pub(super) fn places(rows: usize, cols: usize) -> impl Iterator<Item = Place> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| Place { row, col }))
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (rows, cols) = self.size();
        writeln!(f, "{rows} {cols}")?;
        for place in places(rows, cols) {
            f.write_char(self.spelling.letter(self.tile(place)).into())?;
            if place.col + 1 == cols {
                f.write_char('\n')?;
            }
        }
        Ok(())
    }
}
