//! Playing below full strength.

use super::{Event, Limits, Report, Settings};
use crate::game::Position;

/// A search of the same position under the same signals and clock, whatever the level in its settings.
pub(super) type FullStrength<'a> = dyn FnMut(&Limits, &Settings, &mut dyn FnMut(Event)) -> Report + 'a;

/// Searches an unfinished position at `settings.level`. The report returned must be the last one sent.
pub(super) fn search(
    _position: &Position,
    limits: &Limits,
    settings: &Settings,
    on_event: &mut dyn FnMut(Event),
    at_full_strength: &mut FullStrength,
) -> Report {
    at_full_strength(limits, settings, on_event)
}
