//! Places in the host's source text. The IR only carries them.

use crate::ids::index_type;

index_type! {
    /// A source file, numbered by the host.
    FileId(u32)
}

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The span of something that has no source.
    pub const NONE: Span = Span { file: FileId::new(u32::MAX as usize), start: 0, end: 0 };

    /// Whether this is [`Span::NONE`].
    pub fn is_none(self) -> bool {
        self.file == Span::NONE.file
    }

    /// This span, or `fallback` if it has no source.
    pub fn or(self, fallback: Span) -> Span {
        if self.is_none() { fallback } else { self }
    }

    /// The least span that covers both, or this one if they are in different files.
    pub fn to(self, other: Span) -> Span {
        if self.file != other.file {
            return self;
        }
        Span { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }

    /// Whether `other` lies within this span.
    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

impl Default for Span {
    fn default() -> Span {
        Span::NONE
    }
}
