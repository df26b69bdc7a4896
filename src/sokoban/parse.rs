//! Reads a board as it streams in, so that only its bits are ever held.

use std::fmt;
use std::io::BufRead;

use super::board::{Board, Grid, MAX_CELLS, Place, Spelling, Tile};

const HEADER: &str = "the first line must be the numbers of rows and columns, such as `7 11`";

/// Why a text is not a board, and where.
#[derive(Debug, PartialEq, Eq)]
pub struct BoardError {
    at: Position,
    cause: String,
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.at.line, self.at.column, self.cause)
    }
}

impl std::error::Error for BoardError {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Position {
    line: usize,
    column: usize,
}

impl Position {
    fn error(self, cause: impl ToString) -> BoardError {
        BoardError { at: self, cause: cause.to_string() }
    }
}

impl Board {
    /// Reads UTF-8 text in either spelling and either letter case, skipping blanks.
    pub fn read(reader: impl BufRead) -> Result<Self, BoardError> {
        let mut text = Scanner { reader, next: Position { line: 1, column: 1 } };
        let (rows, cols) = text.header()?;
        let mut body = Body::new(rows, cols);
        loop {
            text.plain_cells(&mut body)?;
            match text.sign()? {
                None => return body.finish(text.next),
                Some(('\n', at)) => body.end_line(at)?,
                Some((letter, _)) if is_blank(letter) => {}
                Some((letter, at)) => body.letter(letter, at)?,
            }
        }
    }
}

/// Ctrl-Z ends files saved by DOS tools; the zero-width signs come with pasted text.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\x1a' | '\u{feff}' | '\u{200b}')
}

struct Scanner<R> {
    reader: R,
    next: Position,
}

impl<R: BufRead> Scanner<R> {
    fn buffer(&mut self) -> Result<&[u8], BoardError> {
        self.reader.fill_buf().map_err(|error| self.next.error(error))
    }

    fn byte(&mut self) -> Result<Option<u8>, BoardError> {
        let byte = self.buffer()?.first().copied();
        self.reader.consume(usize::from(byte.is_some()));
        Ok(byte)
    }

    fn sign(&mut self) -> Result<Option<(char, Position)>, BoardError> {
        let at = self.next;
        let Some(first) = self.byte()? else { return Ok(None) };
        let mut sign = char::from(first);
        if !first.is_ascii() {
            let mut bytes = vec![first];
            for _ in 1..first.leading_ones().min(4) {
                bytes.extend(self.byte()?);
            }
            sign = String::from_utf8_lossy(&bytes).chars().next().unwrap_or(sign);
        }
        self.next = match sign {
            '\n' => Position { line: at.line + 1, column: 1 },
            _ => Position { column: at.column + 1, ..at },
        };
        Ok(Some((sign, at)))
    }

    fn header(&mut self) -> Result<(usize, usize), BoardError> {
        let mut numbers = Vec::new();
        let mut number = None;
        let mut start = None;
        loop {
            let (sign, at) =
                self.sign()?.ok_or_else(|| self.next.error(HEADER)).or_else(|end| {
                    // A header with no line end is still a header; the missing rows are reported.
                    if number.is_some() { Ok(('\n', self.next)) } else { Err(end) }
                })?;
            match sign.to_digit(10) {
                Some(digit) if numbers.len() < 2 => {
                    start.get_or_insert(at);
                    let tens = number.unwrap_or(0_usize).saturating_mul(10);
                    number = Some(tens.saturating_add(digit as usize));
                }
                _ if is_blank(sign) => numbers.extend(number.take()),
                _ => return Err(at.error(HEADER)),
            }
            if let ('\n', &[rows, cols]) = (sign, numbers.as_slice()) {
                let at = start.unwrap_or(at);
                return match rows.saturating_mul(cols) {
                    0 => Err(at.error("a board needs at least one row and one column")),
                    1..=MAX_CELLS => Ok((rows, cols)),
                    _ => Err(at.error(format!(
                        "{rows} × {cols} is too large: the limit is 25 million cells"
                    ))),
                };
            }
        }
    }

    /// The fast path: takes the walls and floors at the front of the buffer, 64 at a time.
    fn plain_cells(&mut self, body: &mut Body) -> Result<(), BoardError> {
        let Some(spelling) = body.spelling.filter(|_| body.next.row < body.grid.rows) else {
            return Ok(());
        };
        let [wall, floor] = [Tile::Wall, Tile::Floor].map(|tile| spelling.letter(tile));
        let buffer = self.buffer()?;
        let row = &buffer[..buffer.len().min(body.grid.cols - body.next.col)];
        if row.get(1) == Some(&b' ') {
            return Ok(());
        }
        let first_cell = body.grid.cell(body.next);
        let mut taken = 0;
        for chunk in row.chunks(64) {
            let mut block = [wall; 64];
            block[..chunk.len()].copy_from_slice(chunk);
            let (floors, plain) = classify(&block, wall, floor);
            body.grid.free.include(first_cell + taken, floors);
            taken += plain.min(chunk.len());
            if plain < 64 {
                break;
            }
        }
        self.reader.consume(taken);
        self.next.column += taken;
        body.next.col += taken;
        Ok(())
    }
}

/// How many letters at the front of `block` are walls or floors, after the mask of those floors.
#[inline]
fn classify(block: &[u8; 64], wall: u8, floor: u8) -> (u64, usize) {
    // Only bit 5 tells a letter's two cases apart.
    let case = if wall.is_ascii_alphabetic() { 0x20 } else { 0 };
    let floors = block.map(|letter| u8::from(letter | case == floor | case));
    let walls = block.map(|letter| u8::from(letter | case == wall | case));
    let mask = pack(&floors);
    if floors.iter().zip(&walls).fold(1, |all, (floor, wall)| all & (floor | wall)) == 1 {
        return (mask, 64);
    }
    let plain = (mask | pack(&walls)).trailing_ones();
    (mask & !(u64::MAX << plain), plain as usize)
}

/// Packs bytes that are 0 or 1 into bits; the multiplication gathers eight at once.
#[inline]
fn pack(flags: &[u8; 64]) -> u64 {
    flags.as_chunks().0.iter().enumerate().fold(0, |mask, (index, &eight)| {
        mask | u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index)
    })
}

struct Body {
    grid: Grid,
    next: Place,
    spelling: Option<Spelling>,
    /// The first two `S` seen while the spelling is unknown: walls, or one keeper too many.
    undecided: Vec<(Place, Position)>,
    pieces: [Option<(Place, Position)>; 3],
}

const PIECES: [(Tile, &str); 3] =
    [(Tile::Keeper, "keeper"), (Tile::Box, "box"), (Tile::Target, "target")];

fn tile_of(letter: char, spelling: Spelling) -> Option<Tile> {
    let is_it = |&tile: &Tile| char::from(spelling.letter(tile)).eq_ignore_ascii_case(&letter);
    Tile::ALL.into_iter().find(is_it)
}

impl Body {
    fn new(rows: usize, cols: usize) -> Self {
        Self {
            grid: Grid::blocked(rows, cols),
            next: Place { row: 0, col: 0 },
            spelling: None,
            undecided: Vec::new(),
            pieces: [None; 3],
        }
    }

    fn letter(&mut self, letter: char, at: Position) -> Result<(), BoardError> {
        let Grid { rows, cols, .. } = self.grid;
        if self.next.row == rows {
            return Err(at.error(format!("an extra row: the header says {rows} rows")));
        }
        let place = self.next;
        self.next.col += 1;
        let tile = self.tile(letter, at)?;
        if place.col == cols {
            return Err(at.error(format!("the row is too long: the header says {cols} columns")));
        }
        match tile {
            Some(tile) => self.put(tile, place, at)?,
            None if self.undecided.len() < 2 => self.undecided.push((place, at)),
            None => {}
        }
        Ok(())
    }

    /// `None` for an `S` that comes before any letter that tells the spelling.
    fn tile(&mut self, letter: char, at: Position) -> Result<Option<Tile>, BoardError> {
        if self.spelling.is_none() {
            match [Spelling::Warehouse, Spelling::Maze].map(|each| tile_of(letter, each)) {
                [Some(_), Some(_)] => return Ok(None),
                [Some(_), None] => self.spelling = Some(Spelling::Warehouse),
                [None, Some(_)] => {
                    self.spelling = Some(Spelling::Maze);
                    for (place, at) in std::mem::take(&mut self.undecided) {
                        self.put(Tile::Keeper, place, at)?;
                    }
                }
                [None, None] => {}
            }
        }
        self.spelling.and_then(|spelling| tile_of(letter, spelling)).map(Some).ok_or_else(|| {
            let known = match self.spelling {
                Some(Spelling::Warehouse) => "this board is written in S w M P K",
                Some(Spelling::Maze) => "this board is written in # . S B T",
                None => "a board is written in S w M P K or in # . S B T",
            };
            at.error(format!("unknown letter {letter:?}: {known}"))
        })
    }

    fn put(&mut self, tile: Tile, place: Place, at: Position) -> Result<(), BoardError> {
        self.grid.set_free(place, tile != Tile::Wall);
        for (slot, (piece, name)) in self.pieces.iter_mut().zip(PIECES) {
            if piece == tile
                && let Some((_, Position { line, column })) = slot.replace((place, at))
            {
                let cause =
                    format!("a second {name}: the first is at line {line}, column {column}");
                return Err(at.error(cause));
            }
        }
        Ok(())
    }

    fn end_line(&mut self, at: Position) -> Result<(), BoardError> {
        match (self.next.col, self.grid.cols) {
            (0, _) => {}
            (cells, cols) if cells == cols => self.next = Place { row: self.next.row + 1, col: 0 },
            (cells, cols) => {
                let cause = format!("the row is too short: {cells} cells, the header says {cols}");
                return Err(at.error(cause));
            }
        }
        Ok(())
    }

    fn finish(mut self, end: Position) -> Result<Board, BoardError> {
        self.end_line(end)?;
        let (found, rows) = (self.next.row, self.grid.rows);
        if found < rows {
            return Err(end.error(format!("too few rows: {found}, the header says {rows}")));
        }
        let spelling = self.spelling.unwrap_or(Spelling::Warehouse);
        let [keeper, box_at, target] = [0, 1, 2].map(|index| {
            let (tile, name) = PIECES[index];
            let letter = char::from(spelling.letter(tile));
            let missing = || end.error(format!("the board has no {name} (`{letter}`)"));
            self.pieces[index].map(|(place, _)| place).ok_or_else(missing)
        });
        Ok(Board { keeper: keeper?, box_at: box_at?, target: target?, grid: self.grid, spelling })
    }
}
