//! Named arrays for the fits in Python, as a safetensors file.

use std::collections::BTreeMap;

use anyhow::Result;
use bytemuck::{Pod, cast_slice};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

pub trait Element: Pod {
    const DTYPE: Dtype;
}

impl Element for u8 {
    const DTYPE: Dtype = Dtype::U8;
}

impl Element for i32 {
    const DTYPE: Dtype = Dtype::I32;
}

impl Element for f32 {
    const DTYPE: Dtype = Dtype::F32;
}

/// By name: the type, the shape and the bytes.
#[derive(Default)]
pub struct Arrays(BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>);

impl Arrays {
    /// Adds a row of this `shape` to the array `name`.
    pub fn push<T: Element>(&mut self, name: &str, shape: &[usize], row: &[T]) {
        let (_, shape, bytes) =
            self.0.entry(name.into()).or_insert_with(|| (T::DTYPE, [&[0], shape].concat(), Vec::new()));
        shape[0] += 1;
        bytes.extend(cast_slice(row));
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut views = Vec::new();
        for (name, (dtype, shape, bytes)) in &self.0 {
            views.push((name, TensorView::new(*dtype, shape.clone(), bytes)?));
        }
        Ok(safetensors::serialize(views, None)?)
    }
}
