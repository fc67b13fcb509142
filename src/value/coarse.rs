//! Rounded stops, which settle most questions of dominance in one comparison.

use super::summary::Stops;

/// Stops in 16 bits each, rounded outward, so that what they settle the exact ones settle too.
///
/// The upper half holds their sum and the lower the left one. The leader of a side is an option for
/// which the whole is greatest, as that side's player sees it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Coarse(pub i32);

impl Coarse {
    pub fn of(Stops { left, right }: Stops) -> Self {
        // Eight bits after the point, and room for the sum of the two.
        let above = |raw: i64| (-(-raw >> 24)).clamp(1 - (1 << 13), 1 << 13) as i32;
        let (left, right) = (above(left), -above(-right));
        Self((left + right) << 16 | left & 0xffff)
    }

    #[inline(always)]
    fn left(self) -> i32 {
        (self.0 as i16).into()
    }

    #[inline(always)]
    fn right(self) -> i32 {
        (self.0 >> 16) - self.left()
    }

    /// Whether the leader is sure not to dominate this option.
    #[inline(always)]
    pub fn rivals(self, leader: Self) -> bool {
        (self.left() > leader.left()) | (self.right() > leader.right())
    }

    /// Whether the leader is sure to dominate it.
    #[inline(always)]
    pub fn yields(self, leader: Self) -> bool {
        self.left() <= leader.right()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_coarse_stops_settle_the_exact_ones_settle_alike() {
        // Around 0, the least step that is kept, one, the clamp, and far beyond it.
        let sizes = [0, 1 << 23, 1 << 24, 1 << 32, (1 << 37) - (1 << 24), 1 << 37, 1 << 55];
        let raws = sizes.iter().flat_map(|size| [size - 1, *size, size + 1]);
        let raws: Vec<i64> = raws.flat_map(|raw| [raw, -raw]).collect();
        let pairs = raws.iter().flat_map(|&left| raws.iter().map(move |&right| (left, right)));
        let all: Vec<_> = pairs
            .filter(|(left, right)| left >= right)
            .map(|(left, right)| Stops { left, right })
            .collect();
        let mut settled = [0; 2];
        for (&option, &leader) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
            let (own, leading) = (Coarse::of(option), Coarse::of(leader));
            let claims = [(own.rivals(leading), false), (own.yields(leading), true)];
            for (_, is_dominated) in claims.into_iter().filter(|claim| claim.0) {
                assert_eq!(option.at_most(leader), Some(is_dominated), "{option:?} {leader:?}");
                settled[usize::from(is_dominated)] += 1;
            }
        }
        assert!(settled.iter().all(|&count| count > all.len()));
    }
}
