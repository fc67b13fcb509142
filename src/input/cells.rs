//! The cells of one record of delimited text, by the `csv` crate's parser.
//!
//! People also type such files, so a cell may have spaces around it, and a comma inside brackets
//! is part of its cell, as in `{1,3}`.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

/// The most lines of one record, which leaves room for the tallest grid.
pub(crate) const MOST_LINES: usize = 300;
pub(crate) const OPEN_QUOTE: &str = "a quote is never closed";

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    /// The byte of the record at which the text starts.
    pub start: usize,
    pub text: String,
    pub is_quoted: bool,
}

#[derive(Debug)]
pub(crate) struct Splitter {
    delimiter: char,
    reader: Reader,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).terminator(Terminator::Any(b'\n'));
        Self { delimiter: delimiter.into(), reader: builder.build() }
    }

    /// The cells up to the last that is not empty. [`OPEN_QUOTE`] means that the record goes on.
    pub fn split(&mut self, record: &str) -> Result<Vec<Cell>, &'static str> {
        let is_padding = |c: char| c.is_whitespace() && (c != '\t' || self.delimiter != '\t');
        let (record, mut buffer) = (format!("{record}\n"), vec![0; record.len() + 1]);
        let (mut cells, mut rest) = (Vec::<Cell>::new(), record.trim_start_matches(is_padding));
        // The cell that opened a bracket, and how many are open.
        let (mut opener, mut open) = (0, 0);
        self.reader.reset();
        while !rest.is_empty() {
            let (result, read, written) = self.reader.read_field(rest.as_bytes(), &mut buffer);
            if !matches!(result, ReadFieldResult::Field { .. }) {
                return Err(OPEN_QUOTE);
            }
            let (raw, start) = (rest[..read - 1].trim_end(), record.len() - rest.len());
            let is_quoted = raw.starts_with('"');
            if is_quoted && !raw.ends_with('"') {
                return Err("there is text after a closing quote");
            }
            let text = String::from_utf8_lossy(&buffer[..written - (read - 1 - raw.len())]).into();
            opener = if open > 0 { opener } else { cells.len() };
            cells.push(Cell { start: start + usize::from(is_quoted), text, is_quoted });
            if self.delimiter == ',' && !is_quoted {
                open += raw.matches(['{', '[', '(']).count();
                open = open.saturating_sub(raw.matches(['}', ']', ')']).count());
                if open == 0 {
                    cells.truncate(opener + 1);
                    cells[opener].text = record[cells[opener].start..start + raw.len()].into();
                }
            }
            rest = rest[read..].trim_start_matches(is_padding);
        }
        cells.truncate(cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |at| at + 1));
        Ok(cells)
    }
}
