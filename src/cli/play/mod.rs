//! `judge play`.

mod screen;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::Status;
use super::options::{Colour, one_of};
use super::session::{catch_all_signals, check_interrupt};
use crate::files::{read_text, shown};
use crate::model::text::count;
use crate::report::console::choose_colours;
use crate::sandbox::Interrupted;
use crate::sokoban::game::Game;
use crate::sokoban::level::{Level, OWN_LEVELS};
use crate::sokoban::{Board, Side};
use screen::{Screen, Theme};

const STEP_PAUSE: Duration = Duration::from_millis(70);
/// A long solution is played faster, so that it ends within about this many pauses.
const MOST_PAUSES: usize = 300;
const HINT_MOVES: usize = 12;

/// Play Sokoban in the terminal
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Keys:
  arrows, WASD or 8 2 4 6 move; u undo; y redo; r restart; q quit
  n and b next and previous level; t theme; with one box, h hint and p play the solution

Examples:
  judge play
  judge play cases/maze/sample/01.in --theme classic
  judge play levels.xsb --level 12")]
pub(super) struct Args {
    /// A case's input, or a set of XSB levels [default: the built-in levels]
    file: Option<PathBuf>,
    /// The level to start at
    #[arg(long, value_name = "N", default_value_t = 1)]
    level: usize,
    /// The signs to draw with
    #[arg(long, value_name = "NAME", default_value = "plain", value_parser = one_of(&Theme::NAMED))]
    theme: Theme,
}

fn read_levels(path: &Path) -> Result<Vec<Level>> {
    let text = read_text(path)?;
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let is_board =
        first_line.split_whitespace().map(|word| word.parse::<u64>().is_ok()).eq([true, true]);
    match is_board {
        true => Board::read(text.as_bytes())
            .map(|board| vec![Level::of_board(shown(path), board)])
            .map_err(Into::into),
        false => Level::read_set(&text).map_err(|why| anyhow!(why)),
    }
    .with_context(|| shown(path))
}

pub(super) fn run(args: &Args, colour: Colour) -> Result<Status> {
    let levels = args
        .file
        .as_deref()
        .map_or_else(|| Level::read_set(OWN_LEVELS).map_err(|why| anyhow!(why)), read_levels)?;
    ensure!(
        (1..=levels.len()).contains(&args.level),
        "there is no level {}: choose from 1 to {}",
        args.level,
        levels.len()
    );
    ensure!(
        std::io::stdout().is_terminal(),
        "`judge play` needs a terminal; `judge solve --show` draws a solution without one"
    );
    choose_colours(std::io::stdout(), colour.forced());
    catch_all_signals();
    let mut screen = Screen::open(args.theme)?;
    let mut number = args.level - 1;
    while let Some(next) = Round::new(&levels, number).play(&mut screen)? {
        number = next;
    }
    Ok(Status::Fine)
}

/// One level on the screen.
struct Round<'a> {
    levels: &'a [Level],
    number: usize,
    game: Game,
    /// With one box: the least pushes from the start, and from here.
    least: Option<Option<u32>>,
    left: Option<Option<u32>>,
    /// The solution that is being played, last move first, and how many moves it shows at once.
    replay: (Vec<Side>, usize),
    message: String,
}

impl<'a> Round<'a> {
    fn new(levels: &'a [Level], number: usize) -> Self {
        let game = Game::new(levels[number].clone());
        let least = game.pushes_left();
        Self {
            levels,
            number,
            game,
            least,
            left: least,
            replay: (Vec::new(), 1),
            message: String::new(),
        }
    }

    /// Returns the level to go to, or `None` to quit.
    fn play(mut self, screen: &mut Screen) -> Result<Option<usize>> {
        loop {
            screen.draw(&self.game, &self.header(), &self.footer())?;
            let before = self.game.counts().1;
            match self.next_key(screen)? {
                Some(KeyEvent {
                    code: KeyCode::Char('c'),
                    modifiers: KeyModifiers::CONTROL,
                    ..
                }) => return Err(Interrupted.into()),
                Some(KeyEvent { code, .. }) => {
                    let code = if let KeyCode::Char(letter) = code {
                        KeyCode::Char(letter.to_ascii_lowercase())
                    } else {
                        code
                    };
                    let (next, is_won) = (
                        Some(self.number + 1).filter(|&next| next < self.levels.len()),
                        self.game.is_won(),
                    );
                    match code {
                        KeyCode::Char('q') | KeyCode::Esc => return Ok(None),
                        KeyCode::Enter | KeyCode::Char(' ') if is_won => return Ok(next),
                        KeyCode::Char('n') if next.is_some() => return Ok(next),
                        KeyCode::Char('b') if self.number > 0 => return Ok(Some(self.number - 1)),
                        KeyCode::Char('t') => screen.switch_theme(),
                        _ if self.obey(code) => {}
                        _ => screen.ring(),
                    }
                }
                None => (0..self.replay.1)
                    .map_while(|_| self.replay.0.pop())
                    .for_each(|towards| _ = self.game.step(towards)),
            }
            // Walking changes nothing about what can still be done.
            if self.game.counts().1 != before {
                self.left = self.game.pushes_left();
            }
        }
    }

    /// `None` when it is time to draw again without a key.
    fn next_key(&self, screen: &Screen) -> Result<Option<KeyEvent>> {
        loop {
            check_interrupt()?;
            if let Some(event) = screen.next_event(STEP_PAUSE)? {
                return Ok(event.as_key_press_event());
            }
            if !self.replay.0.is_empty() {
                return Ok(None);
            }
        }
    }

    /// Returns whether the key did anything.
    fn obey(&mut self, code: KeyCode) -> bool {
        let was_replaying = !std::mem::take(&mut self.replay.0).is_empty();
        self.message.clear();
        let towards = match code {
            KeyCode::Up | KeyCode::Char('w' | '8') => Side::Up,
            KeyCode::Right | KeyCode::Char('d' | '6') => Side::Right,
            KeyCode::Down | KeyCode::Char('s' | '2') => Side::Down,
            KeyCode::Left | KeyCode::Char('a' | '4') => Side::Left,
            KeyCode::Char('u' | 'z') | KeyCode::Backspace => return self.game.undo(),
            KeyCode::Char('y') => return self.game.redo(),
            KeyCode::Char('r') => {
                self.game.restart();
                return true;
            }
            KeyCode::Char(key @ ('h' | 'p')) => return was_replaying || self.help(key == 'p'),
            _ => return was_replaying,
        };
        !self.game.is_won() && self.game.step(towards)
    }

    fn help(&mut self, plays: bool) -> bool {
        let Some(moves) = self.game.best_moves().filter(|moves| !moves.is_empty()) else {
            if self.least.is_none() {
                "Hints and solutions are for levels with one box.".clone_into(&mut self.message);
            }
            return false;
        };
        if plays {
            self.replay = (
                moves.iter().rev().map(|step| step.towards).collect(),
                moves.len().div_ceil(MOST_PAUSES),
            );
        } else {
            let name = |towards: Side| format!("{towards:?}").to_lowercase();
            let walk: Vec<_> = moves
                .iter()
                .take_while(|step| !step.is_push)
                .map(|step| name(step.towards))
                .collect();
            let push = moves.get(walk.len()).map(|step| name(step.towards)).unwrap_or_default();
            self.message = match walk.len() {
                0 => format!("Hint: push {push}."),
                1..=HINT_MOVES => format!("Hint: walk {}, then push {push}.", walk.join(" ")),
                _ => format!("Hint: walk {} …, then push {push}.", walk[..HINT_MOVES].join(" ")),
            };
        }
        true
    }

    fn header(&self) -> [String; 2] {
        let (moves, pushes) = self.game.counts();
        let least = self
            .least
            .flatten()
            .map(|least| format!("   least pushes {least}"))
            .unwrap_or_default();
        [
            format!(
                "Level {} of {}: {}",
                self.number + 1,
                self.levels.len(),
                self.levels[self.number].title
            ),
            format!("moves {moves}   pushes {pushes}{least}"),
        ]
    }

    fn footer(&self) -> [String; 3] {
        let (moves, pushes) = self.game.counts();
        let status = match (self.least, self.left) {
            _ if self.game.is_won() => {
                let is_best = self.least.flatten().is_some_and(|least| least as usize == pushes);
                let onward = if self.number + 1 < self.levels.len() {
                    "Enter: next level"
                } else {
                    "That was the last level. Enter: quit"
                };
                format!(
                    "You win! Solved in {}, {pushes} pushed{}. {onward}",
                    count(moves, "move"),
                    if is_best { ", the least there is" } else { "" }
                )
            }
            (Some(None), _) => "This board has no solution, so it cannot be won.".to_owned(),
            (_, Some(None)) => {
                "This game can no longer be won: u takes a move back, r restarts.".to_owned()
            }
            _ => self.message.clone(),
        };
        let help = if self.least.is_some() { "h hint  p play the solution  " } else { "" };
        [
            status,
            "arrows/WASD/8246 move  u undo  y redo  r restart  q quit".to_owned(),
            format!("{help}n next  b back  t theme"),
        ]
    }
}
