//! Runs that build one file of whole positions: the N/P table of a board, or a Nimble strip.

use std::path::Path;

use super::Needs;
use super::board::BoardRun;
use super::folder::Folder;
use super::nimble::NimbleRun;
use crate::table::{Access, FileId, TableFile};
use crate::{Error, Progress, Result};

pub(super) enum WholeRun<'a> {
    Board(BoardRun<'a>),
    Nimble(NimbleRun<'a>),
}

impl WholeRun<'_> {
    fn id(&self) -> FileId {
        match self {
            Self::Board(run) => run.id(),
            Self::Nimble(run) => run.id(),
        }
    }

    fn full_needs(&self) -> Needs {
        match self {
            Self::Board(run) => run.needs(),
            Self::Nimble(run) => run.needs(),
        }
    }

    /// Nothing, if the file is there with a sound header.
    pub fn needs(&self, root: &Path) -> Needs {
        match TableFile::open(root, self.id(), Access::Mapped) {
            Ok(_) => Needs { slots_are_exact: true, ..Needs::default() },
            Err(_) => self.full_needs(),
        }
    }

    /// Builds the file, unless it is there and undamaged.
    pub fn run(&self, root: &Path, progress: &dyn Progress) -> Result<()> {
        let id = self.id();
        let folder = Folder::lock(root, id.game, id.set)?;
        let checked = TableFile::open(root, id, Access::Mapped).and_then(|file| {
            progress.stage(&format!("checking {}", id.name()), file.header.length);
            file.check(progress)
        });
        match checked {
            Err(Error::Damaged { path, reason, .. }) => {
                if path.exists() {
                    progress.note(&format!("{}: {reason}; rebuilding it", path.display()));
                }
                self.full_needs().check(root)?;
                match self {
                    Self::Board(run) => run.run(progress)?,
                    Self::Nimble(run) => run.run(progress)?,
                }
            }
            other => other?,
        }
        folder.discard_parts(id)?;
        folder.write_sums(|other| other == id)
    }
}
