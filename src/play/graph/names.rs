//! The names on one line of a user's graph, and the header that may say which they are.

use crate::input::{Cell, OPEN_QUOTE, Splitter};

/// A space stands for any run of white space.
pub(super) const SEPARATORS: [&str; 7] = ["\t", "-->", "->", "→", ";", ",", " "];
pub(super) const MIXED: &str = "this line parts its names in another way than the others do";
const HEADERS: [[&str; 2]; 5] = [
    ["from", "to"],
    ["source", "target"],
    ["src", "dst"],
    ["parent", "child"],
    ["source", "destination"],
];
/// The byte that stands for an arrow while a line is split.
const ARROW: &str = "\x1f";

pub(super) type Row = Result<Vec<Cell>, &'static str>;

/// How the lines of one file are read.
pub(super) struct Syntax {
    pub separator: &'static str,
    splitter: Splitter,
    /// The names of the columns, if a line gives them.
    pub header: Vec<String>,
    /// Where a move starts and ends.
    pub columns: [usize; 2],
}

impl Syntax {
    pub fn new(separator: &'static str) -> Self {
        let byte = if separator.len() > 1 { ARROW } else { separator }.as_bytes()[0];
        Self { separator, splitter: Splitter::new(byte), header: Vec::new(), columns: [0, 1] }
    }

    /// The syntax that a line sets by naming the columns `from` and `to`, in any order, among others.
    pub fn of_known_header(line: &str) -> Option<Self> {
        Self::of_headers(line).find_map(|syntax| {
            let column = |name| syntax.header.iter().position(|it| it.eq_ignore_ascii_case(name));
            let columns =
                HEADERS.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))?;
            // A title such as `Moves from start to end` is no header.
            let is_title = syntax.separator == " " && columns[0].max(columns[1]) > 1;
            (!is_title).then_some(Self { columns, ..syntax })
        })
    }

    /// Each way to read a line as the names of two columns or more.
    pub fn of_headers(line: &str) -> impl Iterator<Item = Self> {
        SEPARATORS.into_iter().map(Self::new).filter_map(|mut syntax| {
            syntax.header = syntax.split(line).ok()?.into_iter().map(|cell| cell.text).collect();
            (syntax.header.len() > 1).then_some(syntax)
        })
    }

    /// The cells of a line, up to a comment.
    pub fn split(&mut self, line: &str) -> Row {
        let mut quotes = 0;
        let comment = line.char_indices().find(|&(at, character)| {
            quotes += usize::from(character == '"');
            let is_apart = line[..at].ends_with([' ', '\t', ',', ';']);
            quotes % 2 == 0 && is_apart && line[at..].starts_with("# ")
        });
        let line = &line[..comment.map_or(line.len(), |(at, _)| at)];
        let mut cells = self.splitter.split(&match self.separator {
            " " => line.replace(char::is_whitespace, " "),
            arrow if arrow.len() > 1 => line.trim_end().trim_end_matches(';').replace(arrow, ARROW),
            _ => line.into(),
        })?;
        for cell in &mut cells {
            // `a, b` and `a -> b` are not to be read as the names `a,` and `->`.
            let is_mark = cell.text.ends_with([',', ';']) || SEPARATORS.contains(&&*cell.text);
            if self.separator == " " && is_mark && !cell.is_quoted {
                return Err(MIXED);
            } else if cell.is_quoted && self.separator.len() > 1 {
                cell.text = cell.text.replace(ARROW, self.separator);
            }
        }
        Ok(cells)
    }

    /// Whether a table's row goes on in the next line.
    pub fn goes_on(&self, row: &Row) -> bool {
        matches!(row, Err(OPEN_QUOTE)) && !self.header.is_empty()
    }

    pub fn is_header(&self, cells: &[Cell]) -> bool {
        !self.header.is_empty() && cells.iter().map(|cell| &cell.text).eq(&self.header)
    }

    /// The names among a line's cells, at most two.
    pub fn names(&self, mut cells: Vec<Cell>) -> Row {
        // One cell with spaces in it could as well be a move or a title.
        let is_loose = |cells: &[Cell]| matches!(cells, [only] if only.text.contains(char::is_whitespace) && !only.is_quoted);
        if self.header.is_empty() {
            cells.retain(|cell| !cell.text.is_empty());
            let advice = "expected one move as two names, `from to`; quote a name that has spaces, \
                start a title with `# `, or name the columns `from` and `to` in a header";
            return if cells.len() > 2 || is_loose(&cells) { Err(advice) } else { Ok(cells) };
        }
        let name = |column| cells.get(column).filter(|cell: &&Cell| !cell.text.is_empty());
        match self.columns.map(name) {
            _ if self.is_header(&cells) => Ok(Vec::new()),
            _ if cells.len() > self.header.len() => {
                Err("this line has more columns than the header")
            }
            [None, Some(_)] => Err("this move has no start"),
            [Some(_), None] if is_loose(&cells) => Err(MIXED),
            names => Ok(names.into_iter().flatten().cloned().collect()),
        }
    }

    pub fn read(&mut self, line: &str) -> Row {
        self.split(line).and_then(|cells| self.names(cells))
    }
}
