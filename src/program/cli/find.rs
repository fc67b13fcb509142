//! `domtb find`.

use std::io::Write;

use domtb::internal::Style;
use domtb::request::{self, Conditions, Group, Labelled, Limits, Match, Search, Subject};
use domtb::{Error, Notation};
use serde_json::{Value as Json, json};

use super::input::{Input, Item};
use crate::arguments::Asked;
use crate::bar::Bar;
use crate::output::{Format, Output, thousands};
use crate::{Failure, Options, Status};

/// A table for LaTeX is held in memory, and nobody prints a longer one.
const MOST_TABLE_ROWS: usize = 10_000;

/// Search the tables for regions by value, outcome, temperature, mean, size or shape
///
/// Regions come smallest first, each once up to rotation and reflection, in an orientation that
/// matches. With --board and --only outcomes, and in Nimble, it is whole positions that are searched.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  domtb find --value '*2' --limit 1
  domtb find --cells 1..12 --min-temperature 3/2
  domtb find --kind nimber --distinct
  domtb find --kind tiny --reachable --by value --format latex > tinies.tex
  domtb find --without 2x2 --holes 0 --by cells
  domtb find --sweep --min-temperature 2
  domtb find --grow '..|..|.#' --arms 2 --cells 1..11 --hottest 3
  domtb find 2x1..12 --kind number
  domtb find --board 3x4 --outcome P --count
  domtb find --board 4x5 --only outcomes --cells 12 --outcome P --sample 10
  domtb find --game nimble --value '*5'
  domtb find --hottest 12 --format json | domtb draw --output hottest.svg")]
pub struct Find {
    #[command(flatten)]
    request: Asked<request::Find>,
    #[command(flatten)]
    listed: Listed,
    #[command(flatten)]
    limits: Asked<Limits>,
    #[command(flatten)]
    layout: Tabular,
}

/// The user's own positions, if there are any. Unlike other commands, these never wait for stdin.
#[derive(clap::Args)]
#[command(mut_arg("positions", |it| it.help("Positions of your own, in place of the tables' regions")))]
pub struct Listed {
    #[command(flatten)]
    input: Input,
}

impl Listed {
    /// One a line.
    fn text(&self, options: &Options) -> Status<Option<String>> {
        let input = &self.input;
        if input.positions.is_empty() && input.file.is_none() {
            return Ok(None);
        }
        let line = |item: Item| {
            let given = item.clone().read(input.reading.of(options.game()));
            given.map(|it| format!("{}\n", it.state)).map_err(|error| {
                match (input.place(&item, &error), &error) {
                    (place, Error::Parse { .. }) if !place.is_empty() => {
                        Failure::usage(format!("{place}: {error}"))
                    }
                    _ => error.into(),
                }
            })
        };
        input.items(options, false)?.map(line).collect::<Status<_>>().map(Some)
    }
}

/// The `--format` of a command whose records can be a table for a paper.
#[derive(clap::Args)]
pub struct Tabular {
    /// How results are laid out; json is one object a line, and latex is a table that compiles
    #[arg(long, ignore_case = true, default_value = "text")]
    #[arg(value_parser = Format::among(&["text", "json", "tsv", "csv", "latex"]))]
    format: Format,
}

impl Tabular {
    pub fn is_latex(&self) -> bool {
        self.format == Format::Latex
    }

    pub fn write(options: &Options, records: &[Json]) -> Status {
        let mut out = options.output();
        out.write_all(options.style().latex_table(records).as_bytes())?;
        Ok(out.flush()?)
    }
}

/// The search that `find` and `export` run. A fault in `--value` is pointed at.
pub fn search(
    options: &Options,
    find: &request::Find,
    listed: &Listed,
    limits: &Limits,
) -> Status<Search> {
    let mut find = find.clone();
    find.conditions.among = listed.text(options)?.or(find.conditions.among);
    find.search(&mut options.session(limits, false)?, limits).map_err(|error| {
        match (&error, &find.conditions.value) {
            (Error::Parse { .. }, Some(text)) => super::calc::refuse("--value", text, &error),
            _ => error.into(),
        }
    })
}

impl Find {
    pub fn run(self, options: &Options) -> Status {
        let search = search(options, &self.request, &self.listed, &self.limits)?;
        if self.request.count {
            let count = search.count(&Bar::new(options))?;
            let record = json!({ "count": count });
            return match self.layout.is_latex() {
                true => Tabular::write(options, &[record]),
                false => options.output().last(&record, |out| writeln!(out, "{count}")),
            };
        }
        let is_regions = matches!(search.subject, Subject::Regions);
        let count = match (self.layout.is_latex(), is_regions) {
            (true, false) => return Err(Failure::usage("--format latex is for regions")),
            (true, true) => table(options, &search)?,
            (false, _) => list(options, &search, &self.request.conditions)?,
        };
        if count == 0 && search.limit != 0 && self.request.conditions.hottest != Some(0) {
            options.note(if is_regions { "no region matches" } else { "no position matches" });
        }
        Ok(())
    }
}

fn list(options: &Options, search: &Search, conditions: &Conditions) -> Status<u64> {
    let mut out = options.output();
    // In the tables the results come soon, and show progress themselves.
    let bar = (conditions.sweep || conditions.grow.is_some()).then(|| Bar::new(options));
    let mut show = |mut found: Match| {
        match out.format {
            Format::Text => describe(search.style, &mut found, &mut out),
            _ => out.record(&found.record(search.style)?, |_| Ok(())),
        }?;
        // Regions may be rare, so each is shown as it is found.
        if matches!(found, Match::Region(_)) || bar.is_some() {
            out.flush()?;
        }
        Status::Ok(())
    };
    let count = match &bar {
        Some(bar) => search.run(bar, |found| bar.aside(|| show(found)))?,
        None => search.run(&(), show)?,
    };
    Ok(out.flush().map(|()| count)?)
}

fn describe(style: Style, found: &mut Match, out: &mut Output) -> Status {
    Ok(match found {
        Match::Region(found) => {
            let (cells, position, value) = (found.cells(), found.position()?, found.value()?);
            let (outcome, heat) =
                (style.seen(value.outcome()), value.summary().temperature().to_string());
            writeln!(
                out,
                "{cells:>2} cells  {outcome}  t={heat:6} {position}  {}",
                style.text(&value)?
            )
        }
        Match::Group(Group { shared, count, position, .. }) => {
            let (count, cells) = (thousands(*count), position.cells());
            writeln!(out, "{shared:12} {count:>13}  from {cells:>2} cells  {position}")
        }
        Match::Whole(Labelled { state, outcome, nimber: Some(nimber) }) => {
            writeln!(out, "{outcome}  nimber {nimber:<3} {state}")
        }
        Match::Whole(Labelled { state, outcome, .. }) => {
            writeln!(out, "{:>2} cells  {outcome}  {state}", state.board()?.cells())
        }
        Match::Played(it) => {
            writeln!(
                out,
                "ply {:>2}  {:10} to move  {:10} wins  {}",
                it.ply,
                it.to_move,
                it.winner(),
                it.position
            )
        }
    }?)
}

fn table(options: &Options, search: &Search) -> Status<u64> {
    let (style, mut rows) =
        (Style::new(options.game(), options.left, Notation::Pretty), Vec::new());
    let count = search.run(&Bar::new(options), |mut found| {
        if rows.len() == MOST_TABLE_ROWS {
            let message = format!("a LaTeX table has at most {MOST_TABLE_ROWS} rows; use --limit");
            return Err(Error::limit(message));
        }
        let mut record = found.record(style)?;
        if let Match::Region(found) = found {
            record["cells"] = found.cells().into();
            let columns = ["cells", "position", "value", "outcome", "temperature", "mean"];
            record = columns.into_iter().map(|name| (name, record[name].take())).collect();
        }
        rows.push(record);
        Ok(())
    })?;
    Tabular::write(options, &rows).map(|()| count)
}
