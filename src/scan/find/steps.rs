//! A sweep's parts as steps for a scheduler. The same search then reads them, and computes nothing.

use std::path::Path;

use super::Filter;
use super::sweep::{SEALED, Swept};
use crate::error::{Error, Result};
use crate::generate::{ARENA_BYTES, LayerState, Steps, check_task};
use crate::progress::Progress;
use crate::table::{Staged, refresh_folder};
use crate::tablebase::Tablebase;

struct SweepSteps {
    swept: Swept,
    filter: Filter,
}

impl Tablebase {
    /// The steps of a filter's sweep.
    pub(crate) fn sweep_steps(&self, filter: &Filter) -> Result<Box<dyn Steps>> {
        if !filter.sweep || filter.grow.is_some() {
            return Err(Error::invalid("only a search that sweeps has steps"));
        } else if filter.hottest.is_some() {
            return Err(Error::invalid(
                "a sweep in steps takes a least temperature, not the hottest",
            ));
        }
        let (set, most) = self.set_for(filter)?;
        let swept = Swept::new(self, set, filter, most)?;
        let swept = swept
            .ok_or_else(|| Error::invalid("the tables have these sizes, so nothing is swept"))?;
        Ok(Box::new(SweepSteps { swept, filter: filter.clone() }))
    }
}

impl SweepSteps {
    fn missing(&self, root: &Path, parts: impl Iterator<Item = usize>) -> Vec<usize> {
        let folder = self.swept.folder(root, &self.filter);
        refresh_folder(&folder);
        parts.filter(|&part| self.swept.saved(&folder, part).is_none()).collect()
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.swept.parts.len()
    }
}

impl Steps for SweepSteps {
    fn state(&self, root: &Path) -> Result<LayerState> {
        let missing = self.missing(root, self.all());
        Ok(LayerState {
            cells: 1,
            slots: self.swept.slots(&Vec::from_iter(self.all())),
            parts: self.all().len() as u32,
            is_sealed: missing.is_empty()
                && self.swept.folder(root, &self.filter).join(SEALED).exists(),
            missing_parts: missing.into_iter().map(|part| part as u32).collect(),
            memory: self.swept.bytes,
            memory_per_thread: 2 * ARENA_BYTES as u64,
        })
    }

    fn seconds(&self) -> f64 {
        self.swept.slots(&Vec::from_iter(self.all())) as f64 * self.swept.seconds()
    }

    fn compute_parts(
        &self,
        root: &Path,
        task: u32,
        tasks: u32,
        progress: &dyn Progress,
    ) -> Result<u32> {
        check_task(task, tasks)?;
        let Self { swept, filter } = self;
        let parts = self.missing(root, self.all().skip(task as usize).step_by(tasks as usize));
        if !parts.is_empty() {
            let (loaded, folder) = (swept.load(filter, progress)?, swept.folder(root, filter));
            progress.stage("sweeping", swept.slots(&parts));
            swept.compute((&loaded, filter), &parts, progress, |part, slots| {
                swept.save(&folder, part, &slots)
            })?;
        }
        Ok(parts.len() as u32)
    }

    fn seal(&self, root: &Path, _: &dyn Progress) -> Result<()> {
        match self.missing(root, self.all())[..] {
            [] => Staged::store(&self.swept.folder(root, &self.filter).join(SEALED), &[]),
            ref missing @ [first, ..] => Err(Error::not_covered(format!(
                "the sweep lacks {} of its {} parts, from part {first}; compute them, and seal it again",
                missing.len(),
                self.all().len()
            ))),
        }
    }
}
