//! Open tables. Every method lets go of the GIL while it works.

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread::available_parallelism;

use domtb::internal::{Given, Style};
use domtb::request::{Ask, Dialect, Find, Limits, Match, Moves, Query, ReachOf, Reading, Reply};
use domtb::request::{Request, Review, Session, SetReply, Solve, Stats, Subject, Tree};
use domtb::{Bitboard, Dyadic, Error, Notation, OpenOptions, Prober, Summary, Tablebase};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::errors::{OrRaise, exception};
use crate::options::{Options, named, request};
use crate::play::Graph;
use crate::signals::{watched, with_signals};
use crate::value::Value;

#[pyclass(frozen, module = "domtb._native")]
pub struct OpenTables {
    tablebase: Tablebase,
    style: Style,
    /// Each request works in a fork of this, and so builds on what earlier searches proved.
    memory: Mutex<Prober>,
    /// Probers that no thread is using, kept for the values that they remember.
    idle: Mutex<Vec<Prober>>,
}

/// A region's corner, position, value and source.
type RegionRecord = ((usize, usize), String, Value, String);
/// The records of a reply, and why any field of them is null.
type Records = (Vec<String>, Option<PyErr>);

fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| available_parallelism().map_or(1, usize::from));
    *CORES
}

/// One record of the `PROBE` type in `_tablebase.py`.
fn write_record(out: &mut Vec<u8>, summary: Option<Summary>) {
    let letter = summary.map_or(0, |summary| b"PLRN"[summary.outcome() as usize]);
    out.extend(u32::from(summary.is_some()).to_le_bytes());
    out.extend(u32::from(letter).to_le_bytes());
    for field in [Summary::left_stop, Summary::right_stop, Summary::mean, Summary::temperature] {
        out.extend(summary.as_ref().map(field).map_or(f64::NAN, Dyadic::to_f64).to_le_bytes());
    }
}

impl OpenTables {
    /// Fills a request in, and has `work` answer it within the limits that come with it.
    fn run<R: Request + Sync, T: Send>(
        &self,
        py: Python<'_>,
        options: &Options,
        (threads, is_long): (usize, bool),
        work: impl FnOnce(&R, &mut Session) -> domtb::Result<T> + Send,
    ) -> PyResult<T> {
        let (asked, limits): (R, Limits) = request(options)?;
        let prober = self.memory.lock().unwrap_or_else(PoisonError::into_inner).fork();
        with_signals(py, |signals| {
            let mut session =
                Session::new(prober.with_progress(signals), self.style, Dialect::Keywords);
            session.save_beside_tables();
            work(&asked, &mut session.within(&limits, threads, is_long))
        })
    }

    /// The same for a request about a position.
    fn about<R: Request + Sync, T: Send>(
        &self,
        py: Python<'_>,
        (position, options): (&str, &Options),
        means: (usize, bool),
        work: impl FnOnce(&R, &mut Session, &Given) -> domtb::Result<T> + Send,
    ) -> PyResult<T> {
        self.run(py, options, means, |(asked, reading): &(R, Reading), session| {
            work(asked, session, &reading.of(self.style.game).parse(position)?)
        })
    }

    fn records<A: Ask>(
        &self,
        py: Python<'_>,
        asked: (&str, &Options),
        threads: usize,
    ) -> PyResult<Records> {
        self.about(py, asked, (threads, A::IS_LONG), |asked: &A, session, given| {
            let reply = asked.check(session).and_then(|()| asked.ask(session, given))?;
            let records = reply.records(self.style).iter().map(ToString::to_string).collect();
            Ok((records, reply.problem().cloned().map(exception)))
        })
    }

    /// Runs `work` with a prober of its own. One that failed may be full, and is not kept.
    fn with_prober<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Prober) -> domtb::Result<T> + Send,
    ) -> PyResult<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut prober = idle().pop().unwrap_or_else(|| self.tablebase.prober());
        let result = py.detach(|| work(&mut prober)).or_raise()?;
        idle().push(prober);
        Ok(result)
    }
}

#[pymethods]
impl OpenTables {
    /// With no folder, it holds nothing.
    #[new]
    fn new(
        py: Python<'_>,
        tables: Option<PathBuf>,
        game: &str,
        preload: u32,
        left: &str,
        mmap: bool,
    ) -> PyResult<Self> {
        let style = Style::new(named(game)?, named(left)?, Notation::Pretty);
        let options = OpenOptions::new().game(style.game).preload(preload).map(mmap);
        let open = || tables.map_or_else(|| Session::no_tables(style.game), |it| options.open(it));
        let tablebase = py.detach(open).or_raise()?;
        Ok(Self { memory: tablebase.prober().into(), tablebase, style, idle: Mutex::default() })
    }

    #[getter]
    fn cells(&self) -> u32 {
        self.tablebase.cells()
    }

    /// The records of the command `job`.
    fn ask(
        &self,
        py: Python<'_>,
        job: &str,
        position: &str,
        options: Options,
        threads: Option<usize>,
    ) -> PyResult<Records> {
        let records = match job {
            "query" => Self::records::<Query>,
            "moves" => Self::records::<Moves>,
            "review" => Self::records::<Review>,
            "solve" => Self::records::<Solve>,
            _ => Self::records::<ReachOf>,
        };
        records(self, py, (position, &options), threads.unwrap_or_else(cores))
    }

    fn query(
        &self,
        py: Python<'_>,
        position: &str,
        options: Options,
    ) -> PyResult<(String, Value, String, Vec<RegionRecord>)> {
        self.about(py, (position, &options), (cores(), false), |asked: &Query, session, given| {
            given.state.board()?;
            let reply = asked.ask(session, given)?;
            let unknown =
                reply.problem().cloned().unwrap_or(Error::invalid("`record` gives outcomes alone"));
            let value = |shown: Option<domtb::request::Shown>| {
                shown.map(|it| Value(it.value)).ok_or_else(|| unknown.clone())
            };
            let regions = reply.regions.into_iter().flatten().map(|(region, shown, source)| {
                Ok((region.corner, region.position.to_string(), value(shown)?, source.to_string()))
            });
            let regions = regions.collect::<domtb::Result<_>>()?;
            Ok((reply.state.to_string(), value(reply.value)?, reply.source.to_string(), regions))
        })
    }

    fn tree(&self, py: Python<'_>, position: &str, options: Options) -> PyResult<Graph> {
        let tree = self.about(py, (position, &options), (cores(), false), Tree::grow)?;
        Ok(Graph(tree, self.style.left))
    }

    fn calc(&self, py: Python<'_>, expression: &str, options: Options) -> PyResult<Value> {
        self.run(py, &options, (cores(), false), |asked: &Query, session| {
            session.evaluate(expression, asked.no_search).map(Value)
        })
    }

    /// The regions with their values, or else the records of what was asked for.
    #[allow(clippy::type_complexity)]
    fn find(
        &self,
        py: Python<'_>,
        options: Options,
    ) -> PyResult<(Option<Vec<(String, Value, String)>>, Vec<String>)> {
        let limits = request::<(Find, Limits)>(&options)?.1;
        let (search, counts, groups) =
            self.run(py, &options, (cores(), false), |find: &Find, session| {
                Ok((find.search(session, &limits)?, find.count, find.by.is_some()))
            })?;
        watched(py, 0, None, |progress| {
            if counts {
                let count = serde_json::json!({ "count": search.count(progress)? });
                return Ok((None, vec![count.to_string()]));
            }
            let (mut regions, mut records) = (Vec::new(), Vec::new());
            search.run(progress, |mut found| {
                match &mut found {
                    _ if progress.cancelled() => return Err(Error::Interrupted),
                    Match::Region(it) => regions.push((
                        it.position()?.to_string(),
                        Value(self.style.seen(it.value()?)),
                        it.source().to_string(),
                    )),
                    other => records.push(other.record(self.style)?.to_string()),
                }
                Ok(())
            })?;
            let is_regions = matches!(search.subject, Subject::Regions) && !groups;
            Ok((is_regions.then_some(regions), records))
        })
    }

    fn stats(&self, py: Python<'_>, options: Options) -> PyResult<Vec<String>> {
        self.run(py, &options, (1, false), |asked: &Stats, session| {
            Ok(asked.count(session)?.records(self.style).iter().map(ToString::to_string).collect())
        })
    }

    fn info(&self) -> Vec<String> {
        SetReply::all(&self.tablebase).iter().map(|set| set.record().to_string()).collect()
    }

    fn probe(&self, py: Python<'_>, bits: u128, width: u32) -> PyResult<Option<Value>> {
        self.with_prober(py, |prober| {
            let handle = prober.probe(Bitboard::new(bits, width)?)?.covered();
            handle.map(|handle| Ok(Value(self.style.seen(prober.value(handle)?)))).transpose()
        })
    }

    /// `boards` holds 16 little-endian bytes for each. Python cannot change `bytes` meanwhile.
    fn probe_batch<'py>(
        &self,
        py: Python<'py>,
        boards: &[u8],
        width: u32,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let records = self.with_prober(py, |prober| {
            Bitboard::new(0_u64, width)?;
            let (mut summaries, mut places, mut regions) = (Vec::new(), Vec::new(), Vec::new());
            for &bytes in boards.as_chunks().0 {
                let bits = u128::from_le_bytes(bytes);
                let board = Bitboard::new(bits, width)
                    .map_err(|error| Error::invalid(format!("{bits:#x}: {error}")))?;
                // A board that is one region needs no sum, and waits to be read with the others.
                let mut live = board.regions().filter(|region| region.cells() > 1);
                if let (Some(only), None) = (live.next(), live.next()) {
                    places.push(summaries.len());
                    regions.push(only);
                    summaries.push(None);
                } else {
                    let handle = prober.probe(board)?.covered();
                    summaries.push(handle.map(|handle| prober.summary(handle)).transpose()?);
                }
            }
            for (place, entry) in places.into_iter().zip(self.tablebase.probe_batch(&regions)?) {
                summaries[place] = entry.covered().map(|entry| entry.summary);
            }
            let mut records = Vec::new();
            for summary in summaries {
                write_record(&mut records, summary.map(|it| self.style.seen(it)));
            }
            Ok(records)
        })?;
        Ok(PyByteArray::new(py, &records))
    }
}
