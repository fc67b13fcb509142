//! Finds the positions in a stream of lines.
//!
//! A line such as `5x7` or `..|.#` is a whole position, and so is the cell of a table. The layout
//! decides only what becomes of a run of lines that each hold a single row, and of a size above
//! them. At most 258 lines are held.

use std::collections::VecDeque;
use std::io::BufRead;

use super::coins::{self, COINS};
use super::items::{Item, Items};
use super::position::{EmptyDigit, POSITIONS, check_game, is_row, parse, size_line};
use super::span::{Span, Text};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::rules::Coins;
use crate::shape::Position;

/// How lines that each hold a single row of squares make positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Rows of one width between blank lines are a grid, and other rows stand alone. A note says
    /// so where the other reading is likely too. This waits for the line after each row.
    #[default]
    Detect,
    /// Each line is a position.
    Lines,
    /// Rows are joined up to the next blank line.
    Grids,
    /// As `Lines`, with a note if the rows look like a grid: for a pipe whose layout is not known.
    LinesWithNote,
}

/// What a stream of positions holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A position, and the line on which it starts.
    Position(usize, Position),
    /// Something that the user should be told, such as a title that was skipped.
    Note(String),
}

/// The positions in a stream, in constant memory. A bad position is an error, and the rest follow.
///
/// ```
/// use domtb::{Entry, Layout, Positions};
///
/// let mut entries = Positions::new(&b"My grids\n..\n.#\n\n1x3\n"[..], Layout::Grids);
/// assert!(matches!(entries.next(), Some(Ok(Entry::Note(_)))));
/// assert_eq!(entries.next().unwrap()?, Entry::Position(2, "..|.#".parse()?));
/// assert_eq!(entries.next().unwrap()?, Entry::Position(5, "...".parse()?));
/// # Ok::<(), domtb::Error>(())
/// ```
#[derive(Debug)]
pub struct Positions<R> {
    items: Items<R>,
    layout: Layout,
    digit: Option<EmptyDigit>,
    game: Option<Game>,
    ready: VecDeque<Result<Entry>>,
    /// The lines that may yet be one grid.
    rows: Vec<Text>,
    /// Whether the rows up to the next blank line are known to stand alone.
    in_list: bool,
    /// Whether the rows up to the next blank line belong to a grid that has already failed.
    in_bad_grid: bool,
    /// The line and width of the last position, if it was a single row.
    last_row: Option<(usize, usize)>,
    /// The first and last line of the latest grid, and the number of grids.
    grids: ([usize; 2], usize),
    hinted: bool,
    ended: bool,
}

impl<R: BufRead> Positions<R> {
    /// Reads nothing until the first entry is asked for.
    pub fn new(reader: R, layout: Layout) -> Self {
        let mut items = Items::new(reader, POSITIONS);
        items.has_grids = layout == Layout::Grids;
        Self {
            items,
            layout,
            digit: None,
            game: None,
            ready: VecDeque::new(),
            rows: Vec::new(),
            in_list: false,
            in_bad_grid: false,
            last_row: None,
            grids: ([0; 2], 0),
            hinted: false,
            ended: false,
        }
    }

    /// Also reads grids of 0s and 1s, if `digit` is given.
    pub fn empty_digit(self, digit: Option<EmptyDigit>) -> Self {
        Self { digit, ..self }
    }

    /// Refuses a position that names another game.
    pub(crate) fn of_game(self, game: Game) -> Self {
        Self { game: Some(game), ..self }
    }

    /// Reads the next line as a position of Nimble.
    pub(crate) fn next_coins(
        &mut self,
        counts: bool,
        note: &mut impl FnMut(&str),
    ) -> Option<Result<(usize, Coins)>> {
        self.items.kind = COINS;
        Some(
            self.items
                .next_text(note)?
                .and_then(|it| Ok((it.line, coins::parse(it.span(), counts)?))),
        )
    }

    fn note(&mut self, note: String) {
        self.ready.push_back(Ok(Entry::Note(note)));
    }

    fn read(&self, span: Span) -> Result<Position> {
        self.game.map_or(Ok(()), |game| check_game(span, game))?;
        parse(span, self.digit)
    }

    fn take(&mut self, line: Text) {
        let joins = matches!(self.layout, Layout::Detect | Layout::Grids);
        let is_sized = |line: &Text| size_line(&line.text, self.digit).is_some();
        let is_row = is_row(&line.text);
        if is_sized(&line) && (joins || is_row) {
            self.end_run();
            self.rows.push(line);
        } else if !is_row || (!joins && self.rows.is_empty()) {
            self.in_list |=
                self.layout != Layout::Grids && !self.rows.first().is_some_and(is_sized);
            self.flush();
            self.in_list = self.layout != Layout::Grids;
            self.alone(&line);
        } else if !self.in_bad_grid {
            self.rows.push(line);
            if self.in_list || self.rows.len() > Position::MAX_SIDE + 1 {
                self.in_bad_grid = self.layout == Layout::Grids;
                self.in_list = !self.in_bad_grid;
                self.flush();
            }
        }
    }

    /// Reads one line as a position.
    fn alone(&mut self, line: &Text) {
        let position = self.read(line.span());
        let row = position.as_ref().ok().filter(|it| it.rows() == 1 && is_row(&line.text));
        let row = row.map(|row| (line.line, row.columns()));
        if let (Some((above, width)), Some((_, same))) = (self.last_row, row)
            && width == same
        {
            self.hint(above, line.line);
        }
        self.last_row = row;
        self.ready.push_back(position.map(|position| Entry::Position(line.line, position)));
    }

    fn hint(&mut self, first: usize, last: usize) {
        if !matches!(self.layout, Layout::Lines | Layout::Grids) && !self.hinted {
            self.hinted = true;
            self.note(format!(
                "lines {first} to {last} were read as one position each; if they are rows of one grid, use --input grids, with blank lines only between grids"
            ));
        }
    }

    /// Reads the lines that are held, as a grid or one by one.
    fn flush(&mut self) {
        let mut rows = std::mem::take(&mut self.rows);
        let ([first, .., last], false) = (&rows[..], self.in_list) else {
            return rows.iter().for_each(|row| self.alone(row));
        };
        let text = rows.iter().map(|row| &*row.text).collect::<Vec<_>>().join("\n");
        let (lines, whole) = ([first.line, last.line], Text { text, ..*first });
        let grid = self.read(whole.span());
        let width = |row: &Text| self.read(row.span()).ok().map(|row| row.columns());
        let widths: Vec<_> = rows.iter().filter_map(width).collect();
        let is_ragged = grid.is_err() && widths.windows(2).any(|pair| pair[0] != pair[1]);
        if !is_row(&first.text) {
            // `2x3` is a board of its own, unless it is the size of several rows below it.
            if grid.is_err() || rows.len() < 3 {
                self.alone(&rows.remove(0));
                (self.rows, self.in_list) = (rows, self.layout != Layout::Grids);
                return self.flush();
            }
            self.note(format!(
                "line {} was read as the size of the grid below it; if it is a board, use --input lines",
                whole.line
            ));
        } else if size_line(&first.text, self.digit).is_none() {
            if is_ragged && self.layout != Layout::Grids && self.grids.1 == 0 {
                self.hint(lines[0], lines[1]);
                return rows.iter().for_each(|row| self.alone(row));
            }
            self.grids = (lines, self.grids.1 + 1);
        }
        self.last_row = None;
        self.ready.push_back(grid.map(|grid| Entry::Position(whole.line, grid)));
    }

    fn end_run(&mut self) {
        self.flush();
        (self.in_list, self.in_bad_grid) = (false, false);
    }

    fn finish(&mut self) {
        self.end_run();
        self.ended = true;
        if let (Layout::Detect, ([first, last], 1)) = (self.layout, self.grids) {
            self.note(format!(
                "lines {first} to {last} were read as one grid; if each is a position, use --input lines"
            ));
        }
        if let Some(line) = self.items.only_words() {
            let message = "expected a position such as `..|.#` or `5x7`, but found only words";
            self.ready.push_back(Err(Error::parse(line, 1, message)));
        }
    }
}

impl<R: BufRead> Iterator for Positions<R> {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.ended {
            match self.items.next() {
                Some(Ok(Item::Line(line))) => self.take(line),
                Some(Ok(Item::Cell(cell))) => self.alone(&cell),
                Some(Ok(Item::Gap(note))) => {
                    self.end_run();
                    note.into_iter().for_each(|note| self.note(note));
                }
                Some(Err(error)) => {
                    // A grid that has lost a row must not be answered as a smaller one.
                    if matches!(&self.rows[..], [board] if !is_row(&board.text)) {
                        self.flush();
                    }
                    self.in_bad_grid = self.layout == Layout::Grids || !self.rows.is_empty();
                    self.rows.clear();
                    self.ready.push_back(Err(error));
                }
                None => self.finish(),
            }
        }
        self.ready.pop_front()
    }
}
