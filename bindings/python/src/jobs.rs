//! Long jobs. Each runs on its own thread, while the caller's reports progress and sees Ctrl-C.

use std::ops::{Bound as End, ControlFlow};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use domtb::{Dyadic, Filter, Generation, Outcome, Position, Progress, Solver};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::errors::{OrRaise, choice, game_named, player_named};
use crate::tablebase::OpenTables;
use crate::value::Value;

const POLL: Duration = Duration::from_millis(50);

/// A stage's name, its steps so far and its total.
type Stage = (String, u64, u64);

#[derive(Default)]
struct Watch {
    /// The stages that are over and not yet reported, and then the current one.
    stages: Mutex<Vec<Stage>>,
    cancelled: AtomicBool,
}

impl Watch {
    fn stages(&self) -> MutexGuard<'_, Vec<Stage>> {
        self.stages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets Python handle its signals, and tells `callback` of each stage since the last call.
    fn report(&self, py: Python<'_>, callback: Option<&Py<PyAny>>) -> PyResult<()> {
        py.check_signals()?;
        let news = {
            let mut stages = self.stages();
            let current = stages.last().cloned();
            std::mem::replace(&mut *stages, current.into_iter().collect())
        };
        let Some(callback) = callback else { return Ok(()) };
        news.into_iter().try_for_each(|stage| callback.call1(py, stage).map(drop))
    }
}

impl Progress for Watch {
    fn stage(&self, name: &str, total: u64) {
        self.stages().push((name.into(), 0, total));
    }

    fn advance(&self, steps: u64) {
        if let Some(stage) = self.stages().last_mut() {
            stage.1 += steps;
        }
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

/// Runs `job` without the GIL. An exception from a signal or from `callback` stops it cleanly.
fn watched<T: Send>(
    py: Python<'_>,
    callback: Option<&Py<PyAny>>,
    job: impl FnOnce(&dyn Progress) -> domtb::Result<T> + Send,
) -> PyResult<T> {
    let watch = &Watch::default();
    let result = py.detach(|| {
        std::thread::scope(|scope| {
            // Nothing is sent: dropping the sender, however the job ends, wakes the receiver.
            let (running, ended) = mpsc::channel::<()>();
            let worker =
                std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, || {
                    let _running = running;
                    job(watch)
                })?;
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| watch.report(py, callback))
                    .inspect_err(|_| watch.cancelled.store(true, Relaxed))?;
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).or_raise()
        })
    })?;
    watch.report(py, callback)?;
    Ok(result)
}

#[pyfunction]
pub fn generate(
    py: Python<'_>,
    tables: PathBuf,
    game: &str,
    cells: u32,
    threads: usize,
    progress: Option<Py<PyAny>>,
) -> PyResult<()> {
    let generation = Generation::cells(game_named(game)?, cells);
    let pool = thread_pool(threads)?;
    watched(py, progress.as_ref(), |progress| pool.install(|| generation.run(tables, progress)))
}

/// A pool for one job, where 0 threads means one a core. Rayon's global pool would not survive
/// the `fork` of `multiprocessing`.
fn thread_pool(threads: usize) -> PyResult<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| PyOSError::new_err(format!("cannot start threads: {error}")))
}

/// What `Tablebase.find` was asked for. Each pair is the least and the most.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Conditions<'py> {
    cells: [Option<u32>; 2],
    temperature: [Option<Bound<'py, Value>>; 2],
    value: Option<Bound<'py, Value>>,
    outcome: Option<String>,
    distinct: bool,
}

fn range<T>(ends: [Option<T>; 2]) -> (End<T>, End<T>) {
    ends.map(|end| end.map_or(End::Unbounded, End::Included)).into()
}

fn number(value: Bound<'_, Value>) -> PyResult<Dyadic> {
    let value = &value.get().0;
    value.as_number().ok_or_else(|| PyValueError::new_err(format!("{value} is not a number")))
}

#[pyfunction]
pub fn find(
    py: Python<'_>,
    tables: &OpenTables,
    conditions: Conditions<'_>,
    limit: Option<usize>,
) -> PyResult<Vec<(String, Value)>> {
    let Conditions { cells, temperature, value, outcome, distinct } = conditions;
    let [least, most] = temperature.map(|end| end.map(number).transpose());
    let mut filter =
        Filter::new().cells(range(cells)).temperature(range([least?, most?])).distinct(distinct);
    if let Some(value) = value {
        filter = filter.value(tables.style.seen(value.get().0.clone()));
    }
    if let Some(letter) = outcome {
        let outcome = choice(&letter, &[Outcome::L, Outcome::R, Outcome::N, Outcome::P])?;
        filter = filter.outcome(tables.style.seen(outcome));
    }
    let (pool, limit, mut regions) = (thread_pool(0)?, limit.unwrap_or(usize::MAX), Vec::new());
    watched(py, None, |progress| {
        pool.install(|| {
            tables.tablebase.find(&filter, progress, |found| {
                regions.push((
                    found.position()?.to_string(),
                    Value(tables.style.seen(found.value()?)),
                ));
                let done = regions.len() >= limit || progress.cancelled();
                Ok(if done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })
        })
    })?;
    regions.truncate(limit);
    Ok(regions)
}

/// The winner, the squares of a winning move, the nodes and the probes.
type Solved = (String, Option<((usize, usize), (usize, usize))>, u64, u64);

#[pyfunction]
pub fn solve(
    py: Python<'_>,
    position: &str,
    to_move: &str,
    tables: Option<&OpenTables>,
    max_nodes: Option<u64>,
) -> PyResult<Solved> {
    let position: Position = position.parse().or_raise()?;
    let to_move = player_named(to_move)?;
    let solver = Solver::new().max_nodes(max_nodes.unwrap_or(u64::MAX));
    let solver = tables.map_or(solver, |tables| solver.tables(&tables.tablebase));
    let found = watched(py, None, |progress| solver.solve(&position, to_move, progress))?;
    let squares = found.winning_move.map(|domino| domino.squares().into());
    Ok((found.winner.to_string(), squares, found.nodes, found.probes))
}
