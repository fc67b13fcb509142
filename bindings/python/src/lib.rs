//! The compiled half of the Python package. `python/domtb` puts the public face on it.

mod errors;
mod find;
mod jobs;
mod play;
mod tablebase;
mod value;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::errors::{BusyError, DamagedError, Error, LimitError, NotCoveredError};
    #[pymodule_export]
    use crate::find::{count, find, groups};
    #[pymodule_export]
    use crate::jobs::{generate, solve};
    #[pymodule_export]
    use crate::play::{Graph, label, reach};
    #[pymodule_export]
    use crate::tablebase::{OpenTables, draw_position, draw_sheet};
    #[pymodule_export]
    use crate::value::Value;
}
