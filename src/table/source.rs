//! Where a table's bytes come from. All mapping of table files happens here.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use memmap2::Mmap;

/// How table files are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Access {
    #[default]
    Mapped,
    /// Plain reads, which turn a file that is shortened while open into an error.
    Reads,
}

pub(super) enum Source {
    Mapped(Mmap),
    /// Like a map, it goes on reading the same file when another is renamed into its place.
    Held(File),
    /// Where descriptors are scarce, the file is opened for each read.
    Named(PathBuf),
    Memory(Vec<u8>),
}

/// Opens a file, but not a named pipe, which would wait for a writer.
pub(super) fn open_regular(path: &Path) -> io::Result<File> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    File::open(path)
}

/// Whether the process can spare this descriptor for good. The system gives out the lowest that is
/// free, so that leaves the program half of its limit and 64 more.
fn can_hold(_file: &File) -> bool {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        let number = std::os::fd::AsRawFd::as_raw_fd(_file) as u64;
        getrlimit(Resource::Nofile).current.is_none_or(|limit| number + 64 < limit / 2)
    }
    #[cfg(not(unix))]
    true
}

#[cfg(unix)]
fn read_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    let read = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
    if read == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

impl Source {
    /// The source and its length.
    pub fn open(path: &Path, access: Access) -> io::Result<(Self, u64)> {
        let file = open_regular(path)?;
        let length = file.metadata()?.len();
        // SAFETY: domtb never changes a table file in place: it renames a new one over it, which
        // leaves this mapping as it was. Whatever another program writes there, every read stays
        // in bounds. If one shortens the file, the system kills the process; `Access::Reads` is
        // the way out.
        #[allow(unsafe_code)]
        let map = (access == Access::Mapped).then(|| unsafe { Mmap::map(&file) });
        let source = match map {
            Some(Ok(map)) => Self::Mapped(map),
            // Not every file system can map, and address space may be capped.
            _ if can_hold(&file) => Self::Held(file),
            // The path must outlast a change of the working folder.
            _ => Self::Named(std::path::absolute(path)?),
        };
        Ok((source, length))
    }

    /// Tells the kernel whether to read ahead. It is only advice, so failure is no fault.
    pub fn advise(&self, _sequential: bool) {
        match self {
            #[cfg(unix)]
            Self::Mapped(map) => {
                use memmap2::Advice::{Random, Sequential};
                let _ = map.advise(if _sequential { Sequential } else { Random });
            }
            #[cfg(target_os = "linux")]
            Self::Held(file) => {
                use rustix::fs::Advice::{Normal, Sequential};
                let advice = if _sequential { Sequential } else { Normal };
                let _ = rustix::fs::fadvise(file, 0, None, advice);
            }
            _ => {}
        }
    }

    /// The whole file, or nothing if it is read plainly.
    #[inline(always)]
    pub fn mapped(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Memory(bytes) => bytes,
            Self::Held(_) | Self::Named(_) => &[],
        }
    }

    /// `length` bytes from `offset`, in `buffer`. Mapped bytes are copied too, so that no other
    /// program can alter them between their checksum and their use.
    pub fn read<'a>(
        &self,
        offset: u64,
        length: usize,
        buffer: &'a mut Vec<u8>,
    ) -> io::Result<&'a [u8]> {
        buffer.clear();
        buffer.try_reserve(length)?;
        let file = match self {
            Self::Held(file) => file,
            Self::Named(path) => &File::open(path)?,
            Self::Mapped(_) | Self::Memory(_) => {
                let rest = usize::try_from(offset).ok().and_then(|at| self.mapped().get(at..));
                let part = rest.and_then(|rest| rest.get(..length));
                buffer.extend_from_slice(part.ok_or(io::ErrorKind::UnexpectedEof)?);
                return Ok(buffer);
            }
        };
        buffer.resize(length, 0);
        read_at(file, offset, buffer).map(|()| &buffer[..])
    }
}
