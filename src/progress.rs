//! How long jobs report to their caller. The library itself never prints.

/// Receives the progress of a long job, from any of its threads.
///
/// Every method has a default that does nothing, and `()` ignores everything.
pub trait Progress: Sync {
    /// A stage of `total` steps begins, and the one before it is over.
    fn stage(&self, _name: &str, _total: u64) {}

    /// The current stage has done `steps` more steps.
    fn advance(&self, _steps: u64) {}

    /// Something happened that a person would want to know, such as a damaged file being rebuilt.
    fn note(&self, _message: &str) {}

    /// Asked often. Once it is true the job ends with [`Error::Interrupted`](crate::Error).
    fn cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}

impl dyn Progress + '_ {
    /// Reports `steps` and gives the caller its chance to stop the job.
    pub(crate) fn step(&self, steps: u64) -> crate::Result<()> {
        self.advance(steps);
        if self.cancelled() { Err(crate::Error::Interrupted) } else { Ok(()) }
    }
}
