//! The game's terminal: taken over when this is made, and given back when it is dropped.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use colored::{ColoredString, Colorize};
use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, Event};
use crossterm::style::Print;
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};

use crate::model::text::{clip, visible};
use crate::sokoban::Place;
use crate::sokoban::draw::window;
use crate::sokoban::game::{Game, Sight};

/// The lines above the board, and those above and below it together.
const TOP: usize = 3;
const FRAME: usize = TOP + 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Theme {
    Plain,
    Classic,
}

impl Theme {
    pub const NAMED: [(&str, Self); 2] = [("plain", Self::Plain), ("classic", Self::Classic)];

    fn sign(self, sight: Sight) -> ColoredString {
        let either = |plain, classic| -> &str { if self == Self::Plain { plain } else { classic } };
        match sight {
            Sight::Outside => " ".normal(),
            Sight::Wall => either("#", "□").blue(),
            Sight::Floor => either(" ", "×").dimmed(),
            Sight::Target => either(".", "○").red().bold(),
            Sight::Box => either("$", "●").yellow().bold(),
            Sight::BoxOnTarget => either("*", "※").green().bold(),
            Sight::Keeper => either("@", "♀").cyan().bold(),
            Sight::KeeperOnTarget => either("+", "♀").magenta().bold(),
        }
    }
}

pub(super) struct Screen {
    theme: Theme,
    rings: bool,
    events: Receiver<Event>,
}

impl Screen {
    pub fn open(theme: Theme) -> Result<Self> {
        terminal::enable_raw_mode().context("cannot take over the terminal")?;
        // Reading never returns once the terminal is gone, so it must not hold up the game's end.
        let (sender, events) = mpsc::channel();
        std::thread::spawn(
            move || while event::read().is_ok_and(|event| sender.send(event).is_ok()) {},
        );
        let screen = Self { theme, rings: false, events };
        execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap)?;
        Ok(screen)
    }

    /// The next key or change of size, if one comes within `patience`.
    pub fn next_event(&self, patience: Duration) -> Result<Option<Event>> {
        ensure!(io::stdout().is_terminal(), "the terminal is gone");
        match self.events.recv_timeout(patience) {
            Err(RecvTimeoutError::Timeout) => Ok(None),
            event => event.map(Some).context("cannot read the keyboard"),
        }
    }

    pub fn switch_theme(&mut self) {
        self.theme = if self.theme == Theme::Plain { Theme::Classic } else { Theme::Plain };
    }

    /// Sounds the bell with the next frame.
    pub fn ring(&mut self) {
        self.rings = true;
    }

    pub fn draw(&mut self, game: &Game, header: &[String; 2], footer: &[String; 3]) -> Result<()> {
        let size = terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0);
        let (width, height) =
            size.map_or((80, 24), |(width, height)| (usize::from(width), usize::from(height)));
        let (rows, cols) = game.size();
        let shown_rows = window(rows, height.saturating_sub(FRAME).max(1), game.keeper().row);
        let shown_cols = window(cols, (width / 2).saturating_sub(1).max(1), game.keeper().col);
        let scrolled = if shown_rows.len() < rows || shown_cols.len() < cols {
            format!("keeper at {} of {rows} x {cols}", game.keeper())
        } else {
            String::new()
        };

        let mut frame = Vec::new();
        let fit = |text: &str| clip(&visible(text), width);
        let status = if game.is_won() {
            fit(&footer[0]).green().bold().reversed()
        } else {
            fit(&footer[0]).yellow()
        };
        let below = TOP + shown_rows.len();
        let texts = [
            (0, fit(&header[0]).bold()),
            (1, fit(&header[1]).normal()),
            (2, fit(&scrolled).dimmed()),
            (below, "".normal()),
        ];
        let texts = texts.into_iter().chain((below + 1..).zip([
            status,
            fit(&footer[1]).dimmed(),
            fit(&footer[2]).dimmed(),
        ]));
        for (line, text) in texts.filter(|&(line, _)| line < height) {
            queue!(frame, MoveTo(0, line as u16), Clear(ClearType::CurrentLine), Print(text))?;
        }
        if below + 4 < height {
            queue!(frame, MoveTo(0, (below + 4) as u16), Clear(ClearType::FromCursorDown))?;
        }
        for (line, row) in (TOP as u16..).zip(shown_rows) {
            queue!(frame, MoveTo(0, line), Clear(ClearType::CurrentLine))?;
            // Terminals differ on whether the classic signs are one column wide or two, so each
            // gets two and is put in its place by number.
            for (column, col) in (1..).step_by(2).zip(shown_cols.clone()) {
                queue!(
                    frame,
                    MoveTo(column, line),
                    Print(self.theme.sign(game.sight(Place { row, col })))
                )?;
            }
        }
        frame.extend(std::mem::take(&mut self.rings).then_some(7));
        let mut stdout = io::stdout().lock();
        Ok(stdout.write_all(&frame).and_then(|()| stdout.flush())?)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        _ = execute!(io::stdout(), EnableLineWrap, Show, LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}
