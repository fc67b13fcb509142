//! What a search of the tables asks for.

use std::ops::{Bound, RangeBounds};

use super::outline::{Motif, Outline};
use super::{Grouping, ValueKind};
use crate::game::{Outcome, Player};
use crate::shape::{Position, Region};
use crate::value::{Dyadic, Summary, Value};

type Interval = (Bound<Dyadic>, Bound<Dyadic>);

/// Which regions [`Tablebase::find`](crate::Tablebase::find) gives. All its conditions must hold.
///
/// A shape comes once up to rotation and reflection, in an orientation that matches.
#[derive(Clone, Debug)]
#[must_use]
pub struct Filter {
    pub(super) least_cells: u32,
    pub(super) most_cells: Option<u32>,
    pub(super) board: Option<(u32, u32)>,
    pub(super) value: Option<Value>,
    pub(super) kind: Option<ValueKind>,
    pub(super) outcome: Option<Outcome>,
    pub(super) temperature: Interval,
    mean: Interval,
    pub(super) distinct: bool,
    pub(super) every_orientation: bool,
    pub(super) hottest: Option<usize>,
    pub(super) atomic_weight: Option<Value>,
    pub(super) outline: Outline,
    pub(super) sample: Option<(usize, u64)>,
    pub(super) sweep: bool,
    /// The most bytes for a sweep or for growing, and whether a sweep may write its parts.
    pub(crate) memory: u64,
    pub(crate) saves: bool,
    pub(super) grow: Option<(Position, u32)>,
    pub(super) by: Option<(Grouping, Player)>,
}

impl Default for Filter {
    fn default() -> Self {
        let all = (Bound::Unbounded, Bound::Unbounded);
        Self {
            least_cells: 0,
            most_cells: None,
            board: None,
            value: None,
            kind: None,
            outcome: None,
            temperature: all,
            mean: all,
            distinct: false,
            every_orientation: false,
            hottest: None,
            atomic_weight: None,
            outline: Outline::default(),
            sample: None,
            sweep: false,
            memory: u64::MAX - 1,
            saves: true,
            grow: None,
            by: None,
        }
    }
}

fn interval(range: impl RangeBounds<Dyadic>) -> Interval {
    (range.start_bound().cloned(), range.end_bound().cloned())
}

impl Filter {
    /// Every region that the tables of all regions up to a size have.
    pub fn new() -> Self {
        Self::default()
    }

    /// Regions of these sizes. An open end reaches as far as the tables, or fills the board.
    pub fn cells(self, range: impl RangeBounds<u32>) -> Self {
        let least_cells = match range.start_bound() {
            Bound::Included(&least) => least,
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let most_cells = match range.end_bound() {
            Bound::Included(&most) => Some(most),
            Bound::Excluded(&above) => Some(above.saturating_sub(1)),
            Bound::Unbounded => None,
        };
        Self { least_cells, most_cells, ..self }
    }

    /// Regions that fit this board as they are given. A board's own tables are used if need be.
    pub fn board(self, rows: u32, columns: u32) -> Self {
        Self { board: Some((rows, columns)), ..self }
    }

    /// Regions of exactly this value.
    pub fn value(self, value: Value) -> Self {
        Self { value: Some(value), ..self }
    }

    /// Regions whose value is of this kind.
    pub fn kind(self, kind: ValueKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Regions with this outcome.
    pub fn outcome(self, outcome: Outcome) -> Self {
        Self { outcome: Some(outcome), ..self }
    }

    /// Regions whose temperature is in this range.
    pub fn temperature(self, range: impl RangeBounds<Dyadic>) -> Self {
        Self { temperature: interval(range), ..self }
    }

    /// Regions whose mean is in this range.
    pub fn mean(self, range: impl RangeBounds<Dyadic>) -> Self {
        Self { mean: interval(range), ..self }
    }

    /// Whether to give just one smallest region for each value. G and -G are two values, so a
    /// shape may come twice, once for each.
    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    /// Whether to give every rotation and reflection that matches. `distinct` overrides this.
    pub fn every_orientation(self, every_orientation: bool) -> Self {
        Self { every_orientation, ..self }
    }

    /// Only the `count` hottest matches, hottest first and then smallest first.
    pub fn hottest(self, count: usize) -> Self {
        Self { hottest: Some(count), ..self }
    }

    /// Whether to keep only the regions that [can arise in play](crate::Position::reach).
    pub fn reachable(self, reachable: bool) -> Self {
        Self { outline: Outline { reachable, ..self.outline }, ..self }
    }

    /// Regions whose value is all-small, and has this [atomic weight](Value::atomic_weight).
    pub fn atomic_weight(self, weight: Value) -> Self {
        Self { atomic_weight: Some(weight), ..self }
    }

    /// Regions with this many holes: groups of other squares, joined by sides, that they enclose.
    pub fn holes(self, range: impl RangeBounds<u32>) -> Self {
        let holes = Some((range.start_bound().cloned(), range.end_bound().cloned()));
        Self { outline: Outline { holes, ..self.outline }, ..self }
    }

    /// Regions that hold the empty squares of `pattern` in some orientation. Each call adds a condition.
    pub fn containing(mut self, pattern: &Position) -> Self {
        self.outline.motifs.push((Motif::new(pattern), true));
        self
    }

    /// Regions that hold them in none.
    pub fn without(mut self, pattern: &Position) -> Self {
        self.outline.motifs.push((Motif::new(pattern), false));
        self
    }

    /// Whether to keep only the regions that equal one of their seven other images.
    pub fn symmetric(self, symmetric: bool) -> Self {
        Self { outline: Outline { symmetric, ..self.outline }, ..self }
    }

    /// Only `count` different matches, each as likely as any other. With one seed, a sample is the
    /// start of every larger one.
    pub fn sample(self, count: usize, seed: u64) -> Self {
        Self { sample: Some((count, seed)), ..self }
    }

    /// Whether to go on for up to two cells past the tables, whose values are computed and not stored.
    ///
    /// A sweep loads the tables into memory. It saves its work under their folder as it goes, so that
    /// the same search resumes it, and deletes that at the end.
    #[cfg(feature = "generate")]
    pub fn sweep(self, sweep: bool) -> Self {
        Self { sweep, ..self }
    }

    /// In place of the tables' regions, this one with up to `arms` arms, each joined to it by one
    /// link and touching nothing else. There is one smallest shape for each choice of links and of
    /// port classes, in the region's own orientation. [`Filter::cells`] must give a largest size.
    pub fn grow(self, region: Position, arms: u32) -> Self {
        Self { grow: Some((region, arms)), ..self }
    }

    /// Gives just a smallest match of each group, with the group's size as its
    /// [`count`](super::Found::count). A shape that comes once, and matches either way round, is
    /// counted in the orientation that is better for `left`.
    pub fn by(self, grouping: Grouping, left: Player) -> Self {
        Self { by: Some((grouping, left)), ..self }
    }

    pub(super) fn needs_only_outcomes(&self) -> bool {
        let is_open = [self.temperature, self.mean] == [(Bound::Unbounded, Bound::Unbounded); 2];
        is_open
            && !self.distinct
            && self.value.is_none()
            && self.kind.is_none()
            && self.atomic_weight.is_none()
            && self.hottest.is_none()
            && self.by.is_none_or(|by| matches!(by.0, Grouping::Outcome | Grouping::Cells))
    }

    /// Whether it has no condition but on size, board, value and outcome.
    pub(crate) fn is_plain(&self) -> bool {
        let rest = Self { value: None, ..self.clone() };
        rest.needs_only_outcomes()
            && self.by.is_none()
            && self.outline.is_open()
            && !self.sweep
            && self.grow.is_none()
    }

    /// Whether a box fits the board as it stands, and whether transposed.
    #[inline]
    pub(super) fn fits(&self, height: u32, width: u32) -> [bool; 2] {
        let (rows, columns) = self.board.unwrap_or((u32::MAX, u32::MAX));
        [height <= rows && width <= columns, width <= rows && height <= columns]
    }

    /// Whether a shape whose orientation is the user's own may come in another.
    pub(super) fn turns_given_shapes(&self) -> bool {
        self.every_orientation && !self.distinct
    }

    /// [`Filter::fits`] for the empty squares of such a shape.
    pub(super) fn fits_as_given(&self, position: &Position) -> [bool; 2] {
        let squares = Region::enclosing(&Vec::from_iter(position.squares()));
        let sides = squares.map_or((0, 0), |it| (it.position.rows(), it.position.columns()));
        let [own, turned] = self.fits(sides.0 as u32, sides.1 as u32);
        [own, turned && self.turns_given_shapes()]
    }

    /// Whether a value passes every condition that its summary settles.
    pub(super) fn admits(&self, summary: Summary) -> bool {
        self.temperature.contains(&summary.temperature())
            && self.mean.contains(&summary.mean())
            && self.outcome.is_none_or(|outcome| outcome == summary.outcome())
            && self.kind.is_none_or(|kind| kind.admits(summary))
            && (self.atomic_weight.is_none() || ValueKind::AllSmall.admits(summary))
    }
}

#[cfg(feature = "generate")]
impl Filter {
    /// What decides whether a shape matches, as text that differs wherever that does.
    pub(super) fn conditions(&self) -> String {
        let Self { board, value, kind, outcome, temperature, mean, atomic_weight, outline, .. } =
            self;
        let values = [value, atomic_weight].map(|value| value.as_ref().map(Value::structure));
        format!("{:?}", (board, values, kind, outcome, temperature, mean, outline))
    }

    /// Whether a shape's value has a say in that.
    pub(super) fn needs_values(&self) -> bool {
        let own = Self { distinct: false, hottest: None, by: None, ..self.clone() };
        !own.needs_only_outcomes() || self.outcome.is_some()
    }

    pub(super) fn least_temperature(&self) -> Bound<Dyadic> {
        let own = self.value.as_ref().map(|value| Bound::Included(value.summary().temperature()));
        own.unwrap_or(self.temperature.0)
    }

    /// Bounds that every value which matches is within.
    pub(super) fn window(&self) -> crate::generate::Window {
        let only = |number| (Bound::Included(number), Bound::Included(number));
        let is_small = |kind: ValueKind| kind.test().is_some() || kind == ValueKind::Infinitesimal;
        let mean = match (&self.value, self.outcome) {
            (Some(value), _) => only(value.summary().mean()),
            (_, Some(Outcome::P)) => only(Dyadic::ZERO),
            _ if self.kind.is_some_and(is_small) || self.atomic_weight.is_some() => {
                only(Dyadic::ZERO)
            }
            _ => self.mean,
        };
        crate::generate::Window::new(self.least_temperature(), mean)
    }
}
