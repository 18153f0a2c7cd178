//! Each rule about blocking, against the plain game in which one side makes lines and the other only blocks; and
//! proof numbers against depth-first search.

use std::collections::HashMap;

use super::open_lines::{OpenLines, WHOLE};
use super::pairing::has_pairing;
use crate::bitboard::Bitboard;
use crate::framework::{Budget, Signals};
use crate::game::testing::random_games;

use super::*;

#[derive(Default)]
struct PlainGame(HashMap<Vec<u64>, bool>);

impl PlainGame {
    fn maker_wins(&mut self, lines: &OpenLines<u64>) -> bool {
        if let Some(&wins) = self.0.get(&lines.0) {
            return wins;
        }
        let wins = lines.threats().any() || lines.cells().indices().any(|by| self.wins_by(lines, by));
        self.0.insert(lines.0.clone(), wins);
        wins
    }

    fn wins_by(&mut self, lines: &OpenLines<u64>, by: u32) -> bool {
        let next = lines.filled(1 << by, u32::MAX);
        let mut replies = next.cells().indices();
        next.0.contains(&0) || next.cells().any() && replies.all(|by| self.maker_wins(&next.blocked(1 << by)))
    }
}

#[test]
fn the_rules_of_blocking_agree_with_plain_search() {
    let (mut plain, mut met) = (PlainGame::default(), [0; 4]);
    for game in ["5x5 k 4", "8x4 k 4", "7x7 k 5", "4x4", "14x1 k 4"] {
        for position in random_games(&format!("tictactoe {game}"), 40) {
            let state = AttackState::<u64>::new(&position, Role::Attacker, 99).maker_breaker();
            let lines = &state.attacker;
            if !(4..=11).contains(&lines.cells().count()) || lines.threats().any() {
                continue;
            }
            let wins = plain.maker_wins(lines);
            let mut reduced = lines.clone();
            reduced.drop_paired();
            assert_eq!(plain.maker_wins(&reduced), wins, "\n{position}");
            let (is_paired, is_faint) = (has_pairing(lines), lines.potential() < WHOLE / 2);
            assert!(!wins || !is_paired && !is_faint, "\n{position}");

            let free = state.free_threat();
            assert!(free.is_none_or(|by| plain.wins_by(lines, by) == wins), "\n{position}");
            let undominated = state.candidates(u64::MAX, 1);
            assert_eq!(undominated.iter().any(|&by| plain.wins_by(lines, by)), wins, "\n{position}");
            for (count, is_met) in
                met.iter_mut().zip([wins, is_paired && !is_faint, is_faint, free.is_some() && wins])
            {
                *count += u32::from(is_met);
            }
        }
    }
    assert!(met.iter().all(|&count| count > 20), "{met:?}");
}

#[test]
fn proof_numbers_agree_with_depth_first_search() {
    let signals = Signals::default();
    let budget = Budget::unlimited(&signals);
    let (mut counter, mut other_counter) = (NodeCounter::new(&budget), NodeCounter::new(&budget));
    // The small table keeps losing the numbers.
    let (table, other_table) =
        (TranspositionTable::new(1 << 16).unwrap(), TranspositionTable::new(1 << 22).unwrap());
    let (mut search, mut judge) = (
        DepthFirstSearch::new(&table, &mut counter),
        DepthFirstSearch::new(&other_table, &mut other_counter),
    );
    let mut long_wins = 0;
    for position in ["4x4", "5x5 k 4", "6x5 k 4", "8x4 k 4"]
        .into_iter()
        .flat_map(|game| random_games(&format!("tictactoe {game}"), 30))
        .filter(|position| position.empty_count() <= 23)
    {
        let empty = position.empty_count() as u32;
        for (mover, plies) in [(Role::Attacker, empty - 1 + empty % 2), (Role::Defender, empty - empty % 2)] {
            let state = AttackState::<u64>::new(&position, mover, plies);
            let Settled { win, by } = search.by_proof_numbers(&state, mover).unwrap();
            let mut wins =
                |state: &AttackState<u64>, mover| judge.depth_first(state, mover).unwrap().win.is_some();
            assert_eq!(win.is_some(), wins(&state, mover), "{mover:?} in\n{position}");
            // The move named gets the mover's way, and a win takes no longer than is claimed.
            match (mover, win, by) {
                (Role::Attacker, Some(moves @ 2..), Some(by)) => {
                    let next = AttackState::new(&position, mover, 2 * moves - 1).after_attack(by);
                    assert!(wins(&next, Role::Defender), "\n{position}");
                    long_wins += usize::from(moves > 4);
                }
                (Role::Defender, Some(moves), _) => {
                    assert!(wins(&AttackState::new(&position, mover, 2 * moves), mover), "\n{position}");
                }
                (Role::Defender, None, Some(by)) if state.defender.threats() == 0 => {
                    assert!(!wins(&state.after_defence(by), Role::Attacker), "\n{position}");
                }
                _ => {}
            }
        }
    }
    assert!(long_wins > 20, "only {long_wins} long wins were met");
}
