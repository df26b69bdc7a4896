//! What the judge can do for box pushing with no configuration. Only this file, above the game
//! itself, knows what a board is.

use std::io::{BufReader, Read};

use crate::files::unix_text;
use crate::problem::{Case, Data, Problem};
use crate::sokoban::{Board, BoardError, Spelling, draw, generate, least_pushes, oracle, shrink};

/// How many random boards [`check_against_oracle`] is given besides the cases.
pub const RANDOM_BOARDS: u64 = 2000;

/// Reads a board as it was saved.
pub fn parse(reader: impl Read) -> Result<Board, BoardError> {
    Board::read(BufReader::with_capacity(64 << 10, unix_text(reader)))
}

fn board_of(data: &Data) -> Option<Board> {
    parse(data.open().ok()?.0).ok()
}

/// A drawing of the case with a best solution, if it is a board.
pub fn figure(input: &[u8]) -> Option<String> {
    draw::figure(&parse(input).ok()?)
}

/// The spellings that the cases use, if they are boards.
pub(super) fn spellings(problem: &Problem) -> Vec<Spelling> {
    let some = problem.cases.iter().step_by(problem.cases.len() / 16 + 1);
    let found: Vec<_> = some.filter_map(|case| Some(board_of(&case.input)?.spelling())).collect();
    Spelling::NAMED
        .into_iter()
        .map(|(_, spelling)| spelling)
        .filter(|spelling| found.contains(spelling))
        .collect()
}

/// Why `input` is not a board.
pub(super) fn fault(input: &Data) -> anyhow::Result<Option<String>> {
    Ok(parse(input.open()?.0).err().map(|why| format!("not a box-pushing board: {why}")))
}

/// A board of `size`, which is from 1 to 100.
pub(super) fn generate(spellings: &[Spelling], seed: u64, size: u32) -> Vec<u8> {
    let spelling = spellings[seed as usize % spellings.len()];
    generate::trial(seed, (size as usize + 4).min(100), spelling).to_string().into_bytes()
}

pub(super) fn simplifications(input: &[u8]) -> Vec<Vec<u8>> {
    let simpler = parse(input).map(|board| shrink::simplifications(&board)).unwrap_or_default();
    simpler.iter().map(|board| board.to_string().into_bytes()).collect()
}

/// The expected output for a board.
pub(super) fn answer(input: &[u8], problem: &Problem, by_oracle: bool) -> anyhow::Result<Vec<u8>> {
    let board = parse(input)?;
    let pushes = by_oracle
        .then(|| oracle::least_pushes(&board).ok())
        .flatten()
        .unwrap_or_else(|| least_pushes(&board));
    Ok(format!(
        "{}\n",
        board.spelling().answer(pushes, problem.config.builtin.no_solution.as_deref())
    )
    .into_bytes())
}

/// Whether the built-in solver and the oracle agree on a case, or on random board `number`.
/// `None` if it is no board, or too large for the oracle.
pub fn check_against_oracle(case: Option<&Case>, number: u64) -> Option<bool> {
    let board = match case {
        Some(case) => board_of(&case.input)?,
        None => generate::trial(number, 4 + number as usize % 8, Spelling::Maze),
    };
    Some(oracle::least_pushes(&board).ok()? == least_pushes(&board))
}
