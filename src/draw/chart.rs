//! Charts of a census, with one row for each size of region.

use super::{ADVANCE, Anchor, Colour, FAINT, INK, LEFT, LINE_HEIGHT, Label, Picture, RIGHT, WHITE};
use crate::game::Outcome;
use crate::value::Dyadic;

const OUTCOMES: [(Outcome, Colour, &str); 4] = [
    (Outcome::L, LEFT, "L: Left"),
    (Outcome::R, RIGHT, "R: Right"),
    (Outcome::N, 0x007a5a, "N: next"),
    (Outcome::P, 0x57606a, "P: previous"),
];

/// A share as text. One that is small but not 0 never reads as 0.
fn percent(share: f64) -> String {
    if share < 0.005 { "<1%".into() } else { format!("{:.0}%", 100.0 * share) }
}

/// The part of the whole count that falls on keys which are `wanted`.
fn share<K>(counts: &[(K, u64)], wanted: impl Fn(&K) -> bool) -> f64 {
    let total: f64 = counts.iter().map(|count| count.1 as f64).sum();
    let part = counts.iter().filter(|count| wanted(&count.0)).map(|count| count.1 as f64);
    part.sum::<f64>() / total.max(1.0)
}

impl Picture {
    /// The share of each outcome, from the number of cells and the counts of each size.
    pub fn outcome_shares(sizes: &[(u32, Vec<(Outcome, u64)>)]) -> Self {
        const WIDTH: f64 = 480.0;
        let mut picture = Self::new("The share of each outcome, by size");
        picture.text((-8.0, -14.0), Anchor::End, "cells");
        for (nth, (_, colour, name)) in OUTCOMES.into_iter().enumerate() {
            picture.key((10.0 + 110.0 * nth as f64, -14.0), colour, name);
        }
        for (row, (cells, counts)) in sizes.iter().enumerate() {
            let (mut left, top) = (0.0, row as f64 * LINE_HEIGHT);
            let middle = top + LINE_HEIGHT / 2.0 - 1.0;
            picture.text((-8.0, middle), Anchor::End, &*cells.to_string());
            for (outcome, colour, _) in OUTCOMES {
                let share = share(counts, |&it| it == outcome);
                let width = share * WIDTH;
                picture.fill((left, top), (width, LINE_HEIGHT - 2.0), colour);
                // The letter comes first, for those who cannot tell the colours apart.
                let labels = [format!("{outcome} {}", percent(share)), outcome.to_string()];
                if let Some(label) = labels.iter().find(|it| it.len() as f64 * ADVANCE < width) {
                    picture.tinted((left + width / 2.0, middle), Anchor::Middle, WHITE, &**label);
                }
                left += width;
            }
        }
        let below = (sizes.len() as f64 + 0.6) * LINE_HEIGHT;
        picture.text((WIDTH / 2.0, below), Anchor::Middle, "share of shapes, by who wins");
        picture
    }

    /// A histogram of temperatures, from the number of cells and the counts of each size.
    ///
    /// Numbers, whose temperatures are negative, have one bar and temperature 0 another. Each
    /// further bar takes in a quarter of a degree, and the last all that is hotter than 3.
    pub fn temperature_histogram(sizes: &[(u32, Vec<(Dyadic, u64)>)]) -> Self {
        const BAR: f64 = 52.0;
        const ROW: f64 = 44.0;
        const HOTTEST: i16 = 13;
        let bin = |t: &Dyadic| match *t < Dyadic::ZERO {
            true => -1,
            false => ((4.0 * t.to_f64()).ceil() as i16).min(HOTTEST),
        };
        let all = sizes.iter().flat_map(|size| &size.1).filter(|count| count.1 > 0);
        let last = all.map(|count| bin(&count.0)).fold(1, i16::max);
        let left = |bin: i16| f64::from(bin + 1) * BAR;
        let mut picture = Self::new("Temperatures, by size");
        picture.text((-8.0, 0.0), Anchor::End, "cells");
        for (row, (cells, counts)) in sizes.iter().enumerate() {
            let base = (row + 1) as f64 * ROW;
            picture.text((-8.0, base - 8.0), Anchor::End, &*cells.to_string());
            picture.line([(0.0, base), (left(last + 1), base)], FAINT, 1.0);
            let shares: Vec<_> = (-1..=last).map(|at| share(counts, |t| bin(t) == at)).collect();
            let tallest = shares.iter().copied().fold(0.0, f64::max);
            for (at, share) in (-1..).zip(shares).filter(|bar| bar.1 > 0.0) {
                let height = (share / tallest * (ROW - LINE_HEIGHT)).max(1.0);
                let colour = if at > 0 { RIGHT } else { LEFT };
                picture.fill((left(at) + 2.0, base - height), (BAR - 4.0, height), colour);
                let above = (left(at) + BAR / 2.0, base - height - 8.0);
                picture.tinted(above, Anchor::Middle, INK, &*percent(share));
            }
        }
        let below = sizes.len() as f64 * ROW + 14.0;
        for at in -1..=last {
            let bound = Dyadic::new(at.into(), 2).unwrap_or_default().into();
            let label = match at {
                -1 => Label::from("<0"),
                0 => Label::from("0"),
                HOTTEST => Label::from(">3"),
                _ => Label::from("≤").value(&bound),
            };
            picture.text((left(at) + BAR / 2.0, below), Anchor::Middle, label);
        }
        let at = (left(last + 1) / 2.0, below + LINE_HEIGHT);
        picture.text(at, Anchor::Middle, "share of shapes, by temperature");
        picture
    }
}
