//! A set's `SHA256SUMS`, with which stock tools can check a copy, and which shows that a file is gone.

use std::io::{self, Read};
use std::path::Path;

pub(crate) const SUMS: &str = "SHA256SUMS";
/// Far more than the lines of the largest set take.
const MAX_BYTES: u64 = 1 << 16;

/// The text of the list in a set's folder.
pub(crate) fn read_sums(folder: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    super::source::open_regular(&folder.join(SUMS))?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    // A copy through Windows may have other line ends.
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
}

/// The names in the list: the files that the set's last finished run left.
pub(crate) fn summed_names(folder: &Path) -> Vec<String> {
    let sums = read_sums(folder).unwrap_or_default();
    sums.lines().filter_map(|line| Some(line.split_once("  ")?.1.to_owned())).collect()
}

/// The line that the list should have for a file. It reports the bytes that it reads.
#[cfg(feature = "scan")]
pub(crate) fn sum_line(
    root: &Path,
    id: super::FileId,
    progress: &dyn crate::Progress,
) -> crate::Result<String> {
    use std::io::BufRead;

    use sha2::{Digest, Sha256};

    let (path, mut hasher) = (id.path(root), Sha256::new());
    let failed = || crate::Error::io("read", &path);
    let file = super::source::open_regular(&path).map_err(failed())?;
    let mut file = io::BufReader::with_capacity(1 << 16, file);
    loop {
        let length = match file.fill_buf() {
            Ok([]) => break,
            Ok(bytes) => {
                hasher.update(bytes);
                bytes.len()
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => 0,
            Err(error) => return Err(failed()(error)),
        };
        file.consume(length);
        progress.step(length as u64)?;
    }
    Ok(format!("{}  {}\n", super::hex(&hasher.finalize().into()), id.name()))
}
