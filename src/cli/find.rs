//! `domtb find`.

use std::io::Write;

use serde_json::{Value as Json, json};

use super::bar::Bar;
use super::filter::Conditions;
use super::options::one_of;
use super::output::Format;
use super::{Options, Status};

const FORMATS: &[(&str, Format)] = &[
    ("text", Format::Text),
    ("json", Format::Json),
    ("tsv", Format::Tsv),
    ("csv", Format::Csv),
    ("latex", Format::Latex),
];

/// Search the tables for regions by value, outcome, temperature, mean or size
///
/// Regions come smallest first, each once up to rotation and reflection, in an orientation that
/// matches.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  domtb find --value '*2' --limit 1
  domtb find --cells 1..12 --min-temperature 3/2
  domtb find --kind nimber --distinct
  domtb find --board 3x4 --outcome P --count
  domtb find --hottest 12 --format json | domtb draw --output hottest.svg")]
pub struct Find {
    #[command(flatten)]
    conditions: Conditions,
    /// Give only the number of regions
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    layout: Tabular,
}

/// The `--format` of a command whose records can be a table for a paper.
#[derive(clap::Args)]
pub struct Tabular {
    /// How results are laid out; json is one object a line, and latex is a table that compiles
    #[arg(long, ignore_case = true, value_parser = one_of(FORMATS), default_value = "text")]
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

impl Find {
    pub fn run(self, options: &Options) -> Status {
        let (search, style, mut out) =
            (self.conditions.search(options)?, options.style(), options.output());
        if self.count {
            let count = search.run(&Bar::new(options), |_| Ok(()))?;
            return out.last(&json!({ "count": count }), |out| writeln!(out, "{count}"));
        }
        // No bar: it would tangle with the results, which show progress themselves.
        let count = search.run(&(), |found| {
            let (position, value) = (found.position()?, found.value()?);
            let record = style.region_record(&position, &value)?;
            out.record(&record, |out| {
                let (cells, text) = (found.cells(), record["value"].as_str().unwrap_or_default());
                let outcome = style.seen(value.outcome());
                let heat = format!("t={}", value.summary().temperature());
                Ok(writeln!(out, "{cells:>2} cells  {outcome}  {heat:8} {position}  {text}")?)
            })?;
            Ok(out.flush()?)
        })?;
        if count == 0
            && ![self.conditions.limit, self.conditions.hottest.map(|most| most as u64)]
                .contains(&Some(0))
        {
            options.note("no region matches");
        }
        Ok(())
    }
}
