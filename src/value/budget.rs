//! Bounds on the time and memory of arithmetic, which can explode.

use std::time::Duration;

use crate::cause::Cause;
use crate::error::Error;

/// How much one query or calculation may spend before it gives up with [`Error::Limit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub(crate) time: Duration,
    pub(crate) memory: u64,
}

impl Budget {
    /// No bound at all.
    pub const UNLIMITED: Self = Self { time: Duration::MAX, memory: u64::MAX };

    /// The same budget with this much time. The default is 30 seconds.
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// The same budget with about this many bytes of memory. The default is 2 GiB.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self { time: Duration::from_secs(30), memory: 2 << 30 }
    }
}

/// The limit that arithmetic ran into. It is one byte, so that hot paths return it in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Exceeded {
    #[error("a number does not fit: sizes must be below 2^30 and denominators at most 2^30")]
    Number,
    #[error("a value is too deep or has too many options to work with")]
    Size,
    #[error("the time budget ran out")]
    Time,
    #[error("the memory budget ran out")]
    Memory,
}

pub(crate) type Fallible<T> = Result<T, Exceeded>;

impl From<Exceeded> for Error {
    fn from(limit: Exceeded) -> Self {
        Self::Limit(limit.to_string()).because(match limit {
            Exceeded::Time => Some(Cause::Time),
            Exceeded::Memory => Some(Cause::Memory),
            Exceeded::Number | Exceeded::Size => None,
        })
    }
}
