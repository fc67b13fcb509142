//! Queries of whole positions of any size: split, look up or search each region, and add.

use std::collections::BTreeMap;
use std::fmt;

use super::workspace::Workspace;
use super::{Need, Prober, Tablebase};
use crate::shape::Shape;
use crate::value::{Arena, Fallible, Id};
use crate::{Cause, Error, Outcome, Position, Region, Result, TableSet, Value};

/// A workspace that has grown past this is dropped between queries, so a batch's memory stays flat.
const KEPT_BYTES: usize = 32 << 20;

/// Where an answer came from. Both kinds are exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Source {
    /// The tables had everything.
    Table,
    /// A region was beyond the tables, and was worked out from its moves.
    Search,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Table { "table" } else { "search" })
    }
}

/// What is known of a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The sum of the regions' values, or the [`Error::Limit`] or [`Error::NotCovered`] that a
    /// region or the sum ran into.
    pub value: Result<Value>,
    /// [`Source::Search`] if that is so for any region.
    pub source: Source,
    /// The regions, as [`Position::regions`] gives them.
    pub regions: Vec<RegionAnswer>,
}

/// What is known of one region of a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RegionAnswer {
    /// The region and its place.
    pub region: Region,
    /// Its value, or the [`Error::Limit`] or [`Error::NotCovered`] that it ran into.
    pub value: Result<Value>,
    /// Where the value came from, or would have had to.
    pub source: Source,
}

impl Tablebase {
    /// [`Prober::query`] with a new prober. For many queries, keeping one is faster.
    ///
    /// # Errors
    /// As [`Prober::query`].
    pub fn query(&self, position: &Position) -> Result<Answer> {
        self.prober().query(position)
    }
}

impl Prober {
    /// The value of a position and of each of its regions.
    ///
    /// A region beyond the tables, of up to 128 cells, is searched on top of them. Whatever passes
    /// a limit has its error in its place in the answer, beside all that could be worked out.
    ///
    /// ```
    /// # use domtb::*;
    /// # let folder = tempfile::tempdir()?;
    /// # Generation::cells(Game::Domineering, 4).run(folder.path(), &())?;
    /// # let mut prober = Tablebase::open(&folder)?.prober();
    /// let answer = prober.query(&"...#.|...#.".parse()?)?; // The tables here reach 4 cells.
    /// assert_eq!(answer.value?.to_string(), "{3|1/2}");
    /// let sources: Vec<_> = answer.regions.iter().map(|region| region.source).collect();
    /// assert_eq!(sources, [Source::Search, Source::Table]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Damaged`] or [`Error::Io`] if a table that is needed cannot be read.
    pub fn query(&mut self, position: &Position) -> Result<Answer> {
        self.tables.game().piece()?;
        let kept = self.scratch.take().filter(|space| space.arena.bytes() <= KEPT_BYTES);
        let mut space = kept.unwrap_or_else(|| Box::new(Workspace::new(self.budget)));
        let answer = self.answer(&mut space, position);
        self.scratch = Some(space);
        answer
    }

    fn answer(&mut self, space: &mut Workspace, position: &Position) -> Result<Answer> {
        // The tables go first and off the clock, so that no search can cost a region that they have.
        space.arena.restart(crate::Budget::UNLIMITED);
        let (mut regions, mut terms, mut beyond) = (Vec::new(), Vec::new(), Vec::new());
        for region in position.regions() {
            let shape = Shape::of_region(&region.position);
            let place = shape
                .as_ref()
                .map(|shape| self.tables.place_of_shape(shape, Need::Value))
                .transpose()?;
            if let Some(place) = place.flatten() {
                let id = space.value_at(&self.tables, place)?;
                terms.push(id);
                regions.push(RegionAnswer {
                    region,
                    value: Ok(space.arena.export(id)?),
                    source: Source::Table,
                });
            } else {
                beyond.push((region.position.cells(), regions.len(), shape));
                regions.push(RegionAnswer {
                    region,
                    value: Ok(Value::default()),
                    source: Source::Search,
                });
            }
        }
        self.counters.hits += terms.len() as u64;
        self.counters.misses += beyond.len() as u64;
        let source = if beyond.is_empty() { Source::Table } else { Source::Search };

        space.arena.restart(self.budget);
        beyond.sort_by_key(|&(cells, ..)| cells);
        for (cells, nth, shape) in beyond {
            let searched = match shape {
                Some(shape) if self.searches => space.search(&self.tables, shape).and_then(|id| {
                    terms.push(id);
                    Ok(space.arena.export(id)?)
                }),
                Some(_) => Err(self.tables.lacks_regions(
                    &format!("a region of {cells} cells"),
                    TableSet::Cells,
                    cells as u32,
                    true,
                )),
                None => Err(Error::Limit(format!("search stops at {} cells", Shape::MAX_CELLS))
                    .because(Cause::TooLarge)),
            };
            regions[nth].value = match searched {
                Err(limit @ Error::Limit(_)) => Err(Error::Limit(format!(
                    "a region of {cells} cells is beyond the tables, and {limit}"
                ))
                .because(limit.why())),
                Err(error @ (Error::Damaged { .. } | Error::Io { .. })) => return Err(error),
                other => other,
            };
        }
        let value = match regions.iter().find_map(|region| region.value.as_ref().err()) {
            Some(error) => Err(error.clone()),
            None => match &regions[..] {
                [only] => only.value.clone(),
                _ => sum(&mut space.arena, &terms).and_then(|sum| space.arena.export(sum)).map_err(
                    |limit| {
                        Error::Limit(format!("{limit} while adding the regions' values"))
                            .because(Error::from(limit).why())
                    },
                ),
            },
        };
        Ok(Answer { value, source, regions })
    }

    /// Who wins a position. Where a board's N/P table covers it, or one region holds all the moves,
    /// no value is read.
    ///
    /// ```
    /// # use domtb::*;
    /// # let folder = tempfile::tempdir()?;
    /// # Generation::cells(Game::Domineering, 4).run(folder.path(), &())?;
    /// # let mut prober = Tablebase::open(&folder)?.prober();
    /// assert_eq!(prober.query_outcome(&"2x2".parse()?)?, (Outcome::N, Source::Table));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Prober::query`], and whatever that would give in place of the value.
    pub fn query_outcome(&mut self, position: &Position) -> Result<(Outcome, Source)> {
        if let Some(outcome) = self.tables.probe_board(position, false)?.covered() {
            self.counters.hits += 1;
            return Ok((outcome, Source::Table));
        }
        let mut regions = position.regions();
        regions.retain(|region| region.position.cells() > 1);
        match &regions[..] {
            [] if self.tables.game().piece().is_ok() => return Ok((Outcome::P, Source::Table)),
            [only] => {
                if let Some(shape) = Shape::of_region(&only.position)
                    && let Some(place) = self.tables.place_of_shape(&shape, Need::Outcome)?
                {
                    self.counters.hits += 1;
                    return Ok((self.tables.outcome_at(place)?, Source::Table));
                }
            }
            _ => {}
        }
        let answer = self.query(position)?;
        Ok((answer.value?.outcome(), answer.source))
    }
}

/// Adds in the order that keeps partial sums small: opposite terms cancel first, equal terms stay
/// together, and numbers, ups and stars come last as one term.
fn sum(arena: &mut Arena, terms: &[Id]) -> Fallible<Id> {
    let (mut atoms, mut copies) = (Id::ZERO, BTreeMap::<usize, i64>::new());
    for &term in terms {
        if arena.as_atom(term).is_some() {
            atoms = arena.add(atoms, term)?;
        } else {
            *copies.entry(term.index()).or_default() += if term.is_negated() { -1 } else { 1 };
        }
    }
    let mut total = Id::ZERO;
    for (index, count) in copies {
        let term = Id::new(index, count < 0);
        let count = if arena.neg(term) == term { count % 2 } else { count.abs() };
        for _ in 0..count {
            total = arena.add(total, term)?;
        }
    }
    arena.add(total, atoms)
}
