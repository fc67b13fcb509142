//! Figures for papers and pages: positions, thermographs, sheets of shapes and census charts.
//!
//! Each figure is laid out once, as a list of marks, and `svg` and `tikz` only spell those marks.
//! Lengths are in CSS pixels, with y growing downward. Text is escaped where it is spelled.

mod board;
mod chart;
mod graph;
mod reach;
mod svg;
mod table;
mod thermograph;
mod tikz;

pub(crate) use graph::{Card, Link};

use crate::value::{Notation, Value};

/// A figure that can be written as SVG or TikZ.
///
/// ```
/// let picture = domtb::Picture::thermograph(&"{2|-1/2}".parse()?)?;
/// assert!(picture.to_svg().starts_with("<svg"));
/// assert!(picture.to_tikz().starts_with(r"\begin{tikzpicture}"));
/// # Ok::<(), domtb::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    /// What the figure shows, for readers who cannot see it.
    title: String,
    marks: Vec<Mark>,
}

type Point = (f64, f64);

/// Red, green and blue, as 0xRRGGBB.
type Colour = u32;

const INK: Colour = 0x1f2328;
const FAINT: Colour = 0xd0d7de;
const WHITE: Colour = 0xffffff;
/// A blue and a red that colour-blind readers can tell apart.
const LEFT: Colour = 0x0072b2;
const RIGHT: Colour = 0xd55e00;

const FONT_SIZE: f64 = 13.0;
/// The width of a character, a little above what monospaced fonts take.
const ADVANCE: f64 = 0.62 * FONT_SIZE;
const LINE_HEIGHT: f64 = 20.0;
const MARGIN: f64 = 10.0;

#[derive(Clone, Debug)]
enum Mark {
    Fill {
        corner: Point,
        size: Point,
        colour: Colour,
    },
    Line {
        points: Vec<Point>,
        colour: Colour,
        width: f64,
    },
    /// `at` is halfway up the text.
    Text {
        at: Point,
        anchor: Anchor,
        colour: Colour,
        label: Label,
    },
}

#[derive(Clone, Copy, Debug)]
enum Anchor {
    Start,
    Middle,
    End,
}

/// Words and values, as plain text and as LaTeX.
#[derive(Clone, Debug, Default)]
struct Label {
    plain: String,
    latex: String,
}

impl Label {
    /// Values with longer text are cut.
    const LONGEST_VALUE: usize = 60;

    fn words(mut self, words: &str) -> Self {
        self.plain.extend(words.chars().map(|c| if c.is_control() { ' ' } else { c }));
        self.latex += &tikz::escaped(words);
        self
    }

    fn value(mut self, value: &Value) -> Self {
        let text = value.to_string();
        match value.to_text(Notation::Latex) {
            Ok(latex) if text.len() <= Self::LONGEST_VALUE => {
                self.plain += &text.replace("+-", "±");
                self.latex += &format!("${latex}$");
                self
            }
            _ => self.words(&format!("{text:.*}...", Self::LONGEST_VALUE - 3)),
        }
    }

    fn width(&self) -> f64 {
        self.plain.chars().count() as f64 * ADVANCE
    }
}

impl From<&str> for Label {
    fn from(words: &str) -> Self {
        Self::default().words(words)
    }
}

impl From<&Value> for Label {
    fn from(value: &Value) -> Self {
        Self::default().value(value)
    }
}

impl Picture {
    fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), marks: Vec::new() }
    }

    /// The same figure with a line of plain text under it.
    pub fn captioned(mut self, caption: &str) -> Self {
        let [(left, _), (_, bottom)] = self.bounds();
        self.text((left, bottom + 0.8 * LINE_HEIGHT), Anchor::Start, caption);
        self
    }

    fn fill(&mut self, corner: Point, size: Point, colour: Colour) {
        self.marks.push(Mark::Fill { corner, size, colour });
    }

    fn line(&mut self, points: impl Into<Vec<Point>>, colour: Colour, width: f64) {
        self.marks.push(Mark::Line { points: points.into(), colour, width });
    }

    fn text(&mut self, at: Point, anchor: Anchor, label: impl Into<Label>) {
        self.tinted(at, anchor, INK, label);
    }

    fn tinted(&mut self, at: Point, anchor: Anchor, colour: Colour, label: impl Into<Label>) {
        self.marks.push(Mark::Text { at, anchor, colour, label: label.into() });
    }

    /// A square of colour, and what it stands for.
    fn key(&mut self, (x, y): Point, colour: Colour, label: impl Into<Label>) {
        self.fill((x, y - 7.0), (14.0, 14.0), colour);
        self.text((x + 20.0, y), Anchor::Start, label);
    }

    /// The top left and bottom right corners of all the marks and the origin.
    fn bounds(&self) -> [Point; 2] {
        let corners = self.marks.iter().flat_map(|mark| match mark {
            Mark::Fill { corner, size, .. } => {
                vec![*corner, (corner.0 + size.0, corner.1 + size.1)]
            }
            Mark::Line { points, .. } => points.clone(),
            Mark::Text { at: (x, y), anchor, label, .. } => {
                let start = x - label.width() * f64::from(*anchor as u8) / 2.0;
                vec![(start, y - FONT_SIZE / 2.0), (start + label.width(), y + FONT_SIZE / 2.0)]
            }
        });
        corners.fold([(0.0, 0.0); 2], |[low, high], (x, y)| {
            [(x.min(low.0), y.min(low.1)), (x.max(high.0), y.max(high.1))]
        })
    }
}

/// A length to two decimals, which print without trailing zeros.
fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}
