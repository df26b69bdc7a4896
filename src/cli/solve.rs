//! `judge solve`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::Status;
use super::options::{Colour, is_stdout, write_to};
use crate::files::{self, shown};
use crate::report::console::choose_colours;
use crate::sokoban::{self, Board, draw, explain, oracle, solution};
use crate::verify::boards;

const TREE_NODES: u32 = 500;

/// Solve a box-pushing board: print the least number of pushes
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  judge solve cases/maze/sample/01.in
  judge solve --show --path board.txt
  judge solve --trace --tree search.dot board.txt")]
pub(super) struct Args {
    /// The board, in either spelling [default: stdin]
    file: Option<PathBuf>,
    /// Read input.txt and write output.txt
    #[arg(long)]
    files: bool,
    /// Write the answer to FILE instead of stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to print when there is no solution [default: that of the board's spelling]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    no_solution: Option<String>,
    /// After the answer, print a best solution in LURD letters; capitals are pushes
    #[arg(long)]
    path: bool,
    /// Draw a best solution push by push
    #[arg(long)]
    show: bool,
    /// Print each node taken from the heap, and the live nodes after it
    #[arg(long)]
    trace: bool,
    /// Write the search tree for Graphviz; - is stdout
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// The most nodes that --tree writes
    #[arg(long, value_name = "N", default_value_t = TREE_NODES, value_parser = clap::value_parser!(u32).range(1..))]
    tree_nodes: u32,
    /// Answer with the brute-force oracle instead (boards of up to 16,384 cells)
    #[arg(long)]
    oracle: bool,
}

fn read_board(path: Option<&Path>) -> Result<Board> {
    match path.filter(|path| *path != "-") {
        Some(path) => {
            boards::parse(File::open(path).with_context(|| format!("cannot read {}", shown(path)))?)
                .with_context(|| shown(path))
        }
        None => boards::parse(io::stdin()).context("stdin"),
    }
}

pub(super) fn run(args: &Args, colour: Colour) -> Result<Status> {
    let source = args.file.as_deref().or(args.files.then_some("input.txt".as_ref()));
    let board = read_board(source)?;
    for path in
        args.tree.iter().chain(&args.output).filter(|path| path.is_file() && !is_stdout(path))
    {
        ensure!(
            source.is_none_or(|source| source.canonicalize().ok() != path.canonicalize().ok()),
            "{} is the board itself: name another file to write",
            shown(path)
        );
    }
    let tree_takes_stdout = args.tree.as_deref().is_some_and(is_stdout);
    ensure!(
        !tree_takes_stdout || !(args.path || args.show || args.trace),
        "--tree - takes stdout for itself: give it a file, to use --path, --show or --trace too"
    );
    write_to(args.tree.as_ref(), |out| explain::tree(&board, args.tree_nodes as usize, out))?;
    let mut stdout = BufWriter::new(io::stdout().lock());
    if args.trace {
        explain::trace(&board, &mut stdout)?;
    }
    let moves = (args.path || args.show).then(|| solution::moves(&board)).flatten();
    if let Some(moves) = moves.as_ref().filter(|_| args.show) {
        choose_colours(io::stdout(), colour.forced());
        draw::push_by_push(&board, moves, &mut stdout)?;
    }

    let pushes = match args.oracle {
        true => oracle::least_pushes(&board)
            .map_err(|_| anyhow!("the oracle takes boards of up to {} cells", oracle::MAX_CELLS))?,
        false => sokoban::least_pushes(&board),
    };
    let answer = board.spelling().answer(pushes, args.no_solution.as_deref());
    match args.output.as_deref().or(args.files.then_some("output.txt".as_ref())) {
        Some(path) if !is_stdout(path) => files::replace(path, |out| writeln!(out, "{answer}"))?,
        _ if tree_takes_stdout => {}
        _ => writeln!(stdout, "{answer}")?,
    }
    if let Some(moves) = moves.filter(|_| args.path) {
        writeln!(stdout, "{}", moves.iter().map(|step| step.letter()).collect::<String>())?;
    }
    stdout.flush()?;
    Ok(Status::Fine)
}
