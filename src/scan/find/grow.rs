//! Growing a region: one smallest shape for each choice of links and of classes of arms at them.
//!
//! The region with all its arms but the largest is one side of that arm's link. Its class is worked
//! out once, and joined to every class at the link.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use smallvec::SmallVec;

use super::arms::{Arm, Arms, Hub, around, field};
use super::found::{Origin, Shapes};
use super::wanted::Wanted;
use super::{Filter, Hit, Visitor};
use crate::error::{Error, Result};
use crate::ports::{Board, Side};
use crate::progress::Progress;
use crate::shape::Position;
use crate::tablebase::Tablebase;
use crate::value::{Arena, Budget, Copies, Id};

/// A thread starts afresh once what it knows takes this much.
const KEPT_BYTES: u64 = 1 << 30;

type Twigs = SmallVec<[u32; 2]>;

/// The shapes whose values match, smallest first.
pub(super) struct Grown {
    arms: Arms,
    /// The cells of each one's arms, those arms, and its value.
    shapes: Vec<(u32, Twigs, Id)>,
    cells: u32,
}

/// The link of the largest arm, and the first link among the others.
type Task = (usize, Option<usize>);

impl Grown {
    /// Also gives the arena of the values.
    pub fn new(
        tables: &Tablebase,
        filter: &Filter,
        (region, most_arms): &(Position, u32),
        progress: &dyn Progress,
    ) -> Result<(Self, Arena)> {
        tables.game().check_dominoes()?;
        let [region] = <[_; 1]>::try_from(region.regions()).map_err(|all| {
            Error::invalid(format!("one region is grown, but this position has {}", all.len()))
        })?;
        let (region, most) = (region.position, filter.most_cells);
        let most = most.ok_or_else(|| {
            Error::invalid("a region is grown up to a number of cells, and none is given")
        })?;
        let cells = region.cells() as u32;
        if most < cells {
            return Err(Error::invalid(format!(
                "the region to grow has {cells} cells, which is more than {most}"
            )));
        }
        let room = if *most_arms == 0 { 0 } else { most - cells };
        let arms = Arms::new(tables.game(), &region, room, filter.memory, progress)?;
        let links = || 0..arms.links.len();
        let firsts = || links().filter(|_| *most_arms > 1).map(Some).chain([None]);
        let tasks =
            Vec::from_iter(links().flat_map(|last| firsts().map(move |first| (last, first))));
        progress.stage("growing", tasks.len() as u64);
        let next = AtomicUsize::new(0);
        let grower = || {
            Grower::new(
                &arms,
                filter,
                [filter.least_cells.saturating_sub(cells), room],
                *most_arms,
                progress,
            )
        };
        let results = rayon::broadcast(|_| {
            let mut grower = grower();
            while let Some(&task) = tasks.get(next.fetch_add(1, Relaxed)) {
                grower.run(task).inspect_err(|_| next.store(tasks.len(), Relaxed))?;
            }
            Ok((grower.shapes, grower.values))
        });
        let mut whole = grower();
        if whole.sizes[0] == 0 {
            let value = whole.hub.sides.value(&mut whole.hub.arena, arms.bits().into())?;
            whole.offer(0, Twigs::new(), value)?;
        }
        let (mut shapes, mut arena) = (whole.shapes, whole.values);
        arena.restart(Budget::UNLIMITED.memory(filter.memory));
        for (more, mut values) in results.into_iter().collect::<Result<Vec<_>>>()? {
            let mut copies = Copies::default();
            for (cells, twigs, value) in more {
                shapes.push((cells, twigs, copies.copy(value, &mut values, &mut arena)?));
            }
        }
        shapes.sort_unstable();
        Ok((Self { arms, shapes, cells }, arena))
    }

    pub fn run(
        &self,
        filter: &Filter,
        origin: &Origin,
        progress: &dyn Progress,
        visit: &mut Visitor,
    ) -> Result<()> {
        let mut wanted = Wanted::on_demand(filter);
        for (slot, &(cells, _, id)) in (0..).zip(&self.shapes) {
            progress.step(0)?;
            let hit = Hit::new(self.cells + cells, slot, id);
            let is_wanted = wanted.judge(&mut origin.arena.borrow_mut(), id)?;
            if is_wanted
                && filter.outline.admits_position(&origin.shape(hit)?)
                && wanted.offer_as_given(origin, hit, visit)?.is_break()
            {
                break;
            }
        }
        Ok(())
    }
}

impl Shapes for Grown {
    fn shape(&self, hit: Hit) -> Option<Position> {
        self.arms.position(&self.shapes.get(hit.slot as usize)?.1)
    }
}

/// One thread's work.
struct Grower<'a> {
    arms: &'a Arms,
    /// The least and the most cells of the arms together.
    sizes: [u32; 2],
    most_arms: usize,
    /// The memory for what it knows, and as much again for what it has found.
    share: u64,
    progress: &'a dyn Progress,
    hub: Hub,
    wanted: Wanted<'a>,
    copies: Copies,
    /// For each link, the sides of its first classes.
    sides: Vec<Vec<Side>>,
    /// For each square, how many of the arms in hand cover or touch it.
    blocked: Vec<u8>,
    shapes: Vec<(u32, Twigs, Id)>,
    values: Arena,
}

impl<'a> Grower<'a> {
    fn new(
        arms: &'a Arms,
        filter: &'a Filter,
        sizes: [u32; 2],
        most_arms: u32,
        progress: &'a dyn Progress,
    ) -> Self {
        let share = filter.memory / (2 * rayon::current_num_threads() as u64);
        Self {
            arms,
            share,
            sizes,
            most_arms: most_arms as usize,
            progress,
            hub: arms.hub(share),
            wanted: Wanted::on_demand(filter),
            copies: Copies::default(),
            sides: vec![Vec::new(); arms.links.len()],
            blocked: field(),
            shapes: Vec::new(),
            values: Arena::new(Budget::UNLIMITED.memory(share)),
        }
    }

    fn run(&mut self, (last, first): Task) -> Result<()> {
        match first {
            None => self.join(last, &[])?,
            Some(first) => self.choose(last, first, &mut Vec::new())?,
        }
        self.progress.step(1)
    }

    /// Adds each class at `link` to those that are `chosen`, and goes on to the later links.
    fn choose(&mut self, last: usize, link: usize, chosen: &mut Vec<(usize, usize)>) -> Result<()> {
        let links = &self.arms.links;
        let (first, others) = (links[link].first, chosen.iter().map(|it| it.0).chain([last]));
        if others
            .map(|other| links[other].first)
            .any(|it| it == first || around(first).contains(&it))
        {
            return Ok(());
        }
        for class in 0..links[link].classes.len() {
            chosen.push((link, class));
            let sizes = chosen.iter().map(|&(link, class)| links[link].classes[class][0].cells);
            let has_room = sizes.clone().sum::<u32>() + sizes.max().unwrap_or(0) <= self.sizes[1];
            if has_room {
                self.join(last, chosen)?;
                for later in
                    link + 1..if chosen.len() + 1 < self.most_arms { links.len() } else { 0 }
                {
                    self.choose(last, later, chosen)?;
                }
            }
            chosen.pop();
            if !has_room {
                break;
            }
        }
        Ok(())
    }

    /// Completes a choice with each class at `last` that comes after the others, by size and link.
    fn join(&mut self, last: usize, chosen: &[(usize, usize)]) -> Result<()> {
        if self.hub.arena.bytes() as u64 > KEPT_BYTES.min(self.share / 2) {
            (self.hub, self.copies) = (self.arms.hub(self.share), Copies::default());
            self.wanted = Wanted::on_demand(self.wanted.filter);
            self.sides.iter_mut().for_each(Vec::clear);
        }
        let links = &self.arms.links;
        let mut groups =
            Vec::from_iter(chosen.iter().map(|&(link, class)| &links[link].classes[class][..]));
        let latest =
            groups.iter().zip(chosen).map(|(arms, chosen)| (arms[0].cells, chosen.0)).max();
        let room = self.sizes[1] - groups.iter().map(|arms| arms[0].cells).sum::<u32>();
        let mut rest = None;
        for (class, arms) in
            links[last].classes.iter().enumerate().take_while(|it| it.1[0].cells <= room)
        {
            if class % 256 == 0 {
                self.progress.step(0)?;
            }
            groups.truncate(chosen.len());
            groups.push(arms);
            let smallest = (Some((arms[0].cells, last)) > latest)
                .then(|| self.fit(&groups, self.sizes[1]))
                .flatten();
            let Some((cells, twigs)) = smallest.filter(|it| it.0 >= self.sizes[0]) else {
                continue;
            };
            let own = match rest {
                Some(side) => side,
                None => *rest.insert(self.rest(last, chosen)?),
            };
            let sides = [own, self.side(last, class)?];
            let value = self.hub.sides.join(&mut self.hub.arena, sides, links[last].way())?;
            self.offer(cells, twigs, value)?;
        }
        Ok(())
    }

    /// The region with the chosen arms, as a side of the link `last`.
    fn rest(&mut self, last: usize, chosen: &[(usize, usize)]) -> Result<Side> {
        let mut board = Board::from(self.arms.bits());
        for &(link, class) in chosen {
            let (side, hub) = (self.side(link, class)?, &mut self.hub);
            board.attach((&mut hub.arena, &hub.sides.classes), self.arms.port(link), side)?;
        }
        self.hub.sides.side(&mut self.hub.arena, board, self.arms.port(last))
    }

    fn side(&mut self, link: usize, class: usize) -> Result<Side> {
        let (known, link) = (&mut self.sides[link], &self.arms.links[link]);
        for arms in link.classes.get(known.len()..=class).unwrap_or_default() {
            let side = self.arms.side(&mut self.hub, arms[0].twig, link.way())?;
            known.push(self.hub.sides.classes.split(&mut self.hub.arena, side)?);
        }
        Ok(known[class])
    }

    /// The smallest arms, one from each group, that touch neither each other nor those in hand.
    fn fit(&mut self, groups: &[&[Arm]], mut room: u32) -> Option<(u32, Twigs)> {
        let Some((group, later)) = groups.split_first() else { return Some((0, Twigs::new())) };
        let (least, mut best) = (later.iter().map(|arms| arms[0].cells).sum::<u32>(), None);
        for arm in *group {
            let squares = self.arms.squares(arm.twig);
            if arm.cells + least > room {
                break;
            } else if squares.clone().any(|square| self.blocked[usize::from(square)] != 0) {
                continue;
            }
            let near = squares
                .filter(|_| !later.is_empty())
                .flat_map(|it| around(it).into_iter().chain([it]));
            near.clone().for_each(|square| self.blocked[usize::from(square)] += 1);
            if let Some((cells, mut twigs)) = self.fit(later, room - arm.cells) {
                twigs.push(arm.twig);
                (best, room) = (Some((cells + arm.cells, twigs)), cells + arm.cells - 1);
            }
            near.for_each(|square| self.blocked[usize::from(square)] -= 1);
        }
        best
    }

    /// Keeps a shape if its value matches either way round.
    fn offer(&mut self, cells: u32, twigs: Twigs, value: Id) -> Result<()> {
        let arena = &mut self.hub.arena;
        let value = arena.neg_if(self.arms.is_turned, value);
        if self.wanted.judge(arena, value)? {
            self.values.charge(2 * size_of::<(u32, Twigs, Id)>());
            self.values.tick()?;
            self.shapes.push((cells, twigs, self.copies.copy(value, arena, &mut self.values)?));
        }
        Ok(())
    }
}
