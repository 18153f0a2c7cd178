//! What each rule asks of a winning line. Boards and solvers ask this, and never which rule it is.

use super::player::Player;
use super::rules::{Game, Rule};

/// How one side wins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WinCondition {
    pub k: u32,
    /// Whether more than k stones in a line win too.
    pub overline_wins: bool,
    /// Whether exactly k stones fail if the opponent has a stone at both their ends.
    pub can_be_shut_in: bool,
    /// Whether overlines, double fours and double threes are forbidden.
    pub can_foul: bool,
}

impl WinCondition {
    /// Whether an unbroken line of `length` stones wins.
    pub fn is_met(self, length: usize, is_shut_in: impl FnOnce() -> bool) -> bool {
        match length.cmp(&(self.k as usize)) {
            std::cmp::Ordering::Less => false,
            std::cmp::Ordering::Equal => !(self.can_be_shut_in && is_shut_in()),
            std::cmp::Ordering::Greater => self.overline_wins,
        }
    }

    /// Whether any k stones in a line win, whatever lies beside them.
    pub const fn is_plain(self) -> bool {
        self.overline_wins && !self.can_be_shut_in
    }
}

impl Game {
    pub(crate) const fn win_condition(self, player: Player) -> WinCondition {
        let plain =
            WinCondition { k: self.k() as u32, overline_wins: true, can_be_shut_in: false, can_foul: false };
        match (self.rule(), player) {
            (Rule::Freestyle, _) | (Rule::Renju, Player::O) => plain,
            (Rule::Exact, _) => WinCondition { overline_wins: false, ..plain },
            (Rule::Renju, Player::X) => WinCondition { overline_wins: false, can_foul: true, ..plain },
            (Rule::Caro, _) => WinCondition { can_be_shut_in: true, ..plain },
            (Rule::CaroExact, _) => WinCondition { overline_wins: false, can_be_shut_in: true, ..plain },
        }
    }

    /// Whether some moves are forbidden to X.
    pub const fn has_fouls(self) -> bool {
        self.win_condition(Player::X).can_foul
    }

    /// Whether a stone at the end of a line can spoil it, so that two threats need not win.
    pub(crate) const fn has_shut_in_lines(self) -> bool {
        self.win_condition(Player::X).can_be_shut_in
    }

    /// Whether any k stones in a line win, for both sides.
    pub(crate) const fn has_plain_lines(self) -> bool {
        self.win_condition(Player::X).is_plain() && self.win_condition(Player::O).is_plain()
    }
}
