//! The state of a run: its numbers after a whole epoch. It is only for this machine and this build.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{cast_slice, cast_slice_mut};

use crate::model::{Colour, Model};

pub fn save(Model { traits, colours, .. }: &mut Model, epochs: u32, path: &Path) -> Result<()> {
    let mut bytes = epochs.to_le_bytes().to_vec();
    for group in colours.iter_mut().flat_map(|colour| colour.groups(traits)) {
        bytes.extend_from_slice(cast_slice(group));
    }
    let partial = path.with_extension("partial");
    fs::write(&partial, bytes)
        .and_then(|()| fs::rename(&partial, path))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Returns the epochs done.
pub fn load(Model { traits, colours, .. }: &mut Model, path: &Path) -> Result<u32> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let size: usize = Colour::zeroed(traits).groups(traits).map(|group| size_of_val(group)).iter().sum();
    let (epochs, numbers) = bytes.split_first_chunk().unwrap_or((&[0; 4], &[]));
    ensure!(numbers.len() == size * colours.len(), "{} is no state of such a run", path.display());
    for (colour, mut rest) in colours.iter_mut().zip(numbers.chunks(size)) {
        for group in colour.groups(traits) {
            let own = rest.split_off(..size_of_val(group)).expect("the size was checked");
            cast_slice_mut(group).copy_from_slice(own);
        }
    }
    Ok(u32::from_le_bytes(*epochs))
}
