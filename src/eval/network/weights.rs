//! A network's weights.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::head::Head;
use crate::platform::WeightRow;

/// Its clones share the weights.
#[derive(Clone)]
pub(crate) struct Network(pub(super) Arc<NetworkWeights>);

pub(crate) struct NetworkWeights {
    pub(super) rows: Cow<'static, [WeightRow]>,
    /// By the side to move.
    pub(super) heads: [Head; 2],
}

impl Deref for Network {
    type Target = NetworkWeights;

    #[inline(always)]
    fn deref(&self) -> &NetworkWeights {
        &self.0
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Network {}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").finish_non_exhaustive()
    }
}
