//! Open tables. Every method lets go of the GIL while it works.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use domtb::{Bitboard, Budget, Dyadic, Error, OpenOptions, Picture, Position, Prober};
use domtb::{Mode, Notation, State, Style, Summary, Tablebase};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::errors::{OrRaise, game_named, player_named};
use crate::value::Value;

#[pyclass(frozen, module = "domtb._native")]
pub struct OpenTables {
    pub tablebase: Tablebase,
    pub style: Style,
    /// Probers that no thread is using, kept for the values that they remember.
    idle: Mutex<Vec<Prober>>,
}

/// A region's corner, position, value and source.
type RegionRecord = ((usize, usize), String, Value, String);

/// One record of the `PROBE` type in `_tablebase.py`.
fn write_record(out: &mut Vec<u8>, summary: Option<Summary>) {
    let letter = summary.map_or(0, |summary| summary.outcome().to_string().as_bytes()[0]);
    out.extend(u32::from(summary.is_some()).to_le_bytes());
    out.extend(u32::from(letter).to_le_bytes());
    for field in [Summary::left_stop, Summary::right_stop, Summary::mean, Summary::temperature] {
        out.extend(summary.as_ref().map(field).map_or(f64::NAN, Dyadic::to_f64).to_le_bytes());
    }
}

impl OpenTables {
    fn searcher(&self, search: bool, timeout: f64) -> PyResult<Prober> {
        let time = Duration::try_from_secs_f64(timeout.min(1e9)).ok().filter(|_| timeout > 0.0);
        let time = time.ok_or_else(|| PyValueError::new_err("timeout must be above 0 seconds"))?;
        Ok(self.tablebase.prober().with_budget(Budget::default().time(time)).with_search(search))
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
    #[new]
    #[pyo3(signature = (tables, game, preload, left = "vertical"))]
    fn new(
        py: Python<'_>,
        tables: PathBuf,
        game: &str,
        preload: u32,
        left: &str,
    ) -> PyResult<Self> {
        let style = Style::new(game_named(game)?, player_named(left)?, Notation::Pretty);
        // A mapped file that is cut short would kill the interpreter.
        let options = OpenOptions::new().game(style.game).preload(preload).map(false);
        let tablebase = py.detach(|| options.open(tables)).or_raise()?;
        Ok(Self { tablebase, style, idle: Mutex::default() })
    }

    #[getter]
    fn cells(&self) -> u32 {
        self.tablebase.cells()
    }

    fn query(
        &self,
        py: Python<'_>,
        position: &str,
        search: bool,
        timeout: f64,
    ) -> PyResult<(String, Value, String, Vec<RegionRecord>)> {
        let position: Position = position.parse().or_raise()?;
        let mut prober = self.searcher(search, timeout)?;
        let seen = |value: domtb::Result<_>| value.map(|it| Value(self.style.seen(it))).or_raise();
        let answer = py.detach(|| prober.query(&position)).or_raise()?;
        let regions = answer.regions.into_iter().map(|answer| {
            let (region, value) = (answer.region, seen(answer.value)?);
            Ok((region.corner, region.position.to_string(), value, answer.source.to_string()))
        });
        let (value, source) = (seen(answer.value)?, answer.source.to_string());
        Ok((position.to_string(), value, source, regions.collect::<PyResult<_>>()?))
    }

    fn record(
        &self,
        py: Python<'_>,
        position: &str,
        search: bool,
        timeout: f64,
    ) -> PyResult<String> {
        let state = State::parse(self.style.game, position).or_raise()?;
        let mut prober = self.searcher(search, timeout)?;
        let asked = py.detach(|| self.style.query_record(&mut prober, &state, Mode::Values));
        Ok(asked.or_raise()?.0.to_string())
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
            let mut records = Vec::new();
            for &bytes in boards.as_chunks().0 {
                let bits = u128::from_le_bytes(bytes);
                let board = Bitboard::new(bits, width)
                    .map_err(|error| Error::Invalid(format!("{bits:#x}: {error}")))?;
                let handle = prober.probe(board)?.covered();
                write_record(
                    &mut records,
                    handle
                        .map(|handle| prober.summary(handle).map(|it| self.style.seen(it)))
                        .transpose()?,
                );
            }
            Ok(records)
        })?;
        Ok(PyByteArray::new(py, &records))
    }
}

/// A position as SVG, with the values of its regions, which `regions` has by their positions.
#[pyfunction]
pub fn draw_position(
    position: &str,
    value: &Value,
    regions: HashMap<String, PyRef<'_, Value>>,
) -> PyResult<String> {
    let picture = Picture::position(&position.parse().or_raise()?, Some(&value.0), |region| {
        regions.get(&region.position.to_string()).map(|value| value.0.clone())
    });
    Ok(picture.to_svg())
}

/// Shapes above their values, as SVG.
#[pyfunction]
pub fn draw_sheet(shapes: Vec<(String, PyRef<'_, Value>)>, caption: &str) -> PyResult<String> {
    let shapes = shapes.iter().map(|(position, value)| Ok((position.parse()?, value.0.clone())));
    let shapes: Vec<_> = shapes.collect::<domtb::Result<_>>().or_raise()?;
    Ok(Picture::sheet(&shapes).captioned(caption).to_svg())
}
