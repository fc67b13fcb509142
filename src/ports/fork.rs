//! The class of a side from those of its branches, where no loop passes through its port.
//!
//! This needs no shape. So it meets only the followers that are left in the branches' canonical forms,
//! and sides that differ only within classes are worked out once.

use super::class::{Choices, Class, Classes, Side};
use crate::value::{Arena, Fallible, Id};

impl Classes {
    /// The side that is a cell with these branches: one opposite its port's link, and two beside it.
    /// Each is the side of its own link, and is the default if there is none.
    pub fn fork(&mut self, arena: &mut Arena, branches: [Side; 3]) -> Fallible<Side> {
        let (mut classes, mut offset) = ([Class::default(); 3], Id::ZERO);
        for (nth, branch) in branches.into_iter().enumerate() {
            let branch = self.settled(arena, branch)?;
            classes[nth] = branch.class;
            offset = arena.add(offset, arena.neg_if(self.is_opposed(nth), branch.offset))?;
        }
        classes[usize::from(!self.is_shared())..].sort_unstable();
        let own = match self.forks.get(&classes) {
            Some(&side) => side,
            None => {
                let side = arena.descend(|arena| self.new_fork(arena, classes))?;
                arena.charge(48);
                self.forks.insert(classes, side);
                side
            }
        };
        Ok(Side { offset: arena.add(own.offset, offset)?, ..own })
    }

    /// Whether the players are exchanged in a branch, since its link is the other's.
    fn is_opposed(&self, branch: usize) -> bool {
        branch > 0 && !self.is_shared()
    }

    fn new_fork(&mut self, arena: &mut Arena, classes: [Class; 3]) -> Fallible<Side> {
        let branches = classes.map(Side::from);
        if let [straight, Class::NONE, Class::NONE] = classes
            && straight != Class::NONE
            && !self.is_shared()
        {
            // Conway's bridge rule: a branch that gains nothing from the cell comes off.
            let cell = self.fork(arena, [Side::default(); 3])?;
            if self.join(arena, [branches[0], cell])? == self.plain(straight) {
                return Ok(Side { offset: self.plain(straight), ..cell });
            }
        }
        let plains: [Id; 3] =
            std::array::from_fn(|nth| arena.neg_if(self.is_opposed(nth), self.plain(classes[nth])));
        let mut options = [Choices::new(), Choices::new()];
        for (nth, &class) in classes.iter().enumerate() {
            let Some(leftover) = self.leftover(class) else { continue };
            let (is_opposed, others) =
                (self.is_opposed(nth), [1, 2].map(|it| plains[(nth + it) % 3]));
            let others = arena.add(others[0], others[1])?;
            let on_link = arena.add(others, arena.neg_if(is_opposed, leftover))?;
            options[usize::from(is_opposed)].push(Class::closed(on_link));
            for (side, option) in self.moves(class) {
                let mut after = branches;
                after[nth] = option.into();
                let after = self.fork(arena, after)?;
                options[side ^ usize::from(is_opposed)].push(self.sum(arena, after)?);
            }
        }
        let leftover = plains.into_iter().try_fold(Id::ZERO, |sum, it| arena.add(sum, it))?;
        Ok(self.game(arena, leftover, options)?.into())
    }
}
