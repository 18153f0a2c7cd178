//! The layout of a network's file, which docs/training.md describes, and reading one from disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use bytemuck::{pod_read_unaligned, zeroed_box};

use super::head::{CELL_CHANNELS, HIDDEN, Head, LINE_CHANNELS};
use super::rows;
use super::weights::{Network, NetworkWeights, RowTable, WeightRow};
use crate::platform::{Block, Sums};

const MAGIC: &[u8; 8] = b"inarownn";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 64;
const CHECKSUM_BYTES: usize = 4;
/// A row, and its gates.
const RECORD_BYTES: usize = size_of::<(WeightRow, [Block; 2])>();
const ROW_BYTES: usize = rows::COUNT * RECORD_BYTES;
const FILE_BYTES: usize =
    HEADER_BYTES + ROW_BYTES + (LINE_CHANNELS + 2 * Head::NUMBERS) * size_of::<i32>() + CHECKSUM_BYTES;
/// The inner loops are compiled for this shape alone.
const SHAPE: [u32; 4] = [rows::COUNT as u32, CELL_CHANNELS as u32, LINE_CHANNELS as u32, HIDDEN as u32];

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a network file")]
    NotANetwork,
    #[error("its format is version {0}, and this program reads version {VERSION}")]
    Version(u32),
    #[error(
        "its rows, channels of cells and of lines, and hidden numbers are {0:?}, and this program needs {SHAPE:?}"
    )]
    Shape([u32; 4]),
    #[error("it is cut short, at {0} bytes")]
    Cut(usize),
    #[error("it goes on past its end, at {FILE_BYTES} bytes")]
    TooLong,
    #[error("it is damaged: the checksum is wrong")]
    Damaged,
    #[error("a row has a weight outside -32..31")]
    OutOfRange,
}

/// Reads and checks a network.
pub fn read_network(path: &Path) -> Result<Network, NetworkError> {
    // Opening a named pipe would wait for ever, and a wrong file may be huge.
    if !path.metadata()?.is_file() {
        return Err(NetworkError::NotANetwork);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    checked(&bytes)
}

pub(super) fn checked(bytes: &[u8]) -> Result<Network, NetworkError> {
    let network = parse(bytes)?;
    let (contents, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
    if crc32fast::hash(contents).to_le_bytes() != checksum {
        return Err(NetworkError::Damaged);
    }
    // With larger ones, the vector paths could differ.
    if !bytes[HEADER_BYTES..][..ROW_BYTES].iter().all(|&weight| (-32..32).contains(&(weight as i8))) {
        return Err(NetworkError::OutOfRange);
    }
    Ok(network)
}

/// A built-in file.
pub(super) fn trusted(bytes: &[u8]) -> Network {
    parse(bytes).expect("the tests check the built-in networks")
}

fn parse(bytes: &[u8]) -> Result<Network, NetworkError> {
    let fields = bytes.strip_prefix(MAGIC).ok_or(NetworkError::NotANetwork)?;
    let fields = fields.as_chunks().0.first_chunk().ok_or(NetworkError::Cut(bytes.len()))?;
    let [version, shape @ ..]: [u32; 5] = fields.map(u32::from_le_bytes);
    match bytes.len() {
        _ if version != VERSION => return Err(NetworkError::Version(version)),
        _ if shape != SHAPE => return Err(NetworkError::Shape(shape)),
        ..FILE_BYTES => return Err(NetworkError::Cut(bytes.len())),
        FILE_BYTES => {}
        _ => return Err(NetworkError::TooLong),
    }
    let (rows, heads) = bytes[HEADER_BYTES..].split_at(ROW_BYTES);
    let mut numbers = heads.as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes));
    let mut table: Box<RowTable> = zeroed_box();
    for (number, record) in rows.chunks_exact(RECORD_BYTES).enumerate() {
        let (row, gates) = record.split_at(size_of::<WeightRow>());
        table.rows[number] = pod_read_unaligned(row);
        [table.gates[0][number], table.gates[1][number]] = pod_read_unaligned(gates);
    }
    let line_bias = Sums(std::array::from_fn(|_| numbers.next().expect("the length was checked") as i16));
    let heads = [(); 2].map(|()| Head::read(&mut numbers));
    Ok(Network(Arc::new(NetworkWeights { table, line_bias, heads })))
}
