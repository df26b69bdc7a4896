//! `judge gen`.

use std::io::{self, BufWriter, Write};

use anyhow::{Result, anyhow};

use super::Status;
use super::options::one_of;
use crate::sokoban::Spelling;
use crate::sokoban::generate::{Family, Wish, generate};

/// Print a box-pushing board, made from a seed
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Examples:
  judge gen --seed 7 > cases/new.in
  judge gen --size 100x100 --family rooms --spelling warehouse --solvable
  judge gen --family return --size 5x6")]
pub(super) struct Args {
    /// The same seed gives the same board [default: a random one, shown on stderr]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Rows and columns, such as 10x12; one number makes a square
    #[arg(long, value_name = "ROWSxCOLS", default_value = "10x10", value_parser = size)]
    size: (usize, usize),
    /// The kind of walls; on a `return` board the box must come back to a cell
    #[arg(long, value_name = "NAME", default_value = "random", value_parser = one_of(&Family::NAMED))]
    family: Family,
    /// The letters: `# . S B T` or `S w M P K`
    #[arg(long, value_name = "NAME", default_value = "maze", value_parser = one_of(&Spelling::NAMED))]
    spelling: Spelling,
    /// Only a board that has a solution
    #[arg(long, conflicts_with = "unsolvable")]
    solvable: bool,
    /// Only a board that has none
    #[arg(long)]
    unsolvable: bool,
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let (rows, cols) = text.split_once(['x', 'X', '×', '*', ',']).unwrap_or((text, text));
    rows.trim()
        .parse()
        .ok()
        .zip(cols.trim().parse().ok())
        .ok_or("expected rows and columns, such as 10x12")
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let seed = args.seed.unwrap_or_else(|| {
        let seed = fastrand::u64(..1_000_000);
        _ = writeln!(io::stderr(), "seed {seed}");
        seed
    });
    let solvable = (args.solvable || args.unsolvable).then_some(args.solvable);
    let wish = Wish { size: args.size, family: args.family, spelling: args.spelling, solvable };
    let board = generate(wish, seed).map_err(|why| anyhow!(why))?;
    let mut stdout = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    write!(stdout, "{board}")?;
    stdout.flush()?;
    Ok(Status::Fine)
}
