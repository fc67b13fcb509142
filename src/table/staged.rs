//! Durable replacement of a file: write beside it, sync, rename, sync the folder.
//!
//! A reader sees the old file or the whole new one, and so does a machine that lost power.

use std::fs::{self, File};
use std::io::ErrorKind::{AlreadyExists, NotFound};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};

/// A file under a temporary name, which is deleted unless it is committed.
pub(crate) struct Staged {
    file: BufWriter<File>,
    temporary: TempPath,
    path: PathBuf,
}

impl Staged {
    /// How the temporary names start; the final name follows. Such a file is stale once its
    /// folder's lock is free.
    pub const PREFIX: &str = ".staged-";

    pub fn create(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let prefix = format!("{}{name}-", Self::PREFIX);
        let make = || {
            create_folder(folder_of(path))?;
            // `make_in` rather than `tempfile_in`, whose files only their owner may read.
            let made = tempfile::Builder::new()
                .prefix(&prefix)
                .make_in(folder_of(path), |path| File::create_new(path));
            made.map_err(Error::io("create", path))
        };
        // Any of the other tasks may remove the folder in the moment that it is empty.
        let is_race = |made: &Result<_>| matches!(made, Err(Error::Io { cause, .. }) if matches!(cause.kind(), NotFound | AlreadyExists));
        let made = (0..100).map(|_| make()).find(|made| !is_race(made)).unwrap_or_else(make);
        let (file, temporary) = made?.into_parts();
        Ok(Self { file: BufWriter::with_capacity(1 << 18, file), temporary, path: path.to_owned() })
    }

    /// Puts a whole file durably in its place.
    pub fn store(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut staged = Self::create(path)?;
        staged.write_all(bytes).map_err(Error::io("write", path))?;
        staged.commit()
    }

    pub fn commit(self) -> Result<()> {
        let Self { file, mut temporary, path } = self;
        let file =
            file.into_inner().map_err(|error| Error::io("write", &path)(error.into_error()))?;
        file.sync_all().map_err(Error::io("sync", &path))?;
        drop(file);
        // Unlike `persist`, this replaces a file that a reader has open on Windows too.
        fs::rename(&temporary, &path).map_err(Error::io("rename a new file to", &path))?;
        temporary.disable_cleanup(true);
        sync_folder(folder_of(&path))
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Staged {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Creates a folder and those above it, so that they too outlast a loss of power.
pub(crate) fn create_folder(folder: &Path) -> Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    if folder_of(folder) != folder {
        create_folder(folder_of(folder))?;
    }
    match fs::create_dir(folder) {
        Err(error) if !folder.is_dir() => Err(Error::io("create the folder", folder)(error)),
        _ => sync_folder(folder_of(folder)),
    }
}

/// A new name is durable only once its folder is synced. Only Unix can open a folder for that,
/// and some of its file systems decline.
pub(crate) fn sync_folder(folder: &Path) -> Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) =>
        {
            Ok(())
        }
        synced => synced.map_err(Error::io("sync", folder)),
    }
}

/// Makes other machines' files in a folder visible. NFS remembers that a name was missing until it asks
/// about the folder again, and opening it and those above it makes it ask.
pub(crate) fn refresh_folder(folder: &Path) {
    let folders = Vec::from_iter(folder.ancestors().take(4));
    folders.into_iter().rev().for_each(|folder| drop(fs::read_dir(folder)));
}
