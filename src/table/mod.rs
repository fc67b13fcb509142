//! Table files: their names, the container that they share, and the coding of each kind.

mod cache;
mod census;
mod digest;
mod direct;
mod file;
mod header;
mod image;
mod index_file;
mod labels;
mod layer;
mod misplaced;
mod name;
mod nimbers;
mod opening;
mod outcomes;
mod source;
#[cfg(feature = "generate")]
mod staged;
mod sums;
mod values;
mod varint;
#[cfg(feature = "generate")]
mod writer;

pub(crate) use cache::{BlockCache, Key};
pub use census::Census;
#[cfg(feature = "scan")]
pub(crate) use digest::Digester;
pub(crate) use digest::{digest_of, hex};
pub(crate) use file::TableFile;
pub use header::FORMAT_VERSION;
pub(crate) use header::{Digest, Header, Section};
pub(crate) use index_file::Stored;
#[cfg(feature = "generate")]
pub(crate) use index_file::write_index;
pub(crate) use labels::Labels;
pub(crate) use layer::{Below, LayerFiles};
pub(crate) use misplaced::check_root;
pub use name::TableSet;
#[cfg(feature = "generate")]
pub(crate) use name::names_in;
pub(crate) use name::{FileId, Kind};
pub(crate) use nimbers::Nimbers;
pub(crate) use opening::Opening;
#[cfg(feature = "generate")]
pub(crate) use outcomes::pack_outcomes;
#[cfg(feature = "generate")]
pub(crate) use staged::{Staged, create_folder, refresh_folder, sync_folder};
pub(crate) use sums::summed_names;
#[cfg(feature = "scan")]
pub(crate) use sums::{SUMS, read_sums, sum_line};
#[cfg(feature = "scan")]
pub(crate) use values::ALIAS;
pub(crate) use values::{BLOCK_VALUES, Facts, Reading, SPAN, ValuesFile, cached};
#[cfg(feature = "generate")]
pub(crate) use values::{
    DictionaryBlock, PackedSlots, PackedValues, SlotCoder, Uses, VALUE_SLOTS, ValuesWriter,
    decode_facts, decode_records,
};
pub(crate) use varint::{Decoder, Encoder};
#[cfg(feature = "generate")]
pub(crate) use writer::{Block, Writer};
