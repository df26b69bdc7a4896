//! The game, through a real terminal: tmux.

use boxjudge::sokoban::Side;
use boxjudge::sokoban::game::{Game, Sight};
use boxjudge::sokoban::level::{Level, OWN_LEVELS};

use crate::need;
use crate::support::{JUDGE, Lab, PROJECT, Run, eventually, processes_with, utf16};

/// A tmux server of the test's own, whose shell reports how the game left the terminal.
struct Terminal(Lab);

impl Terminal {
    fn open(lab: Lab, arguments: &str) -> Self {
        lab.write(
            "session",
            format!(
                "stty -g >before; {JUDGE} play {arguments}; echo ended $?; stty -g >after; sleep \
                 30"
            ),
        );
        let terminal = Self(lab);
        terminal.tmux("new-session -d -x 80 -y 24 'sh session'");
        terminal.tmux("pipe-pane 'cat >raw'");
        terminal.shows("moves 0");
        terminal
    }

    fn tmux(&self, arguments: &str) -> String {
        Run::of(
            &mut self
                .0
                .command_of("tmux".as_ref(), &format!("-u -S socket -f /dev/null {arguments}")),
        )
        .stdout
    }

    #[track_caller]
    fn shows(&self, text: &str) -> &Self {
        eventually(text, || self.tmux("capture-pane -p").contains(text));
        self
    }

    fn keys(&self, keys: &str) -> &Self {
        self.tmux(&format!("send-keys {keys}"));
        self
    }

    #[track_caller]
    fn is_restored(&self, status: i32) {
        self.shows(&format!("ended {status}"));
        eventually("the modes are as before", || {
            self.0.path("after").exists() && self.0.read("after") == self.0.read("before")
        });
        assert_eq!(self.tmux("display -p '#{alternate_on} #{cursor_flag}'"), "0 1\n");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux("kill-server");
    }
}

#[test]
fn a_level_is_played_to_the_win_and_the_next() {
    need!("tmux");
    let terminal = Terminal::open(Lab::new(), "");
    terminal
        .shows("# @   $   . #")
        .shows("least pushes 2")
        .keys("h")
        .shows("Hint: walk right, then push right.")
        .keys("Up");
    eventually("the bell", || terminal.0.read("raw").contains('\x07'));
    terminal
        .keys("Right d")
        .shows("moves 2   pushes 1")
        .keys("u")
        .shows("moves 1   pushes 0")
        .keys("y 6")
        .shows("You win!")
        .shows("@ * #");
    terminal
        .keys("t")
        .shows("□ × × × ♀ ※ □")
        .keys("Enter")
        .shows("Level 2 of 5")
        .keys("s d d")
        .shows("can no longer be won");
    terminal
        .keys("r")
        .shows("moves 0")
        .keys("p")
        .shows("the least there is")
        .keys("q")
        .is_restored(0);
}

#[test]
fn a_large_board_scrolls_and_any_ending_restores_the_terminal() {
    need!("tmux");
    let terminal = Terminal::open(Lab::new(), &format!("{PROJECT}/cases/warehouse/large-open.in"));
    terminal
        .keys(&"2 ".repeat(40))
        .shows("keeper at (41,1) of 100 x 100")
        .shows("@")
        .keys("C-c")
        .is_restored(130);

    let (lab, name) = (Lab::new(), format!("set-{}", fastrand::u64(..)));
    lab.write(&name, utf16("; Title\r\n\r\n; Pair\r\n#######\r\n#.$@$.#\r\n#######\r\n"));
    let terminal = Terminal::open(lab, &name);
    terminal.shows("Level 1 of 1: Pair").keys("h").shows("for levels with one box");
    let game = rustix::process::Pid::from_raw(processes_with(&name)[0]).unwrap();
    rustix::process::kill_process(game, rustix::process::Signal::TERM).unwrap();
    terminal.is_restored(130);
}

#[test]
fn the_game_ends_with_its_terminal() {
    need!("tmux");
    let (lab, name) = (Lab::new(), format!("set-{}", fastrand::u64(..)));
    lab.write(&name, "1 3\nSBT");
    drop(Terminal::open(lab, &name));
    eventually("the game ends", || processes_with(&name).is_empty());
}

#[test]
fn bad_levels_and_a_missing_terminal_are_explained() {
    let lab = Lab::new();
    lab.write("set", "; 1\n#####\n#@$$.#\n#####")
        .judge("play set")
        .exits(2)
        .says("set: line 2: the level needs as many boxes as targets");
    lab.write("set", "#####\n#@$x.#\n#####").judge("play set").exits(2).says("line");
    lab.judge("play").exits(2).says("needs a terminal");
}

#[test]
fn every_built_in_level_can_be_won() {
    for level in Level::read_set(OWN_LEVELS).unwrap() {
        let replay = |moves: &[Side]| {
            let mut game = Game::new(level.clone());
            moves.iter().all(|&towards| game.step(towards)).then_some(game)
        };
        let (mut open, mut seen) =
            (std::collections::VecDeque::from([Vec::new()]), std::collections::HashSet::new());
        loop {
            let moves = open.pop_front().unwrap_or_else(|| panic!("{} cannot be won", level.title));
            let Some(game) = replay(&moves) else { continue };
            let (rows, cols) = game.size();
            let sights = (0..rows * cols).map(|cell| {
                game.sight(boxjudge::sokoban::Place { row: cell / cols, col: cell % cols })
            });
            if game.is_won() {
                assert!(sights.clone().all(|sight| sight != Sight::Box));
                break;
            }
            if seen.insert(sights.map(|sight| sight as u8).collect::<Vec<_>>()) {
                open.extend(Side::ALL.map(|towards| [&moves[..], &[towards]].concat()));
            }
        }
    }
}
