//! The search as a lab report shows it: the heap step by step, and the tree that grew.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::io::{self, Write};

use super::board::{Board, Place, Side};
use super::reach::Sides;
use super::search::{Node, Observer, search};
use super::solution;

/// How many live nodes a trace lists after each step.
pub const LIVE_NODES_LISTED: usize = 24;

/// A node in the terms that the method is taught in.
#[derive(Clone, Copy)]
struct Described {
    box_at: Place,
    keeper: Place,
    step: usize,
    dis: usize,
}

impl Described {
    fn root(board: &Board) -> Self {
        Self {
            box_at: board.box_at,
            keeper: board.keeper,
            step: 0,
            dis: board.box_at.distance(board.target),
        }
    }

    fn of(node: Node, board: &Board) -> Self {
        let box_at = board.grid.place(node.cell);
        let dis = box_at.distance(board.target);
        match node.bound as usize - dis {
            0 => Self::root(board),
            step => Self { box_at, keeper: box_at.step(node.side), step, dis },
        }
    }
}

impl fmt::Display for Described {
    /// The alternate form has a line break for Graphviz in the middle.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { box_at, keeper, step, dis } = self;
        let gap = if f.alternate() { "\\n" } else { " " };
        write!(f, "box {box_at} keeper {keeper}{gap}step {step} dis {dis} bound {}", step + dis)
    }
}

/// The least bound comes first, and among equals the newest node.
type Rank = (u32, Reverse<usize>);

struct Trace<'a> {
    board: &'a Board,
    out: &'a mut dyn Write,
    written: io::Result<()>,
    live: BTreeMap<Rank, Node>,
    ranks: HashMap<(usize, Side), Rank>,
    taken: usize,
    made: usize,
}

impl Trace<'_> {
    fn say(&mut self, line: fmt::Arguments) {
        if self.written.is_ok() {
            self.written = writeln!(self.out, "{line}");
        }
    }

    fn list_live(&mut self) {
        let count = self.live.len();
        self.say(format_args!("   live: {count}"));
        let first: Vec<_> = self.live.values().take(LIVE_NODES_LISTED).copied().collect();
        for node in first {
            self.say(format_args!("     {}", Described::of(node, self.board)));
        }
        if count > LIVE_NODES_LISTED {
            self.say(format_args!("     and {} more", count - LIVE_NODES_LISTED));
        }
    }
}

impl Observer for Trace<'_> {
    const ALLOWS_SHORTCUT: bool = false;

    fn take(&mut self, node: Node, sides: Sides) {
        if self.taken > 0 {
            self.list_live();
        }
        // Nodes with the same box and a keeper who can walk here can do no better, and are cut.
        for side in Side::ALL.into_iter().filter(|&side| sides >> side as u8 & 1 == 1) {
            self.ranks
                .remove(&(node.cell, side))
                .iter()
                .for_each(|rank| _ = self.live.remove(rank));
        }
        self.taken += 1;
        let (number, node) = (self.taken, Described::of(node, self.board));
        self.say(format_args!(
            "{number}. take {node}{}",
            if node.dis == 0 { ": solved" } else { "" }
        ));
    }

    fn branch(&mut self, child: Node) {
        self.made += 1;
        let rank = (child.bound, Reverse(self.made));
        self.live.insert(rank, child);
        self.ranks.insert((child.cell, child.side), rank);
    }
}

/// Writes each node that leaves the heap, and the live nodes after it.
pub fn trace(board: &Board, out: &mut dyn Write) -> io::Result<()> {
    let mut trace = Trace {
        board,
        out,
        written: Ok(()),
        live: BTreeMap::new(),
        ranks: HashMap::new(),
        taken: 0,
        made: 0,
    };
    search(board, &mut trace);
    if trace.taken == 0 {
        trace.say(format_args!(
            "1. take {}: the keeper cannot reach the box",
            Described::root(board)
        ));
    }
    trace.list_live();
    trace.written
}

struct Branch {
    node: Node,
    parent: usize,
    /// Its turn among the nodes that were taken.
    turn: Option<usize>,
}

/// Node 0 is the root, and node `n` is `branches[n - 1]`.
struct Tree {
    branches: Vec<Branch>,
    numbers: HashMap<(usize, Side), usize>,
    most: usize,
    current: Option<usize>,
    taken: usize,
    made: usize,
}

impl Observer for Tree {
    const ALLOWS_SHORTCUT: bool = false;

    fn take(&mut self, node: Node, _: Sides) {
        self.taken += 1;
        self.current = if self.taken == 1 {
            Some(0)
        } else {
            self.numbers.get(&(node.cell, node.side)).copied()
        };
        if let Some(number @ 1..) = self.current {
            self.branches[number - 1].turn = Some(self.taken);
        }
    }

    fn branch(&mut self, node: Node) {
        self.made += 1;
        if let Some(parent) = self.current.filter(|_| self.branches.len() + 1 < self.most) {
            self.branches.push(Branch { node, parent, turn: None });
            self.numbers.insert((node.cell, node.side), self.branches.len());
        }
    }
}

/// Writes the first `most` nodes of the search tree in Graphviz's language.
pub fn tree(board: &Board, most: usize, out: &mut dyn Write) -> io::Result<()> {
    const SOLUTION: &str = "color=red, penwidth=2";
    let mut tree = Tree {
        branches: Vec::new(),
        numbers: HashMap::new(),
        most,
        current: None,
        taken: 0,
        made: 1,
    };
    let goal = search(board, &mut tree);
    let mut cell = board.grid.cell(board.box_at);
    let route = solution::pushes(board).into_iter().flatten().map_while(|towards| {
        cell = board.grid.beside(cell, towards);
        tree.numbers.get(&(cell, towards.opposite())).copied()
    });
    let route: HashSet<_> = route.chain(goal.map(|_| 0)).collect();
    let mark = |number: usize| if route.contains(&number) { SOLUTION } else { "color=gray40" };

    let shown = tree.branches.len() + 1;
    let result = goal
        .map_or("no solution".to_owned(), |goal| format!("{} pushes, solution in red", goal.bound));
    let extent = if shown < tree.made {
        format!("cut at the cap: the first {shown} of {} nodes", tree.made)
    } else {
        format!("all {shown} nodes")
    };
    writeln!(out, "digraph search {{")?;
    writeln!(
        out,
        "  label=\"{result}; {extent}; #n is the turn at which a node was taken, dashed ones \
         never were\";"
    )?;
    writeln!(out, "  labelloc=t;\n  node [shape=box, fontname=\"monospace\", fontsize=10];")?;
    writeln!(out, "  n0 [label=\"#1 {:#}\", {}];", Described::root(board), mark(0))?;
    for (number, Branch { node, parent, turn }) in (1..).zip(&tree.branches) {
        let (turn, style) =
            turn.map_or((String::new(), "dashed"), |turn| (format!("#{turn} "), "solid"));
        let push = solution::Move { towards: node.side.opposite(), is_push: true }.letter();
        writeln!(
            out,
            "  n{number} [label=\"{turn}{:#}\", style={style}, {}];",
            Described::of(*node, board),
            mark(number)
        )?;
        writeln!(out, "  n{parent} -> n{number} [label=\" {push}\", {}];", mark(number))?;
    }
    writeln!(out, "}}")
}
