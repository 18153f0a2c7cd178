//! The layout of a network's file, which docs/training.md describes, and reading one from disk.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::head::{HIDDEN, Head};
use super::rows;
use super::weights::{Network, NetworkWeights};
use crate::platform::{CHANNELS, WeightRow};

const MAGIC: &[u8; 8] = b"inarownn";
const VERSION: u32 = 1;
/// A whole cache line, so that the rows of a built-in file can be read in place.
const HEADER_BYTES: usize = 64;
const CHECKSUM_BYTES: usize = 4;
const ROW_BYTES: usize = rows::COUNT * CHANNELS;
const FILE_BYTES: usize = HEADER_BYTES + ROW_BYTES + 2 * Head::NUMBERS * size_of::<i32>() + CHECKSUM_BYTES;
/// The rows, the channels and the hidden numbers. The inner loops are compiled for this shape alone.
const SHAPE: [u32; 3] = [rows::COUNT as u32, CHANNELS as u32, HIDDEN as u32];

#[derive(Debug, thiserror::Error)]
pub(crate) enum NetworkError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a network file")]
    NotANetwork,
    #[error("its format is version {0}, and this program reads version {VERSION}")]
    Version(u32),
    #[error("its rows, channels and hidden numbers are {0:?}, and this program needs {SHAPE:?}")]
    Shape([u32; 3]),
    #[error("it is cut short, at {0} bytes")]
    Cut(usize),
    #[error("it goes on past its end, at {FILE_BYTES} bytes")]
    TooLong,
    #[error("it is damaged: the checksum is wrong")]
    Damaged,
    #[error("a row has a weight outside -32..31")]
    OutOfRange,
    #[error("the first row, which stands for the cells off the board, is not all zeros")]
    OffBoard,
}

/// Reads and checks a network.
pub(crate) fn read_network(path: &Path) -> Result<Network, NetworkError> {
    // Opening a named pipe would wait for ever, and a wrong file may be huge.
    if !path.metadata()?.is_file() {
        return Err(NetworkError::NotANetwork);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    checked(&bytes)
}

pub(super) fn checked(bytes: &[u8]) -> Result<Network, NetworkError> {
    let (rows, heads) = sections(bytes)?;
    let (contents, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
    if crc32fast::hash(contents).to_le_bytes() != checksum {
        return Err(NetworkError::Damaged);
    }
    // With larger ones, the vector paths could differ.
    if !rows.as_flattened().iter().all(|&weight| (-32..32).contains(&(weight as i8))) {
        return Err(NetworkError::OutOfRange);
    }
    if rows[0] != [0; CHANNELS] {
        return Err(NetworkError::OffBoard);
    }
    Ok(Network(Arc::new(NetworkWeights { rows: rows.to_vec().into(), heads })))
}

/// A built-in file. Its rows stay in place and unchecked, so that only those in use are ever paged in.
pub(super) fn trusted(bytes: &'static [u8]) -> Network {
    let (rows, heads) = sections(bytes).expect("the tests check the built-in networks");
    Network(Arc::new(NetworkWeights { rows: Cow::Borrowed(rows), heads }))
}

fn sections(bytes: &[u8]) -> Result<(&[WeightRow], [Head; 2]), NetworkError> {
    let fields = bytes.strip_prefix(MAGIC).ok_or(NetworkError::NotANetwork)?;
    let fields = fields.as_chunks().0.first_chunk().ok_or(NetworkError::Cut(bytes.len()))?;
    let [version, shape @ ..]: [u32; 4] = fields.map(u32::from_le_bytes);
    match bytes.len() {
        _ if version != VERSION => return Err(NetworkError::Version(version)),
        _ if shape != SHAPE => return Err(NetworkError::Shape(shape)),
        ..FILE_BYTES => return Err(NetworkError::Cut(bytes.len())),
        FILE_BYTES => {}
        _ => return Err(NetworkError::TooLong),
    }
    let (rows, heads) = bytes[HEADER_BYTES..].split_at(ROW_BYTES);
    let mut numbers = heads.as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes));
    Ok((rows.as_chunks().0, [(); 2].map(|()| Head::read(&mut numbers))))
}
