//! Writing a values file: its dictionary, then its slots, then its census.

use std::io::{Seek, Write};

use super::dictionary::{DictionaryWriter, PackedValues};
use super::slots::{PackedSlots, SlotCoder, SlotsWriter};
use crate::error::Result;
use crate::pages::Pages;
use crate::table::{Block, Census, Digest, Encoder, Writer};

/// A values file whose dictionary is being written.
pub(crate) struct ValuesWriter<W> {
    writer: Writer<W>,
    dictionary: DictionaryWriter,
}

/// A values file whose slots are being written.
pub(crate) struct SpanWriter<W> {
    writer: Writer<W>,
    /// The number of new values, and the dictionary's head.
    dictionary: (u64, Encoder),
    slots: SlotsWriter,
}

impl<W: Write + Seek> ValuesWriter<W> {
    /// `room` must have an item for each new value.
    pub fn new(mut writer: Writer<W>, room: Pages<u32>) -> Self {
        writer.direct_section();
        Self { dictionary: DictionaryWriter::new(writer.offset(), room), writer }
    }

    pub fn push(&mut self, block: &PackedValues) -> Result<()> {
        self.dictionary.push(&mut self.writer, block)
    }

    pub fn begin_slots(self, coder: &SlotCoder) -> Result<SpanWriter<W>> {
        let Self { mut writer, dictionary } = self;
        let dictionary = (dictionary.values as u64, dictionary.finish(&mut writer)?);
        Ok(SpanWriter { slots: SlotsWriter::new(&mut writer, coder)?, writer, dictionary })
    }
}

impl<W: Write + Seek> SpanWriter<W> {
    pub fn push(&mut self, span: &PackedSlots) -> Result<()> {
        self.slots.push(&mut self.writer, span)
    }

    /// Completes the bytes of a layer of this many `slots`, and gives them back with their digest.
    pub fn finish(self, slots: u64, census: Census, parent: Digest) -> Result<(W, Digest)> {
        let Self { mut writer, dictionary, slots: spans } = self;
        let spans = (slots, spans.finish(&mut writer)?);
        // Readers take eight bytes at a time.
        writer.append(&[0; 8])?;
        writer.end_direct_section();
        for (items, head) in [dictionary, spans] {
            writer.section(items.max(1));
            if items > 0 {
                writer.push_undigested(&Block::pack(&head.0, items, 3)?)?;
            }
        }
        let mut out = Encoder::default();
        census.encode(&mut out);
        writer.section(1);
        writer.push(&Block::pack(&out.0, 1, 3)?)?;
        writer.set_parent(parent);
        writer.finish()
    }
}
