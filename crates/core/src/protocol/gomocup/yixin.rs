//! What is particular to Yixin-Board: the commands of its own engine, and what it shows to the player.

use super::board::Point;
use crate::framework::{Report, Value};
use crate::game::{Action, Cell, Game, Move, Opening, OpeningRule, Result, ensure, spaced};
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
        "savedatabase" => None,
        // These are followed by a file's name.
        "setdatabase" | "hashdump" | "hashload" | "dbmerge" | "dbsplit" => Some(Body::OneLine),
        "dbtopos" | "dbtotxt" | "dbtotxtall" | "txttodb" | "libtodb" => Some(Body::OneLine),
        "block" | "blockundo" | "blockpath" | "blockpathundo" => Some(Body::UntilDone),
        name => name.contains("database").then_some(Body::UntilDone),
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

/// The opening at which it sends `yxsoosorvstepN`. It tells no swaps, so a swap stands where none may come next.
pub(super) fn soosorv_opening(game: Game, step: usize, declared: &str, points: &[Point]) -> Result<Opening> {
    let cells =
        points.iter().map(|point| point.cell((game.width(), game.height()))).collect::<Result<Vec<_>>>()?;
    let (count, needed) = (cells.len(), [0, 3, 3, 4, 4, 5][step - 1]);
    ensure!(
        count == needed || step == 6 && count > needed,
        "step {step} has {count} stones; expected {needed}"
    );
    let part = |first: usize, end: usize| spaced(cells.get(first..end).unwrap_or_default());
    let (three, fourth) = (part(0, 3), part(3, 4));
    let steps = match step {
        1 | 2 => three,
        3 => format!("{three}, swap"),
        4 => format!("{three}, {fourth} declare {declared}"),
        5 => format!("{three}, {fourth} declare {declared}, swap"),
        // It lets a player offer moves that are alike by symmetry, of which one is enough to choose from.
        _ => {
            let four = Opening::read(game, &format!("rif {three}, {fourth}"))?;
            let is_first = |&index: &usize| {
                four.position().equal_offers(cells[index]).iter().all(|it| !cells[4..index].contains(it))
            };
            let offers: Vec<Cell> = (4..count).filter(is_first).map(|index| cells[index]).collect();
            format!("{three}, {fourth} declare {}, offer {}", offers.len(), spaced(offers))
        }
    };
    // We declare up to its 8, and take any number that the player has typed.
    let rule = OpeningRule::Soosyrv(if step > 3 { OpeningRule::MOST_OFFERS } else { 8 });
    Opening::read(game, &format!("{rule} {steps}"))
}

/// The answer to `yxsoosorvstepN`. Steps 2 and 4 ask only whether we swap.
pub(super) fn send_soosorv_step(step: usize, action: &Action, out: &mut Replies) {
    let mut say = |text: String| out.send(format_args!("MESSAGE SOOSORV {text}"));
    let place = |stone: &Move| format!("{} {}", stone.cell().column(), stone.cell().row());
    match action {
        Action::Swap => say(format!("SWAP{} YES", step / 2)),
        _ if step == 2 || step == 4 => say(format!("SWAP{} NO", step / 2)),
        Action::Place(stones) => {
            stones.iter().zip(1..).for_each(|(stone, ply)| say(format!("MOVE{ply} {}", place(stone))))
        }
        Action::Declare(stones, count) => say(format!("MOVE4 {} {count}", place(&stones[0]))),
        Action::Offer(offers) => {
            let words = ["REFRESH".into()].into_iter().chain(offers.iter().map(place)).chain(["DONE".into()]);
            words.for_each(|word| say(format!("MOVE5 {word}")));
        }
        Action::Choose(offer) => say(format!("MOVE5C {}", place(offer))),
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
