//! Classes of values. A summary rules most values out, and the form of the rest decides.

use std::fmt;

use crate::value::{Arena, Dyadic, Fallible, Id, LEFT, Summary};

/// A class of values. Zero is a number, a nimber, an infinitesimal and all-small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueKind {
    /// A number, such as `-3/4`.
    Number,
    /// `*n`, for some n.
    Nimber,
    /// A value whose stops are both 0.
    Infinitesimal,
    /// A value whose temperature is above 0.
    Hot,
    /// `{x|y}`, for numbers x > y.
    Switch,
    /// `Tiny(G)` or `Miny(G)`, where both stops of G are positive.
    Tiny,
    /// A multiple of up other than 0, with or without a nimber.
    Up,
    /// A value in which, at every stage, both players can move or neither can.
    AllSmall,
}

impl ValueKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Number,
        Self::Nimber,
        Self::Infinitesimal,
        Self::Hot,
        Self::Switch,
        Self::Tiny,
        Self::Up,
        Self::AllSmall,
    ];

    /// Whether a value with this summary may be of the kind.
    pub(super) fn admits(self, summary: Summary) -> bool {
        let (left, right) = (summary.left_stop(), summary.right_stop());
        let is_hot = summary.temperature() > Dyadic::ZERO;
        match self {
            Self::Number => summary.is_number(),
            Self::Hot => is_hot,
            Self::Switch => {
                is_hot && summary.mean().checked_add(summary.temperature()) == Some(left)
            }
            Self::Infinitesimal | Self::Nimber | Self::Tiny | Self::Up | Self::AllSmall => {
                [left, right] == [Dyadic::ZERO; 2]
            }
        }
    }

    /// For a kind of infinitesimal, the test of a value's form. It holds for a negative too.
    pub(super) fn test(self) -> Option<fn(&mut Arena, Id) -> Fallible<bool>> {
        Some(match self {
            Self::Number | Self::Infinitesimal | Self::Hot | Self::Switch => return None,
            Self::Nimber => |arena, id| Ok(arena.as_atom(id).is_some_and(|atom| atom.ups == 0)),
            Self::Up => |arena, id| Ok(arena.as_atom(id).is_some_and(|atom| atom.ups != 0)),
            Self::Tiny => |arena, id| Ok(is_tiny(arena, id)? || is_tiny(arena, arena.neg(id))?),
            Self::AllSmall => |arena, id| Ok(arena.export(id)?.is_all_small()),
        })
    }
}

impl fmt::Display for ValueKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names =
            ["number", "nimber", "infinitesimal", "hot", "switch", "tiny", "up", "all-small"];
        f.pad(names[*self as usize])
    }
}

/// Whether a value is `{0||0|H}`, where the stops of H are negative.
fn is_tiny(arena: &mut Arena, mut id: Id) -> Fallible<bool> {
    for _ in 0..2 {
        let [left, right] = arena.options(id)?;
        let ([Id::ZERO], &[next]) = (&left[..], &right[..]) else { return Ok(false) };
        id = next;
    }
    Ok(arena.stops(id).parts().0[LEFT] < Dyadic::ZERO)
}
