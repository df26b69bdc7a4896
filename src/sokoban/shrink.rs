//! Makes a board simpler, for shrinking one that a solver fails on.

use std::ops::Range;

use super::board::{Board, Place, places};

/// Simpler boards than `board`, the boldest first: with rows or columns cut out, then with walls
/// taken away.
pub fn simplifications(board: &Board) -> Vec<Board> {
    let (rows, cols) = board.size();
    let mut simpler = Vec::new();
    let mut span = rows.max(cols).next_power_of_two();
    while span > 1 {
        span /= 2;
        let cuts = |length: usize| {
            (0..length).step_by(span).map(move |start| start..(start + span).min(length))
        };
        simpler.extend(cuts(rows).filter_map(|cut| without(board, cut, 0..0)));
        simpler.extend(cuts(cols).filter_map(|cut| without(board, 0..0, cut)));
    }
    let walls: Vec<_> = places(rows, cols).filter(|&place| !board.is_free(place)).collect();
    // On a board that stays large, single walls would take too long to try.
    let mut chunks = vec![
        walls.len().max(1),
        walls.len().div_ceil(8).max(1),
        if walls.len() <= 64 { 1 } else { walls.len() / 32 },
    ];
    chunks.dedup();
    for some in chunks.into_iter().flat_map(|chunk| walls.chunks(chunk)) {
        let mut opened = board.clone();
        some.iter().for_each(|&wall| opened.grid.set_free(wall, true));
        simpler.push(opened);
    }
    simpler
}

/// A piece on what is cut out moves to the next row or column, if that is not taken.
fn without(board: &Board, rows: Range<usize>, cols: Range<usize>) -> Option<Board> {
    let size = (board.grid.rows - rows.len(), board.grid.cols - cols.len());
    let (last_row, last_col) = (size.0.checked_sub(1)?, size.1.checked_sub(1)?);
    let shrink = |at: usize, cut: &Range<usize>| {
        if at < cut.start { at } else { at.saturating_sub(cut.len()).max(cut.start) }
    };
    let grow = |at: usize, cut: &Range<usize>| if at < cut.start { at } else { at + cut.len() };
    let pieces = board.pieces().map(|Place { row, col }| Place {
        row: shrink(row, &rows).min(last_row),
        col: shrink(col, &cols).min(last_col),
    });
    let are_apart = pieces[0] != pieces[1] && pieces[1] != pieces[2] && pieces[0] != pieces[2];
    let is_free =
        |Place { row, col }| board.is_free(Place { row: grow(row, &rows), col: grow(col, &cols) });
    are_apart.then(|| Board::new(size, pieces, board.spelling, is_free))
}
