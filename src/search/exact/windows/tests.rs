//! Each rule about blocking, against the plain game in which one side makes lines and the other only blocks.

use std::collections::HashMap;

use super::*;
use crate::game::testing::random_games;

#[derive(Default)]
struct PlainGame(HashMap<Vec<Cells>, bool>);

impl PlainGame {
    fn maker_wins(&mut self, lines: &OpenLines) -> bool {
        if let Some(&wins) = self.0.get(&lines.0) {
            return wins;
        }
        let wins = lines.threats().any() || lines.cells().indices().any(|by| self.wins_by(lines, by));
        self.0.insert(lines.0.clone(), wins);
        wins
    }

    fn wins_by(&mut self, lines: &OpenLines, by: u32) -> bool {
        let next = lines.filled(Cells::bit(by), u32::MAX);
        let mut replies = next.cells().indices();
        next.0.contains(&0)
            || next.cells().any()
                && replies.all(|by| self.maker_wins(&next.blocked(Cells::bit(by), u32::MAX)))
    }
}

#[test]
fn the_rules_of_blocking_agree_with_plain_search() {
    let (mut plain, mut met) = (PlainGame::default(), [0; 4]);
    for game in ["5x5 k 4", "8x4 k 4", "7x7 k 5", "4x4", "14x1 k 4"] {
        for position in random_games(&format!("tictactoe {game}"), 40) {
            let lines = open_lines(&position, position.to_move());
            if !(4..=11).contains(&lines.cells().count()) || lines.threats().any() {
                continue;
            }
            let wins = plain.maker_wins(&lines);
            let mut reduced = lines.clone();
            reduced.drop_paired();
            assert_eq!(plain.maker_wins(&reduced), wins, "\n{position}");
            let (is_paired, is_faint) = (has_pairing(&lines), lines.potential() < WHOLE / 2);
            assert!(!wins || !is_paired && !is_faint, "\n{position}");

            let (attacker, symmetries) = (lines.clone(), Symmetries::of(&position));
            let fight = Fight { attacker, defender: OpenLines::default(), moves: 99, symmetries };
            let free = fight.free_threat();
            assert!(free.is_none_or(|by| plain.wins_by(&lines, by) == wins), "\n{position}");
            let undominated = fight.candidates(Cells::MAX);
            assert_eq!(undominated.iter().any(|&by| plain.wins_by(&lines, by)), wins, "\n{position}");
            for (count, is_met) in
                met.iter_mut().zip([wins, is_paired && !is_faint, is_faint, free.is_some() && wins])
            {
                *count += u32::from(is_met);
            }
        }
    }
    assert!(met.iter().all(|&count| count > 20), "{met:?}");
}
