//! Records as a LaTeX table, with the regions drawn. It needs no package.

use serde_json::Value as Json;

use super::tikz::escaped;
use crate::shape::Position;
use crate::style::{Style, leaves};
use crate::value::{Notation, Value};

/// The same file is a whole document for `pdflatex`, and a piece of another for `\input`.
const START: &str = r"\expandafter\ifx\csname @nodocument\endcsname\relax \def\domtbend{}\else
  \documentclass{article}\def\domtbend{\end{document}}\begin{document}\fi
";
/// The side of a square, the height of a line and the most height of one `tabular`, in points.
const SIDE: usize = 5;
const LINE: usize = 14;
const PAGE: usize = 480;
/// The characters of a value that fit on a line, and the most that are set.
const WIDE: usize = 24;
const LONGEST: usize = 600;

impl Style {
    /// A LaTeX table with a row for each record. A `position` is drawn, and values and exact
    /// numbers are set as mathematics. A long table comes in pieces that each fit a page.
    ///
    /// The text compiles as it stands, and can also be read into a document with `\input`.
    pub fn latex_table(self, records: &[Json]) -> String {
        let mut text = format!("% {}, with Left {}\n{START}", self.game, self.left);
        let names = records.first().map(|first| leaves("", first)).unwrap_or_default();
        let header = Vec::from_iter(names.iter().map(|name| escaped(&name.0.replace('_', " "))));
        let header = format!(
            "\\begin{{center}}\\small\\setlength{{\\tabcolsep}}{{3pt}}\n\\begin{{tabular}}{{{}}}\n\\hline\n{} \\\\\n\\hline\n",
            "r".repeat(header.len()),
            header.join(" & ")
        );
        let end = "\\hline\n\\end{tabular}\n\\end{center}\n";
        let mut filled = 0;
        for record in records {
            let (cells, heights): (Vec<_>, Vec<_>) =
                leaves("", record).into_iter().map(|(name, field)| cell(name, field)).unzip();
            let height = heights.into_iter().max().unwrap_or(LINE);
            if filled == 0 || filled + height > PAGE {
                text.extend([if filled == 0 { "" } else { end }, &header]);
                filled = 0;
            }
            filled += height;
            // The empty group keeps `\\` from taking the start of a row as its argument.
            text += &format!("{{}}{} \\\\\n", cells.join(" & "));
        }
        text + if records.is_empty() { "(none)\n" } else { end } + "\\domtbend\n"
    }
}

/// A cell and its height.
fn cell(name: &str, field: &Json) -> (String, usize) {
    let Json::String(text) = field else {
        return (if field.is_null() { String::new() } else { escaped(&field.to_string()) }, LINE);
    };
    let is_exact = ["value", "temperature", "mean", "stop"].iter().any(|it| name.ends_with(it));
    let value = (is_exact && text.len() <= LONGEST).then(|| text.parse::<Value>().ok()).flatten();
    let set = match (value.and_then(|it| it.to_text(Notation::Latex).ok()), text.parse()) {
        (_, Ok(position)) if name == "position" => return drawn(&position),
        (Some(latex), _) => format!("${}$", latex.replace(',', ",\\allowbreak ")),
        _ if text.len() > LONGEST => escaped(&format!("{text:.WIDE$}...")),
        _ => escaped(text),
    };
    match text.len() {
        ..=WIDE => (set, LINE),
        length if length > LONGEST => (set, LINE),
        length => {
            (format!("\\parbox{{14em}}{{\\raggedleft {set}\\strut}}"), LINE * length.div_ceil(WIDE))
        }
    }
}

/// The squares are filled, since in outline a hole would look like one of them.
fn drawn(position: &Position) -> (String, usize) {
    let (rows, columns) = (position.rows(), position.columns());
    let square = |(row, column)| {
        format!("\\put({column},{}){{\\rule{{4.4pt}}{{4.4pt}}}}%\n", rows - 1 - row)
    };
    let squares: String = position.squares().map(square).collect();
    let picture =
        format!("\\begin{{picture}}({columns},{})(0,-0.5)%\n{squares}\\end{{picture}}", rows + 1);
    let centred =
        format!("$\\vcenter{{\\hbox{{\\setlength{{\\unitlength}}{{{SIDE}pt}}{picture}}}}}$");
    (centred, LINE.max(SIDE * (rows + 1)))
}
