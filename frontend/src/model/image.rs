//! The format of an image: a header, then tables of records that are each encoded apart.
//!
//! An image numbers declarations and crates as if its imports and then itself were laid end to
//! end. Terms and files are numbered within the image alone.

use std::borrow::Cow;
use std::path::PathBuf;

use lazuli_ir::{DefId, Head, Lang, Name, Term};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The standard library of Rust 1.100.1 for x86_64-unknown-linux-gnu.
static EMBEDDED: &[u8] = include_bytes!("std.image");

const WORD: usize = size_of::<u32>();
const CHECKSUM: usize = size_of::<u64>();

/// One or more lowered crates.
pub(crate) struct Image {
    pub header: Header,
    bytes: Cow<'static, [u8]>,
    /// Where each table starts in `bytes`.
    tables: [usize; Table::COUNT],
}

/// What is decoded at once.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Header {
    /// Stands for all that the image was made from.
    pub key: u64,
    /// The keys of the images that it refers to.
    pub imports: Vec<u64>,
    pub def_count: usize,
    pub crate_count: usize,
    /// The crates that can be named, each with its root.
    pub roots: Vec<(Name, DefId)>,
    pub lang: Vec<(Lang, DefId)>,
    pub pointer_bits: u32,
    /// The expanded source that spans point into, and the files that it was expanded from.
    pub source: Option<(PathBuf, Vec<PathBuf>)>,
}

/// The tables, and what their records are.
#[derive(Clone, Copy)]
pub(super) enum Table {
    /// For each declaration, a `Decl`.
    Decls,
    /// For each declaration, an `Item`.
    Items,
    /// For each term, a [`TermRecord`].
    Terms,
    /// Encoded [`Key`]s, sorted.
    Keys,
    /// For each key, its value.
    Values,
}

impl Table {
    const COUNT: usize = Table::Values as usize + 1;
}

pub(super) type TermRecord = (Head, Vec<Term>);

/// What the sorted table is searched by, and the value that is found.
#[derive(Serialize)]
pub(super) enum Key<'a> {
    /// The impls of a trait, each with the key of its self type: `Vec<(DefId, Option<Head>)>`.
    Impls(DefId),
    /// `Vec<DefId>`
    InherentImpls(Head),
    /// `Vec<DefId>`
    TraitsWithItem(&'a str),
    /// `DefId`
    LangItem(&'a str),
    /// `DefId`
    KnownItem(&'a str),
    /// The names in a module or enum, sorted: `Vec<Export>`.
    Names(DefId),
    /// `MacroSource`
    Macro(DefId),
    /// What a coroutine holds across its `await`s: `Vec<Term>`.
    Witness(DefId),
}

/// Decodes each record of a cached crate, and counts those that can be; `None` if the file is
/// refused. This is the way in for a fuzzer.
pub fn verify_image(bytes: Vec<u8>) -> Option<usize> {
    fn count<T: DeserializeOwned>(image: &Image, table: Table) -> usize {
        let indices = (0..).take_while(|&index| image.record(table, index).is_some());
        indices.filter_map(|index| image.get::<T>(table, index)).count()
    }
    let image = Image::from_bytes(bytes)?;
    let found = image.find::<DefId>(&Key::LangItem("sized")).iter().count();
    Some(
        found
            + count::<lazuli_ir::Decl>(&image, Table::Decls)
            + count::<lazuli_hir::Item>(&image, Table::Items)
            + count::<TermRecord>(&image, Table::Terms),
    )
}

pub(super) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("plain data can be written to memory")
}

impl Image {
    pub fn embedded() -> Image {
        Image::open(Cow::Borrowed(EMBEDDED)).expect("the embedded image is of the current format")
    }

    /// Reads what [`Image::bytes`] gave, unless it is damaged.
    pub fn from_bytes(bytes: Vec<u8>) -> Option<Image> {
        let (checksum, rest) = bytes.split_first_chunk::<CHECKSUM>()?;
        (u64::from_le_bytes(*checksum) == xxh3_64(rest)).then(|| Image::open(Cow::Owned(bytes)))?
    }

    fn open(bytes: Cow<'static, [u8]>) -> Option<Image> {
        let ((header, sizes), rest): ((Header, [usize; Table::COUNT]), _) =
            postcard::take_from_bytes(bytes.get(CHECKSUM..)?).ok()?;
        let mut end = bytes.len() - rest.len();
        let tables = sizes.map(|size| {
            let start = end;
            end = end.saturating_add(size);
            start
        });
        (end == bytes.len()).then_some(Image { header, bytes, tables })
    }

    /// Lays out tables, each as its length, the offset of each record's end, and the records.
    pub(super) fn new(header: Header, tables: [Vec<Vec<u8>>; Table::COUNT]) -> Image {
        let tables = tables.map(|records| {
            let ends = records.iter().scan(0, |end, record| {
                *end += record.len();
                Some(*end)
            });
            let words = [records.len(), 0]
                .into_iter()
                .chain(ends)
                .flat_map(|word| (word as u32).to_le_bytes());
            words.chain(records.concat()).collect::<Vec<u8>>()
        });
        let content =
            [to_bytes(&(header, tables.each_ref().map(Vec::len))), tables.concat()].concat();
        let bytes = [&xxh3_64(&content).to_le_bytes(), &*content].concat();
        Image::open(Cow::Owned(bytes)).expect("an image that was just written can be read")
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn word(&self, table: Table, index: usize) -> Option<usize> {
        let bytes = self.bytes.get(self.tables[table as usize] + index * WORD..)?;
        Some(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
    }

    fn record(&self, table: Table, index: usize) -> Option<&[u8]> {
        let len = self.word(table, 0).filter(|&len| index < len)?;
        let records = self.bytes.get(self.tables[table as usize] + (len + 2) * WORD..)?;
        records.get(self.word(table, index + 1)?..self.word(table, index + 2)?)
    }

    /// A record. An empty one stands for none.
    pub(super) fn get<T: DeserializeOwned>(&self, table: Table, index: usize) -> Option<T> {
        postcard::from_bytes(self.record(table, index)?).ok()
    }

    pub(super) fn find<T: DeserializeOwned>(&self, key: &Key<'_>) -> Option<T> {
        let key = to_bytes(key);
        let (mut low, mut high) = (0, self.word(Table::Keys, 0)?);
        while low < high {
            let middle = low.midpoint(high);
            match self.record(Table::Keys, middle)?.cmp(&key) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return self.get(Table::Values, middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
