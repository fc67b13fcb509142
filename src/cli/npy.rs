//! Regions as one NumPy array of records, in version 1.0 of the `.npy` format.
//!
//! The header states the array's shape, so a first pass measures it and nothing need be held or
//! rewritten: the array can go down a pipe.

use std::io::Write;

use domtb::{Found, Progress, Style};

use super::Status;
use super::filter::Search;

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
        let mut header = format!(
            "{{'descr': [('empty', '|b1', ({rows}, {columns})), ('rows', '|u1'), ('columns', '|u1'), \
             ('cells', '|u1'), ('outcome', '<U1'), ('value_id', '<u8'), {nimber}('temperature', '<f8'), \
             ('mean', '<f8'), ('left_stop', '<f8'), ('right_stop', '<f8')], \
             'fortran_order': False, 'shape': ({},), }}",
            self.count
        );
        // The data starts at a multiple of 64, after 10 bytes, the header and a line end.
        header += &" ".repeat((header.len() + 11).next_multiple_of(64) - header.len() - 11);
        out.write_all(b"\x93NUMPY\x01\x00")?;
        out.write_all(&(header.len() as u16 + 1).to_le_bytes())?;
        writeln!(out, "{header}")?;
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
