//! A match. Its shape is unranked and its value loaded only if they are asked for.

use super::{Hit, Wanted};
use crate::error::Result;
use crate::game::Outcome;
use crate::shape::Position;
use crate::tablebase::{Tablebase, Workspace};
use crate::value::{Budget, Summary, Value};

/// Loaded values are forgotten once they take this much, which keeps a search's memory flat.
pub(super) const KEPT_BYTES: usize = 64 << 20;

/// One region that matches a [`Filter`](super::Filter).
pub struct Found<'a> {
    pub(super) tables: &'a Tablebase,
    pub(super) set: usize,
    pub(super) hit: Hit,
    pub(super) count: u64,
    pub(super) space: &'a mut Workspace,
}

impl Found<'_> {
    fn check_values(&self) -> Result<()> {
        let regions = &self.tables.0.regions[self.set];
        if regions.has_values { Ok(()) } else { Err(self.tables.only_outcomes(regions.set)) }
    }

    /// The number of squares in the region.
    pub fn cells(&self) -> u32 {
        self.hit.cells
    }

    /// The number of matches that this stands for: 1, or the size of its [group](super::Filter::by).
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Who wins, which tables of outcomes alone know too.
    pub(crate) fn outcome(&self) -> Result<Outcome> {
        if self.tables.0.regions[self.set].has_values {
            return Ok(self.summary()?.outcome());
        }
        let bits = Wanted::OUTCOME_IDS.iter().position(|&id| id == self.hit.id);
        Ok(Outcome::from_bits(bits.unwrap_or(0) as u8))
    }

    /// Within one search, two regions have the same id exactly when they have the same value. In
    /// tables that have outcomes only, it is when they have the same outcome.
    pub fn id(&self) -> u64 {
        self.hit.id.0.into()
    }

    /// The region, in its bounding box.
    ///
    /// # Errors
    /// [`Error::Damaged`](crate::Error) if the index is.
    pub fn position(&self) -> Result<Position> {
        let rows = self.hit.rows(&self.tables.0.regions[self.set])?;
        Ok(image(&rows, self.hit.symmetry))
    }

    /// The outcome, stops, temperature and mean, which cost much less than the value.
    ///
    /// # Errors
    /// [`Error::Damaged`](crate::Error) if the dictionary is, or
    /// [`Error::NotCovered`](crate::Error) if the tables have outcomes only.
    pub fn summary(&self) -> Result<Summary> {
        self.check_values()?;
        self.tables.summary_of(self.set, self.hit.id)
    }

    /// The value.
    ///
    /// # Errors
    /// [`Error::Damaged`](crate::Error) if the dictionary is, or
    /// [`Error::NotCovered`](crate::Error) if the tables have outcomes only.
    pub fn value(&mut self) -> Result<Value> {
        self.check_values()?;
        if self.space.arena.bytes() > KEPT_BYTES {
            *self.space = Workspace::new(Budget::UNLIMITED);
        }
        let id = self.space.import(self.tables, self.set, self.hit.id)?;
        Ok(self.space.arena.export(id)?)
    }
}

impl std::fmt::Debug for Found<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Found").field("position", &self.position()).field("id", &self.id()).finish()
    }
}

/// The bit of a symmetry that transposes. Bit 0 reverses the rows first, and bit 1 the columns.
pub(super) const TRANSPOSE: u8 = 4;

/// A stored shape under one of the eight symmetries.
pub(super) fn image(rows: &[u64], symmetry: u8) -> Position {
    let width = rows.iter().fold(0, |all, row| all | row).checked_ilog2().unwrap_or(0) as usize + 1;
    let flip =
        |at: usize, bit: u8, size: usize| if symmetry & bit == 0 { at } else { size - 1 - at };
    let is_empty = |row, column| rows[flip(row, 1, rows.len())] >> flip(column, 2, width) & 1 == 1;
    if symmetry & TRANSPOSE == 0 {
        Position::draw(rows.len(), width, is_empty)
    } else {
        Position::draw(width, rows.len(), |row, column| is_empty(column, row))
    }
}
