//! The values of the two layers above a set of tables, for whoever wants some and stores none.

use std::ops::Range;

use super::catalogue::{Catalogue, side_cells};
use super::heat::Heats;
use super::lower::{Lower, Sealed};
use super::pivots::Pivots;
use super::ruleset::{Ruleset, with_ruleset};
use super::sieve::Window;
use super::worker::{Filled, Keep, Worker};
use crate::error::Result;
use crate::game::Game;
use crate::index::{Automaton, Slices};
use crate::progress::Progress;
use crate::table::{Below, LayerFiles, TableSet, VALUE_SLOTS};
use crate::tablebase::Tablebase;
use crate::value::{Arena, Id};

pub(crate) struct Sweeper {
    game: Game,
    lower: Lower,
    heats: Option<Heats>,
}

/// What the tables are loaded for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Passes over the layers past them, with windows no wider than this.
    Passes(Window),
    Pivots,
    /// Arenas alone.
    Values,
}

impl Purpose {
    /// The top layer whose slots are loaded, for a sweep of up to `cells` cells.
    pub fn layers(self, cells: u32) -> u32 {
        match self {
            Self::Passes(_) => cells.saturating_sub(2),
            Self::Pivots => cells.saturating_sub(3),
            Self::Values => 0,
        }
    }
}

/// One thread's way through a layer. For some of its slots, it gives those that are no aliases, that
/// its window may have and that are kept, with their values. It must always be given the same arena.
pub(crate) type Pass<'a> =
    Box<dyn FnMut(&mut Arena, Range<u64>, Option<Keep>) -> Result<Vec<(u64, Id)>> + 'a>;

impl Sweeper {
    /// Loads the first `stored` layers of a set, to sweep up to `top`.
    pub fn new(
        tables: &Tablebase,
        (set, stored): (TableSet, u32),
        top: &Slices<Automaton>,
        purpose: Purpose,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (game, cells) = (tables.game(), top.all().first().map_or(0, |it| it.extent.cells));
        progress.stage("loading the tables", 0);
        // Whole files are about to be read once, so they are opened anew and not mapped.
        let (mut sealed, mut below, mut lower) = (Vec::new(), Below::default(), Lower::default());
        for cells in 1..=stored {
            let files = LayerFiles::open(&tables.0.root, game, set, cells, Ok(below));
            below = files.as_below()?;
            sealed.push(Sealed { index: files.index?, values: files.values? });
        }
        with_ruleset!(game, R => lower.load_for::<R>(&sealed, purpose.layers(cells), progress))?;
        let Purpose::Passes(window) = purpose else {
            let heats = (purpose == Purpose::Pivots).then(|| Heats::new(&lower, 0, progress));
            return Ok(Self { game, heats: heats.transpose()?, lower });
        };
        let (is_sieved, most) =
            (game == Game::Domineering && window != Window::ALL, side_cells(top.slots().max(1)));
        // Gains cost a region's moves, which is little for layers a two-hundredth the size of this one.
        let gains = cells.saturating_sub(4).min(18);
        let heats = is_sieved.then(|| Heats::new(&lower, gains, progress)).transpose()?;
        if game.check_dominoes().is_ok() && cells <= 2 * most && !(is_sieved && window.needs_heat())
        {
            lower.catalogue = Catalogue::new(game, most, progress)?;
        }
        Ok(Self { game, lower, heats })
    }

    /// An arena in which the values of the tables keep their ids.
    pub fn arena(&self) -> Arena {
        Arena::above(self.lower.store.clone())
    }

    /// One thread's search for the pivots that a window's temperatures need, if it was loaded for that.
    pub fn pivots(&self, window: Window) -> Option<Pivots<'_>> {
        Some(Pivots::new(&self.lower, self.heats.as_ref()?, window))
    }

    pub fn pass<'a>(&'a self, layer: &'a Slices<Automaton>, window: Window) -> Pass<'a> {
        with_ruleset!(self.game, R => self.pass_with::<R>(layer, window))
    }

    fn pass_with<'a, R: Ruleset + 'a>(
        &'a self,
        layer: &'a Slices<Automaton>,
        window: Window,
    ) -> Pass<'a> {
        let heats = self.heats.as_ref().filter(|_| window != Window::ALL);
        let mut worker = Worker::<R>::sieving(&self.lower, heats.map(|heats| (heats, window)));
        let mut filled = Filled::default();
        Box::new(move |arena, slots, keep| {
            let mut found = Vec::new();
            for start in slots.clone().step_by(VALUE_SLOTS as usize) {
                std::mem::swap(arena, &mut worker.arena);
                let done = worker.fill(
                    layer,
                    start..slots.end.min(start + VALUE_SLOTS),
                    keep,
                    &mut filled,
                );
                std::mem::swap(arena, &mut worker.arena);
                done?;
                let slots = (start..).zip(&*filled.images).filter(|it| *it.1 != 0);
                for (&value, (slot, _)) in filled.values.iter().zip(slots) {
                    found.push((slot, R::id(arena, value)?));
                }
            }
            Ok(found)
        })
    }
}
