//! Where the nodes of a graph go in a picture. Every move goes down, and none passes behind a node.

use super::arcs::Arcs;

/// The room, in columns, for a move that passes through a level.
const LANE: f64 = 0.25;

pub(super) struct Placement {
    /// For each node, its column and its level.
    pub places: Vec<(f64, usize)>,
    /// For each node and each of its moves, the column in each level that the move passes through.
    pub lanes: Vec<Vec<Vec<f64>>>,
}

impl Placement {
    /// `None` if the moves would be drawn in more than `most` pieces.
    pub fn new(arcs: &Arcs, most: usize) -> Option<Self> {
        let order = arcs.order().ok()?;
        let mut places = vec![(0.0, 0); order.len()];
        for &node in order.iter().rev() {
            for arc in arcs.from(node) {
                places[arc.to].1 = places[arc.to].1.max(places[node].1 + 1);
            }
        }
        let drops = |node: usize| {
            arcs.from(node).iter().map(|arc| places[arc.to].1 - places[node].1).sum::<usize>()
        };
        if (0..order.len()).map(drops).sum::<usize>() > most {
            return None;
        }
        let lanes = (0..order.len()).map(|node| vec![Vec::new(); arcs.from(node).len()]).collect();
        let mut placement = Self { places, lanes };
        if arcs.all.len() + arcs.roots().len() == order.len() {
            placement.spread_leaves(arcs, &order);
        } else {
            placement.fill_levels(arcs);
        }
        Some(placement)
    }

    /// For a tree: the leaves stand side by side, and each parent over the middle of its children.
    fn spread_leaves(&mut self, arcs: &Arcs, order: &[usize]) {
        let mut leaves = (0..).map(f64::from);
        for &node in order {
            self.places[node].0 = match (arcs.from(node).first(), arcs.from(node).last()) {
                (Some(first), Some(last)) => {
                    (self.places[first.to].0 + self.places[last.to].0) / 2.0
                }
                _ => leaves.next().unwrap_or_default(),
            };
        }
    }

    /// Centres each level, with its nodes and lanes in order of the mean column that they come from.
    fn fill_levels(&mut self, arcs: &Arcs) {
        // Each is a node, or with the number of one of that node's moves, a lane.
        let mut levels: Vec<Vec<(usize, Option<usize>)>> = vec![Vec::new(); self.places.len()];
        for (node, &(_, level)) in self.places.iter().enumerate() {
            levels[level].push((node, None));
            for (nth, arc) in arcs.from(node).iter().enumerate() {
                levels[level + 1..self.places[arc.to].1]
                    .iter_mut()
                    .for_each(|level| level.push((node, Some(nth))));
            }
        }
        let width = |item: &(usize, Option<usize>)| item.1.map_or(1.0, |_| LANE);
        // For each node, the sum and the count of the columns just above it that lead to it.
        let mut above = vec![(0.0, 0.0); self.places.len()];
        for (depth, level) in levels.iter_mut().enumerate() {
            let origin = |&(node, lane): &(usize, Option<usize>)| match lane {
                Some(nth) => self.lanes[node][nth].last().copied().unwrap_or(self.places[node].0),
                None => above[node].0 / f64::max(above[node].1, 1.0),
            };
            level.sort_by(|a, b| origin(a).total_cmp(&origin(b)));
            let mut left = -level.iter().map(width).sum::<f64>() / 2.0;
            for item @ &(node, lane) in &*level {
                let column = left + width(item) / 2.0;
                left += width(item);
                match lane {
                    Some(nth) => self.lanes[node][nth].push(column),
                    None => self.places[node].0 = column,
                }
                let moves = lane.map_or(arcs.from(node), |nth| &arcs.from(node)[nth..=nth]);
                for arc in moves.iter().filter(|arc| self.places[arc.to].1 == depth + 1) {
                    above[arc.to] = (above[arc.to].0 + column, above[arc.to].1 + 1.0);
                }
            }
        }
    }
}
