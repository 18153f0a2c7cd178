//! The saved state of an unfinished proof or solve.
//!
//! It is a line that names the format and its version, a line that names the position and the method, records of
//! little-endian 64-bit words, and the CRC-32 of all that.

use crate::game::Position;

const FORMAT: &str = "inarow-checkpoint 1\n";

fn subject(position: &Position) -> String {
    format!("{}; {}; ", position.game(), position.fen())
}

pub fn write<const WORDS: usize>(
    position: &Position,
    method: &str,
    records: impl IntoIterator<Item = [u64; WORDS]>,
) -> Vec<u8> {
    let mut bytes = [FORMAT, &subject(position), method, "\n"].concat().into_bytes();
    bytes.extend(records.into_iter().flatten().flat_map(u64::to_le_bytes));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Which of `methods` wrote `bytes`, and its records; or why they are of no use.
pub fn read<'a, const WORDS: usize>(
    position: &Position,
    methods: &[&'static str],
    bytes: &'a [u8],
) -> Result<(&'static str, impl Iterator<Item = [u64; WORDS]> + use<'a, WORDS>), &'static str> {
    if !bytes.starts_with(FORMAT.as_bytes()) {
        return Err("it is not a checkpoint of this version");
    }
    let is_whole = |(body, sum): &(&[u8], &[u8; 4])| crc32fast::hash(body).to_le_bytes() == **sum;
    let (body, _) = bytes.split_last_chunk().filter(is_whole).ok_or("it is damaged")?;
    let body = body.strip_prefix(FORMAT.as_bytes()).ok_or("it is damaged")?;
    let body = body.strip_prefix(subject(position).as_bytes()).ok_or("it is of another position")?;
    let (method, records) = methods
        .iter()
        .find_map(|&method| Some((method, body.strip_prefix(method.as_bytes())?.strip_prefix(b"\n")?)))
        .ok_or("it is of another command")?;
    let records = records.as_chunks::<8>().0.as_chunks::<WORDS>().0;
    Ok((method, records.iter().map(|record| record.map(u64::from_le_bytes))))
}
