//! The main line of a win: the longest defence to the strategy, played out to the five.

use super::expand::ThreatGame;
use super::vcf::plies_of;
use super::win_tree::{WinStep, WinTree};
use crate::bitboard::{Square, SquareSet, coordinates};
use crate::board::FourBoard;

/// `game` is at the root of `tree`, where it is the attacker's turn, and is left there.
pub(super) fn main_line(tree: &WinTree, game: &mut ThreatGame) -> Vec<Square> {
    let (mut line, mut index) = (Vec::new(), tree.steps.len() - 1);
    let ending = loop {
        let (step, plies) = &tree.steps[index];
        let (square, next) = match step {
            WinStep::Finish(fours) => break play_out(&mut game.board, game.attacker, fours),
            &WinStep::Attack(square, next) => (square, next),
            WinStep::Defend { replies, threat } => {
                match replies.iter().find(|&&(_, next)| tree.steps[next].1 + 1 == *plies) {
                    Some(&longest) => longest,
                    None => break ignore_threat(game, replies, threat.as_deref().unwrap_or_default()),
                }
            }
        };
        game.play(square);
        line.push(square);
        index = next;
    };
    line.iter().for_each(|_| game.undo());
    [line, ending].concat()
}

/// The ending where no defence lasts as long as the threat itself: the defender's likeliest other move, and the fours.
fn ignore_threat(game: &mut ThreatGame, replies: &[(Square, usize)], fours: &[Square]) -> Vec<Square> {
    let (attacker, empty) = (game.attacker, game.board.empty());
    let mut others = game.ranked(empty & !replies.iter().map(|&(reply, _)| reply).collect::<SquareSet>());
    others.sort_by_key(|&square| !game.board.makes_five(attacker, square));
    let mut longest = Vec::new();
    for square in others {
        // In Renju the extra stone may make a block forbidden, which ends the game sooner.
        if longest.len() <= plies_of(fours) as usize && !game.board.is_forbidden(attacker ^ 1, square) {
            game.play(square);
            let line = [vec![square], play_out(&mut game.board, attacker, fours)].concat();
            game.undo();
            longest = std::cmp::max_by_key(line, longest, Vec::len);
        }
    }
    longest
}

/// The moves of both sides in a VCF, with its five.
fn play_out(board: &mut FourBoard, attacker: usize, fours: &[Square]) -> Vec<Square> {
    board.trying(|board| {
        let (mut line, mut fours) = (Vec::new(), fours.iter());
        while board.five_points(attacker).is_empty() {
            let &four = fours.next().expect("the fours win");
            board.play(attacker, four);
            line.push(four);
            let Some(reply) = reply_to_four(board, attacker) else { return line };
            board.play(attacker ^ 1, reply);
            line.push(reply);
        }
        line.push(board.five_points(attacker)[0]);
        line
    })
}

/// The block, or if that is forbidden the legal move nearest to it. With no legal move Black has lost.
fn reply_to_four(board: &mut FourBoard, attacker: usize) -> Option<Square> {
    let block = board.five_points(attacker)[0];
    if !board.is_forbidden(attacker ^ 1, block) {
        return Some(block);
    }
    let distance = |&square: &Square| {
        let ((column, row), (block_column, block_row)) = (coordinates(square), coordinates(block));
        (!board.makes_five(attacker, square), column.abs_diff(block_column) + row.abs_diff(block_row))
    };
    let mut squares: Vec<Square> = board.empty().iter().collect();
    squares.sort_by_key(distance);
    squares.into_iter().find(|&square| !board.is_forbidden(attacker ^ 1, square))
}
