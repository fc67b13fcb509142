//! Copying values from one arena to another, each subgame once.

use super::{Arena, Fallible, Id};

/// What the values of one arena are called in one other.
#[derive(Default)]
pub(crate) struct Copies(Vec<Id>);

const UNCOPIED: Id = Id(u32::MAX);

impl Copies {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    pub fn copy(&mut self, id: Id, from: &mut Arena, to: &mut Arena) -> Fallible<Id> {
        if self.0.len() <= id.index() {
            self.0.resize(id.index() + 1, UNCOPIED);
        }
        if self.0[id.index()] == UNCOPIED {
            let stored = Id::new(id.index(), false);
            self.0[id.index()] = match from.as_atom(stored) {
                Some(atom) => to.atom(atom)?,
                None => from.descend(|from| {
                    let mut sides = from.options(stored)?;
                    for option in sides.iter_mut().flatten() {
                        *option = self.copy(*option, from, to)?;
                    }
                    to.intern(&mut sides)
                })?,
            };
        }
        Ok(to.neg_if(id.is_negated(), self.0[id.index()]))
    }
}
