//! What is particular to Yixin-Board: the commands of its own engine, and what it shows to the player.

use super::board::Point;
use crate::framework::{Report, Value};
use crate::game::{Cell, Game, Move, spaced};
use crate::protocol::dialect::Replies;
use crate::solve::MAX_THREADS;

/// The lines that follow a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    UntilDone,
    OneLine,
}

/// The body of a command that we do not have. Skipping it whole keeps its lines from being read as commands.
pub(super) fn body_of(name: &str) -> Option<Body> {
    match name.strip_prefix("yx")? {
        "savedatabase" | "soosorvstep1" => None,
        // These are followed by a file's name.
        "setdatabase" | "hashdump" | "hashload" | "dbmerge" | "dbsplit" => Some(Body::OneLine),
        "dbtopos" | "dbtotxt" | "dbtotxtall" | "txttodb" | "libtodb" => Some(Body::OneLine),
        "block" | "blockundo" | "blockpath" | "blockpathundo" => Some(Body::UntilDone),
        name => (name.starts_with("soosorvstep") || name.contains("database")).then_some(Body::UntilDone),
    }
}

/// Whether it sends this by itself after every move, so that a refusal would fill the player's log.
pub(super) fn is_routine(name: &str) -> bool {
    ["yxquerydatabaseall", "yxquerydatabaseallt", "yxblockreset", "yxblockpathreset"].contains(&name)
}

/// The limits of its sliders. It gives the table's size as a power of two, in KiB.
pub(super) fn send_ranges(out: &mut Replies) {
    const HASH_EXPONENT: u32 = 25;
    let threads = std::thread::available_parallelism().map_or(1, usize::from).clamp(2, MAX_THREADS);
    out.send(format_args!("MESSAGE INFO MAX_THREAD_NUM {threads}"));
    out.send(format_args!("MESSAGE INFO MAX_HASH_SIZE {HASH_EXPONENT}"));
}

/// The answer to a step of swap2 on a board of `before` stones. It asks for White's move itself.
pub(super) fn send_swap2_step(before: usize, stones: &[Move], out: &mut Replies) {
    let swap = if before == 3 { "SWAP1" } else { "SWAP2" };
    match stones {
        [] => out.send(format_args!("MESSAGE SWAP2 {swap} YES")),
        [_] => out.send(format_args!("MESSAGE SWAP2 {swap} NO")),
        _ => {
            for (stone, number) in stones.iter().zip(before + 1..) {
                send_swap2_stone(number, stone.cell().into(), out);
            }
        }
    }
}

/// Two balancing stones. It reads one point from a line, and after a point it may ask for the next move. So the
/// first goes as the fourth stone of swap2, which it only puts on the board.
pub(super) fn send_pair(first: Point, second: Point, out: &mut Replies) {
    send_swap2_stone(4, first, out);
    out.send(second);
}

fn send_swap2_stone(number: usize, Point { x, y }: Point, out: &mut Replies) {
    out.send(format_args!("MESSAGE SWAP2 MOVE{number} {x} {y}"));
}

/// A report for its narrow log, in the labels of its board, and the best move to show on that board.
pub(super) fn send_for_player(report: &Report, game: Game, out: &mut Replies) {
    const MOVES_SHOWN: usize = 5;
    // Our columns are its rows, from the top.
    let label = |played: &Move| {
        let letter = Cell::file_letter(played.cell().row()).to_ascii_uppercase();
        format!("{letter}{}", game.width() - played.cell().column())
    };
    for line in &report.lines {
        let score = match (line.score.value, line.score.mate()) {
            (Value::Estimate(cp), _) => format!("{cp:+}"),
            (_, Some(moves)) => format!("{}M{}", if moves > 0 { '+' } else { '-' }, moves.abs()),
            _ => "draw".into(),
        };
        let moves = spaced(line.moves.iter().take(MOVES_SHOWN).map(label));
        out.send(format_args!("MESSAGE depth {}: {score} {moves}", report.depth));
    }
    if let Some(best) = report.lines.first() {
        out.send(format_args!("MESSAGE REALTIME BEST {}", Point::from(best.moves[0].cell())));
        let moves = spaced(best.moves.iter().take(4 * MOVES_SHOWN).map(label));
        out.send(format_args!("MESSAGE REALTIME PV {moves}"));
    }
}
