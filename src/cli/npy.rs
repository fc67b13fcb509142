//! Regions or positions as one NumPy array of records, in version 1.0 of the `.npy` format.
//!
//! The header states the array's shape, so a first pass measures it and nothing need be held or
//! rewritten: the array can go down a pipe.

use std::io::Write;

use domtb::{Found, Progress, State, Style, TableSet};

use super::filter::Search;
use super::positions::Positions;
use super::{Failure, Status};

/// What the first pass learns.
#[derive(Default)]
pub struct Plan {
    count: u64,
    rows: usize,
    columns: usize,
}

impl Plan {
    pub fn add(&mut self, found: &Found) -> Status {
        let position = found.position()?;
        self.count += 1;
        self.rows = self.rows.max(position.rows());
        self.columns = self.columns.max(position.columns());
        Ok(())
    }

    /// Each region lies at the top left of a grid: the `board`, or else the least that holds all.
    pub fn write(
        &self,
        board: Option<(usize, usize)>,
        search: &Search,
        progress: &dyn Progress,
        style: Style,
        out: &mut impl Write,
    ) -> Status {
        let (rows, columns) = board.unwrap_or((self.rows.max(1), self.columns.max(1)));
        let nimber = if style.game.is_impartial() { "('nimber', '|u1'), " } else { "" };
        let fields = format!(
            "('empty', '|b1', ({rows}, {columns})), ('rows', '|u1'), ('columns', '|u1'), \
             ('cells', '|u1'), ('outcome', '<U1'), ('value_id', '<u8'), {nimber}('temperature', '<f8'), \
             ('mean', '<f8'), ('left_stop', '<f8'), ('right_stop', '<f8')"
        );
        write_header(&fields, self.count, out)?;
        let mut record = Vec::new();
        search.run(progress, |found| {
            let (position, summary) = (found.position()?, style.seen(found.summary()?));
            record.clear();
            record.resize(rows * columns, 0);
            position.squares().for_each(|(row, column)| record[row * columns + column] = 1);
            record.extend([position.rows() as u8, position.columns() as u8, found.cells() as u8]);
            record.extend(summary.outcome().to_string().bytes().chain([0; 3]));
            record.extend(found.id().to_le_bytes());
            if style.game.is_impartial() {
                record.push(found.value()?.as_nimber().unwrap_or(u32::MAX) as u8);
            }
            let numbers =
                [summary.temperature(), summary.mean(), summary.left_stop(), summary.right_stop()];
            record.extend(numbers.iter().flat_map(|number| number.to_f64().to_le_bytes()));
            Ok(out.write_all(&record)?)
        })?;
        Ok(())
    }
}

/// Whole positions, of which there are `count`.
pub fn write_positions(
    positions: &Positions,
    count: u64,
    progress: &dyn Progress,
    out: &mut impl Write,
) -> Status {
    let (fields, length) = match positions.set {
        TableSet::Board { rows, columns } => {
            (format!("('empty', '|b1', ({rows}, {columns})), ('cells', '|u1')"), rows * columns)
        }
        TableSet::Nimble { coins, .. } => {
            (format!("('squares', '<u2', ({coins},)), ('nimber', '<u2')"), coins)
        }
        _ => return Err(Failure::usage("only a board or a strip has whole positions")),
    };
    write_header(&(fields + ", ('outcome', '<U1')"), count, out)?;
    let (mut record, length) = (Vec::new(), length as usize);
    let written = positions.run(progress, |found| {
        record.clear();
        if let State::Board(board) = found.state {
            record.resize(length, 0);
            board.squares().for_each(|(row, column)| record[row * board.columns() + column] = 1);
            record.push(board.cells() as u8);
        } else if let State::Nimble(coins) = found.state {
            record.resize(2 * (length - coins.squares().len()), 0);
            let numbers = coins.squares().iter().chain(&found.nimber);
            record.extend(numbers.flat_map(|&number| (number as u16).to_le_bytes()));
        }
        record.extend(found.outcome.to_string().bytes().chain([0; 3]));
        Ok(out.write_all(&record)?)
    });
    written.map(drop)
}

fn write_header(fields: &str, count: u64, out: &mut impl Write) -> Status {
    let mut header =
        format!("{{'descr': [{fields}], 'fortran_order': False, 'shape': ({count},), }}");
    // The data starts at a multiple of 64, after 10 bytes, the header and a line end.
    header += &" ".repeat((header.len() + 11).next_multiple_of(64) - header.len() - 11);
    out.write_all(b"\x93NUMPY\x01\x00")?;
    out.write_all(&(header.len() as u16 + 1).to_le_bytes())?;
    Ok(writeln!(out, "{header}")?)
}
