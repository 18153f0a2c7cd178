//! A reply to its text.

use std::time::Duration;

use super::cute_chess::MoveStyle;
use super::options;
use crate::common::{Effort, Report, Score};
use crate::game::{Move, Outcome, Position};
use crate::protocol::dialect::{AUTHOR, NAME, VERSION, bench_line, nodes_per_second};

pub(super) enum UciReply<'a> {
    /// With the word that closes it.
    Identity(&'static str),
    Ready,
    /// A report's line at this index.
    Line(&'a Report, usize),
    Progress(Effort),
    Time(Duration),
    /// The move, and the reply to ponder on.
    BestMove(Option<Move>, Option<Move>),
    /// The stones of a turn of swap2; none to take Black.
    Swap2(&'a [Move]),
    Result(Outcome),
    PerftCount(Move, u64),
    PerftTotal(u64),
    Response(String),
    Board(&'a Position),
    Eval(Score),
    Bench(Effort),
    Help,
    Note(&'a str),
    Error(&'a str),
}

impl UciReply<'_> {
    pub fn spelt(self, spelling: MoveStyle) -> String {
        match self {
            Self::Identity(closing) => {
                let options: String = options::all().iter().map(|option| format!("{option}\n")).collect();
                format!("id name {NAME} {VERSION}\nid author {AUTHOR}\n{options}{closing}")
            }
            Self::Ready => "readyok".into(),
            Self::Line(Report { depth, seldepth, effort, lines, .. }, index) => format!(
                "info depth {depth} seldepth {seldepth} multipv {} score {} {} pv {}",
                index + 1,
                lines[index].score,
                work(*effort),
                spelling.list(&lines[index].moves)
            ),
            Self::Progress(effort) => format!("info {} hashfull {}", work(effort), effort.hashfull),
            Self::Time(time) => format!("info time {}", time.as_millis()),
            Self::BestMove(None, _) => "bestmove (none)".into(),
            Self::BestMove(Some(best), None) => format!("bestmove {}", spelling.word(best)),
            Self::BestMove(Some(best), Some(reply)) => {
                format!("bestmove {} ponder {}", spelling.word(best), spelling.word(reply))
            }
            Self::Swap2([]) => "bestmove swap".into(),
            Self::Swap2(stones) => format!("bestmove {}", spelling.list(stones)),
            Self::Result(outcome) => format!("info string result {outcome}"),
            Self::PerftCount(first, count) => format!("{}: {count}", spelling.word(first)),
            Self::PerftTotal(count) => format!("nodes {count}"),
            Self::Response(answer) => format!("response {answer}").trim_end().into(),
            Self::Board(position) => {
                let state = match position.outcome() {
                    Some(Outcome::Win(winner)) => format!("{winner} has won"),
                    Some(Outcome::Draw) => "The game is drawn".into(),
                    None => format!("{} to move", position.to_move()),
                };
                format!("{position}\n{state}\nGame: {}\nFEN: {}", position.game(), position.fen())
            }
            Self::Eval(score) => format!("eval score {score}"),
            Self::Bench(effort) => bench_line(effort),
            Self::Help => include_str!("help.txt").trim_end().into(),
            Self::Note(note) => format!("info string {note}"),
            Self::Error(error) => format!("info string error: {error}"),
        }
    }
}

fn work(effort: Effort) -> String {
    format!("nodes {} nps {} time {}", effort.nodes, nodes_per_second(effort), effort.elapsed.as_millis())
}
