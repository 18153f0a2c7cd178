//! A network's file, whose layout docs/training.md gives.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{CELL_CHANNELS, HIDDEN, INPUTS, LINE_CHANNELS, ROW_WIDTH, rows};

const MAGIC: &[u8; 8] = b"inarownn";
const VERSION: u32 = 2;
/// The engine's inner loops are compiled for this shape alone.
const SHAPE: [u32; 4] = [rows::COUNT as u32, CELL_CHANNELS as u32, LINE_CHANNELS as u32, HIDDEN as u32];
/// The rule's name follows the magic, the version and the shape.
const RULE_START: usize = 28;
const HEADER_BYTES: usize = 64;
const ROW_BYTES: usize = rows::COUNT * ROW_WIDTH;
const NUMBERS: usize =
    LINE_CHANNELS + 2 * ((INPUTS + 1) * HIDDEN + (HIDDEN + 1) * (HIDDEN + 3 + CELL_CHANNELS));
const FILE_BYTES: usize = HEADER_BYTES + ROW_BYTES + 4 * NUMBERS + 4;

/// Version 1 names no rule. The files that were released in it are known by their checksums.
const RULES_OF_VERSION_1: [(u32, &str); 4] =
    [(0xaf24_b89d, "freestyle"), (0x89a4_3a27, "exact"), (0x0e80_0cba, "renju"), (0xfa1e_0b91, "caro")];

/// Why a network cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a network file")]
    NotANetwork,
    #[error("its format is version {0}, and this program reads up to version {VERSION}")]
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
    #[error("the network is for the rule {0}, and the game's is {1}")]
    OtherRule(String, String),
}

/// A network's weights as its file holds them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetworkFile {
    /// The name of the rule that it was trained for, if the file tells.
    pub rule: Option<String>,
    /// [`ROW_WIDTH`] weights for each row.
    pub rows: Vec<i8>,
    /// The biases of a line, and then the [`LAYERS`](crate::LAYERS) for X to move and for O. A layer has its weights,
    /// by pair of inputs and then by output, and then its biases.
    pub numbers: Vec<i32>,
}

impl NetworkFile {
    /// A network whose weights are all zero.
    pub fn zeroed(rule: String) -> Self {
        Self { rule: Some(rule), rows: vec![0; ROW_BYTES], numbers: vec![0; NUMBERS] }
    }

    pub fn read(path: &Path) -> Result<Self, NetworkError> {
        // Opening a named pipe would wait for ever, and a wrong file may be huge.
        if !path.metadata()?.is_file() {
            return Err(NetworkError::NotANetwork);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let fields = bytes.strip_prefix(MAGIC).ok_or(NetworkError::NotANetwork)?;
        let fields = fields.as_chunks().0.first_chunk().ok_or(NetworkError::Cut(bytes.len()))?;
        let [version, shape @ ..]: [u32; 5] = fields.map(u32::from_le_bytes);
        match bytes.len() {
            _ if !(1..=VERSION).contains(&version) => return Err(NetworkError::Version(version)),
            _ if shape != SHAPE => return Err(NetworkError::Shape(shape)),
            ..FILE_BYTES => return Err(NetworkError::Cut(bytes.len())),
            FILE_BYTES => {}
            _ => return Err(NetworkError::TooLong),
        }
        let (contents, &checksum) = bytes.split_last_chunk().expect("the length was checked");
        let checksum = u32::from_le_bytes(checksum);
        if crc32fast::hash(contents) != checksum {
            return Err(NetworkError::Damaged);
        }
        let (rows, numbers) = contents[HEADER_BYTES..].split_at(ROW_BYTES);
        let rows: Vec<i8> = rows.iter().map(|&weight| weight as i8).collect();
        // With larger ones, the vector paths could differ.
        if rows.iter().fold(false, |is_wrong, weight| is_wrong | !(-32..32).contains(weight)) {
            return Err(NetworkError::OutOfRange);
        }
        let rule = match version {
            1 => RULES_OF_VERSION_1.iter().find(|known| known.0 == checksum).map(|known| known.1.into()),
            _ => Some(String::from_utf8_lossy(&bytes[RULE_START..HEADER_BYTES]).replace('\0', "")),
        };
        Ok(Self {
            rule,
            rows,
            numbers: numbers.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect(),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION].into_iter().chain(SHAPE).flat_map(u32::to_le_bytes));
        bytes.extend(self.rule.iter().flat_map(|rule| rule.bytes()));
        bytes.resize(HEADER_BYTES, 0);
        bytes.extend(self.rows.iter().map(|&weight| weight as u8));
        bytes.extend(self.numbers.iter().flat_map(|number| number.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}
