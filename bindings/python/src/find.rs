//! Searching the tables by value.

use std::ops::{Bound as End, ControlFlow};

use domtb::{Filter, Found, Grouping, Outcome, ValueKind};
use pyo3::prelude::*;

use crate::errors::choice;
use crate::jobs::{thread_pool, watched};
use crate::tablebase::OpenTables;
use crate::value::{Value, number};

/// What `Tablebase.find` was asked for. Each pair is the least and the most.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Conditions<'py> {
    cells: [Option<u32>; 2],
    board: Option<(u32, u32)>,
    temperature: [Option<Bound<'py, Value>>; 2],
    mean: [Option<Bound<'py, Value>>; 2],
    value: Option<Bound<'py, Value>>,
    outcome: Option<String>,
    kind: Option<String>,
    reachable: bool,
    distinct: bool,
    all_orientations: bool,
    hottest: Option<usize>,
    limit: Option<usize>,
}

fn range<T>(ends: [Option<T>; 2]) -> (End<T>, End<T>) {
    ends.map(|end| end.map_or(End::Unbounded, End::Included)).into()
}

impl Conditions<'_> {
    fn filter(&self, tables: &OpenTables) -> PyResult<Filter> {
        let numbers = |[least, most]: &[Option<Bound<'_, Value>>; 2]| {
            let end = |end: &Option<Bound<'_, Value>>| {
                end.as_ref().map(|it| number(&it.get().0)).transpose()
            };
            PyResult::Ok([end(least)?, end(most)?])
        };
        let style = tables.style;
        let mut mean = numbers(&self.mean)?.map(|end| end.map(|end| style.seen(end)));
        if style.seen(1) < 0 {
            mean.reverse();
        }
        let mut filter = Filter::new()
            .cells(range(self.cells))
            .temperature(range(numbers(&self.temperature)?))
            .mean(range(mean))
            .reachable(self.reachable)
            .distinct(self.distinct)
            .every_orientation(self.all_orientations);
        if let Some(value) = &self.value {
            filter = filter.value(style.seen(value.get().0.clone()));
        }
        if let Some(letter) = &self.outcome {
            let outcome = choice(letter, &[Outcome::L, Outcome::R, Outcome::N, Outcome::P])?;
            filter = filter.outcome(style.seen(outcome));
        }
        if let Some(kind) = &self.kind {
            filter = filter.kind(choice(kind, ValueKind::ALL)?);
        }
        filter = self
            .board
            .into_iter()
            .fold(filter, |filter, (rows, columns)| filter.board(rows, columns));
        Ok(self.hottest.into_iter().fold(filter, Filter::hottest))
    }

    /// What `take` makes of each match, up to the limit.
    fn gather<T: Send>(
        &self,
        py: Python<'_>,
        tables: &OpenTables,
        by: Option<Grouping>,
        take: impl Fn(&mut Found) -> domtb::Result<T> + Sync,
    ) -> PyResult<Vec<T>> {
        let filter =
            by.into_iter().fold(self.filter(tables)?, |all, by| all.by(by, tables.style.left));
        let (pool, limit, mut all) =
            (thread_pool(0)?, self.limit.unwrap_or(usize::MAX), Vec::new());
        watched(py, None, |progress| {
            pool.install(|| {
                tables.tablebase.find(&filter, progress, |found| {
                    all.push(take(found)?);
                    let done = all.len() >= limit || progress.cancelled();
                    Ok(if done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
                })
            })
        })?;
        all.truncate(limit);
        Ok(all)
    }
}

#[pyfunction]
pub fn find(
    py: Python<'_>,
    tables: &OpenTables,
    conditions: Conditions<'_>,
) -> PyResult<Vec<(String, Value)>> {
    conditions.gather(py, tables, None, |found| {
        Ok((found.position()?.to_string(), Value(tables.style.seen(found.value()?))))
    })
}

#[pyfunction]
pub fn count(py: Python<'_>, tables: &OpenTables, conditions: Conditions<'_>) -> PyResult<usize> {
    Ok(conditions.gather(py, tables, None, |_| Ok(()))?.len())
}

#[pyfunction]
pub fn groups(
    py: Python<'_>,
    tables: &OpenTables,
    conditions: Conditions<'_>,
    by: &str,
) -> PyResult<Vec<String>> {
    let by = choice(by, Grouping::ALL)?;
    conditions
        .gather(py, tables, Some(by), |found| Ok(tables.style.group_record(by, found)?.to_string()))
}
