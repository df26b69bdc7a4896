//! The block under the table that shows one failure in full.

use colored::Colorize;
use unicode_width::UnicodeWidthStr;

use super::console::Console;
use super::style::{badge, dotted};
use crate::model::text::{visible, visible_lines};
use crate::model::{CaseInfo, CaseResult, DiffLine, Origin};

const LOG_LINES: usize = 40;

/// Prints `text` under `title`, if there is any.
pub fn section(console: &mut Console, title: &str, text: &str) {
    if !text.is_empty() {
        console.line(format!("  {}", title.dimmed()));
        visible_lines(text).lines().for_each(|line| console.line(format!("    {line}")));
    }
}

/// Prints the start of a compiler's message, or the reason that nothing ran.
pub fn log(console: &mut Console, text: &str) {
    let text = visible_lines(text);
    console.line("");
    text.lines().take(LOG_LINES).for_each(|line| console.line(format!("  {line}")));
    if text.lines().count() > LOG_LINES {
        console.line("  …");
    }
}

/// Prints what went wrong on a case, and the command that runs just that case again.
pub fn block(console: &mut Console, info: &CaseInfo, case: &CaseResult, again: Option<&str>) {
    console.line("");
    let title = format!("{} {}", badge(case.verdict, 0), visible(&*case.name).bold());
    console.line(dotted([title, visible(&case.message)]));
    if let Some(input) = info.input.as_ref().filter(|input| input.whole) {
        section(console, "input", &input.text);
    }
    if let Some(detail) = &case.detail {
        diff(console, &detail.diff);
        section(console, "output", &detail.output);
        section(console, "end of stderr", &detail.stderr);
    }
    if let Some(figure) = info.figure.as_ref().filter(|figure| figure.lines().count() <= LOG_LINES)
    {
        section(console, "a best solution", figure);
    }
    section(console, "run it again", again.unwrap_or_default());
}

fn diff(console: &mut Console, lines: &[DiffLine]) {
    let Some(digits) = lines.iter().map(|line| line.line.to_string().len()).max() else { return };
    console.line(format!("  {}  {}  {}", "diff".dimmed(), "- expected".green(), "+ got".red()));
    let is_coloured = colored::control::SHOULD_COLORIZE.should_colorize();
    let mut has_pointed = false;
    for line in lines {
        let parts: Vec<_> = line.parts.iter().map(visible).collect();
        let (sign, colour) = match line.from {
            Origin::Gap => {
                console.line(format!("      {:>digits$} {}", "", "⋮".dimmed()));
                continue;
            }
            Origin::Both => (' ', colored::Color::BrightBlack),
            Origin::Expected => ('-', colored::Color::Green),
            Origin::Got => ('+', colored::Color::Red),
        };
        let painted = parts.iter().enumerate().map(|(index, part)| match index % 2 {
            0 => part.color(colour).to_string(),
            _ => part.color(colour).reversed().to_string(),
        });
        let gutter = format!("{sign} {:>digits$} │", line.line).color(colour);
        console.line(format!("    {gutter} {}", painted.collect::<String>()));

        // Without colour the marks need a line of their own; one is enough to show where to look.
        let is_partly_marked =
            parts.len() > 1 && parts.iter().step_by(2).any(|plain| !plain.is_empty());
        if !is_coloured && !has_pointed && line.from == Origin::Got && is_partly_marked {
            let marks = parts
                .iter()
                .enumerate()
                .map(|(index, part)| [" ", "^"][index % 2].repeat(part.width()));
            console.line(format!("      {:>digits$} │ {}", "", marks.collect::<String>()));
            has_pointed = true;
        }
    }
}
