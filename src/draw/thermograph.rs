//! Thermographs, drawn as in the literature: the tax runs up, and values grow to the left.

use super::{Anchor, FAINT, INK, LEFT, LINE_HEIGHT, Label, Picture, RIGHT};
use crate::error::Result;
use crate::value::{Dyadic, Value};

/// The most that the walls may span, across and up.
const SIZE: f64 = 280.0;

impl Picture {
    /// The thermograph of a value, with its corners marked on both axes.
    ///
    /// # Errors
    /// Those of [`Value::thermograph`].
    pub fn thermograph(value: &Value) -> Result<Self> {
        let (graph, summary) = (value.thermograph()?, value.summary());
        let (top, mean) = (summary.temperature().max(Dyadic::ZERO), summary.mean());
        let (left, right) = (summary.left_stop(), summary.right_stop());
        // One scale on both axes keeps the slopes at 45 degrees.
        let spread = left.to_f64() - right.to_f64();
        let span = spread.max(1.5 * top.to_f64());
        let scale = if span > 0.0 { SIZE / span } else { 0.0 };
        let (width, height) = (SIZE + 60.0, (top.to_f64() * scale + 50.0).max(110.0));
        let indent = (width - spread * scale) / 2.0;
        let x = |stop: Dyadic| indent + (left.to_f64() - stop.to_f64()) * scale;
        let y = |tax: Dyadic| height - tax.to_f64() * scale;

        let label = Label::from(value);
        let mut picture = Self::new(format!("The thermograph of {}", label.plain));
        let corners = || graph.left.iter().chain(&graph.right);
        let taxes = [top].into_iter().chain(corners().map(|corner| corner.0));
        for (tax, label) in spaced(taxes, y, |_| LINE_HEIGHT) {
            picture.line([(-4.0, y(tax)), (width, y(tax))], FAINT, 1.0);
            picture.text((-8.0, y(tax)), Anchor::End, label);
        }
        let stops = [left, right, mean].into_iter().chain(corners().map(|corner| corner.1));
        for (stop, label) in spaced(stops, x, |label| label.width() + 6.0) {
            picture.line([(x(stop), 0.0), (x(stop), height + 4.0)], FAINT, 1.0);
            picture.text((x(stop), height + 16.0), Anchor::Middle, label);
        }
        picture.line([(0.0, 0.0), (0.0, height), (width, height)], INK, 1.0);
        for (wall, colour) in [(&graph.left, LEFT), (&graph.right, RIGHT)] {
            let points = wall.iter().copied().chain([(top, mean)]);
            let mut points: Vec<_> = points.map(|(tax, stop)| (x(stop), y(tax))).collect();
            points.dedup();
            if points.len() > 1 {
                picture.line(points, colour, 2.5);
            }
        }
        picture.line([(x(mean), y(top)), (x(mean), 4.0)], INK, 2.5);

        let figures = Label::from("temperature ").value(&summary.temperature().into());
        let figures = figures.words(", mean ").value(&mean.into());
        picture.text((width / 2.0, -2.8 * LINE_HEIGHT), Anchor::Middle, label);
        picture.text((width / 2.0, -1.8 * LINE_HEIGHT), Anchor::Middle, figures);
        picture.text((0.0, -12.0), Anchor::Middle, "tax t");
        let below = height + 2.0 * LINE_HEIGHT;
        picture.text((width / 2.0, below), Anchor::Middle, "value, greater to the left");
        picture.key((40.0, below + 1.2 * LINE_HEIGHT), LEFT, "Left starts");
        picture.key((width / 2.0 + 15.0, below + 1.2 * LINE_HEIGHT), RIGHT, "Right starts");
        Ok(picture)
    }
}

/// The ticks whose labels have room, with earlier ones preferred.
fn spaced(
    ticks: impl Iterator<Item = Dyadic>,
    place: impl Fn(Dyadic) -> f64,
    size: impl Fn(&Label) -> f64,
) -> Vec<(Dyadic, Label)> {
    let mut kept: Vec<(Dyadic, Label)> = Vec::new();
    for tick in ticks {
        let label = Label::from(&Value::from(tick));
        let is_clear = |(other, text): &(Dyadic, Label)| {
            2.0 * (place(tick) - place(*other)).abs() >= size(&label) + size(text)
        };
        if kept.iter().all(is_clear) {
            kept.push((tick, label));
        }
    }
    kept
}
