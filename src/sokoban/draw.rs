//! Boards with a solution drawn on them.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;

use colored::Colorize;

use super::board::{Board, Place, Tile};
use super::solution::{self, Move};

/// The most rows and columns of one picture of [`push_by_push`].
const WINDOW: (usize, usize) = (24, 38);
/// The most rows and columns of a [`figure`].
const FIGURE: usize = 100;
const FIGURE_MOVES: usize = 200;

/// The `room` indices out of `length` that have `focus` nearest their middle.
pub fn window(length: usize, room: usize, focus: usize) -> Range<usize> {
    let start = focus.saturating_sub(room / 2).min(length.saturating_sub(room));
    start..length.min(start + room)
}

/// The board in its own letters with the box's route as arrows, and the moves under it. `None` if
/// there is no solution or the board is too large to look at.
pub fn figure(board: &Board) -> Option<String> {
    let (rows, cols) = board.size();
    let moves = Some(board).filter(|_| rows.max(cols) <= FIGURE).and_then(solution::moves)?;
    let pushes: Vec<_> = moves.iter().filter(|step| step.is_push).collect();
    let (mut arrows, mut box_at) = (HashMap::new(), board.box_at);
    for push in &pushes {
        arrows
            .entry(box_at)
            .and_modify(|arrow| *arrow = b'+')
            .or_insert(b"^>v<"[push.towards as usize]);
        box_at = box_at.step(push.towards);
    }
    let mut text = String::new();
    for row in 0..rows {
        text.extend((0..cols).map(|col| Place { row, col }).map(|place| {
            let arrow = arrows.get(&place).filter(|_| board.tile(place) == Tile::Floor);
            char::from(arrow.copied().unwrap_or(board.spelling.letter(board.tile(place))))
        }));
        text.push('\n');
    }
    let letters: String = moves.iter().take(FIGURE_MOVES).map(|step| step.letter()).collect();
    let more = if moves.len() > FIGURE_MOVES { "…" } else { "" };
    let noun = if pushes.len() == 1 { "push" } else { "pushes" };
    Some(format!("{text}{} {noun}: {letters}{more}", pushes.len()))
}

/// Draws the start, and the board after each push of `moves`.
pub fn push_by_push(board: &Board, moves: &[Move], out: &mut dyn Write) -> io::Result<()> {
    let mut now = board.clone();
    writeln!(out, "{}", "start".bold())?;
    picture(&now, out)?;
    for (number, steps) in (1..).zip(moves.split_inclusive(|step| step.is_push)) {
        for step in steps {
            now.keeper = now.keeper.step(step.towards);
            if step.is_push {
                now.box_at = now.box_at.step(step.towards);
            }
        }
        let letters: String = steps.iter().map(|step| step.letter()).collect();
        writeln!(out, "{} {letters}", format!("push {number}:").bold())?;
        picture(&now, out)?;
    }
    Ok(())
}

fn picture(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    let (rows, cols) = board.size();
    let (shown_rows, shown_cols) =
        (window(rows, WINDOW.0, board.box_at.row), window(cols, WINDOW.1, board.box_at.col));
    if shown_rows.len() < rows || shown_cols.len() < cols {
        let [rows, cols] =
            [&shown_rows, &shown_cols].map(|range| format!("{}-{}", range.start + 1, range.end));
        writeln!(out, "{}", format!("rows {rows}, columns {cols}").dimmed())?;
    }
    for row in shown_rows {
        for place in shown_cols.clone().map(|col| Place { row, col }) {
            let letter = char::from(board.spelling.letter(board.tile(place))).to_string();
            let letter = match board.tile(place) {
                Tile::Wall => letter.bright_black().reversed(),
                Tile::Floor => letter.dimmed(),
                Tile::Keeper => letter.cyan().bold(),
                Tile::Box if place == board.target => letter.green().bold().reversed(),
                Tile::Box => letter.yellow().bold().reversed(),
                Tile::Target => letter.red().bold(),
            };
            write!(out, " {letter}")?;
        }
        writeln!(out)?;
    }
    writeln!(out)
}
