//! The saved state of an unfinished proof.
//!
//! It is a line that names the format and its version, a line that names the position, records of two little-endian
//! 64-bit words, and the CRC-32 of all that.

use crate::game::Position;

const FORMAT: &str = "inarow-checkpoint 1\n";

/// What is saved of one position: an entry of the threat solver's table, or a key and the move that was chosen there.
pub(super) type SavedEntry = [u64; 2];

/// The names of the two searches that write records.
pub(super) const THREATS: &str = "threats";
pub(super) const SOLVER: &str = "solver";

fn subject(position: &Position, method: &str) -> String {
    format!("{}; {}; {method}\n", position.game(), position.fen())
}

pub(super) fn write(position: &Position, method: &str, entries: impl Iterator<Item = SavedEntry>) -> Vec<u8> {
    let mut bytes = [FORMAT, &subject(position, method)].concat().into_bytes();
    bytes.extend(entries.flatten().flat_map(u64::to_le_bytes));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(super) fn read<'a>(
    position: &Position,
    bytes: &'a [u8],
) -> Result<(&'static str, impl Iterator<Item = SavedEntry> + use<'a>), &'static str> {
    if !bytes.starts_with(FORMAT.as_bytes()) {
        return Err("it is not a checkpoint of this version");
    }
    let is_whole = |(body, sum): &(&[u8], &[u8; 4])| crc32fast::hash(body).to_le_bytes() == **sum;
    let (body, _) = bytes.split_last_chunk().filter(is_whole).ok_or("it is damaged")?;
    let body = body.strip_prefix(FORMAT.as_bytes()).ok_or("it is damaged")?;
    let (method, records) = [THREATS, SOLVER]
        .into_iter()
        .find_map(|method| Some((method, body.strip_prefix(subject(position, method).as_bytes())?)))
        .ok_or("it is of another position")?;
    let pairs = records.as_chunks::<8>().0.as_chunks::<2>().0;
    Ok((method, pairs.iter().map(|pair| pair.map(u64::from_le_bytes))))
}
