//! A line to a command.

use super::cute_chess;
use super::go::{self, GoCommand};
use super::state::Doubt;
use crate::game::{Game, excerpt};
use crate::notation::TextLine;
use crate::protocol::dialect::Input;
use crate::protocol::words::{choices, clean, integer, look_up, split_at_keyword, split_word};

/// A command that waits for its turn. Moves stay text, as they can be read only against the board of that time.
pub(crate) enum UciCommand {
    /// With the word that closes the reply.
    Handshake(&'static str),
    NewGame(Game),
    SameGameAgain,
    SetOption {
        name: String,
        value: String,
    },
    Position {
        start: Start,
        moves: String,
    },
    Play(String),
    Undo(usize),
    Go(GoCommand),
    Query(UgiQuery),
    Show,
    Eval,
    Bench,
    Help,
    /// A malformed command, whose error is also told in its turn.
    Refused(Subject, String),
}

pub(crate) enum Start {
    Empty,
    Fen(String),
    Pons(String),
    Pos(String),
}

#[derive(Clone, Copy)]
pub(crate) enum UgiQuery {
    FirstPlayersTurn,
    GameOver,
    Result,
    Moves,
    Forbidden,
    Fen,
    Line,
}

const QUERIES: [(&str, UgiQuery); 7] = [
    ("p1turn", UgiQuery::FirstPlayersTurn),
    ("gameover", UgiQuery::GameOver),
    ("result", UgiQuery::Result),
    ("moves", UgiQuery::Moves),
    ("forbidden", UgiQuery::Forbidden),
    ("fen", UgiQuery::Fen),
    ("line", UgiQuery::Line),
];

/// What a command is about, which decides what follows from refusing it.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Board(Doubt),
    Go,
    Query,
    Other,
}

impl UciCommand {
    pub(super) fn subject(&self) -> Subject {
        match self {
            Self::Refused(subject, _) => *subject,
            Self::SetOption { name, .. } if name.eq_ignore_ascii_case(cute_chess::OPTION) => {
                Subject::Board(Doubt::Game)
            }
            Self::Position { .. } => Subject::Board(Doubt::Position),
            Self::Play(_) | Self::Undo(_) => Subject::Board(Doubt::Move),
            Self::Go(_) => Subject::Go,
            Self::Query(_) => Subject::Query,
            _ => Subject::Other,
        }
    }
}

type Inputs = Vec<Input<UciCommand>>;

/// Reads the words after a command's name.
type Parse = fn(&mut UciReader, &str) -> Result<Inputs, String>;

const COMMANDS: [(&str, (Subject, Parse)); 20] = [
    ("uci", (Subject::Other, |reader, _| reader.shake_hands("uciok"))),
    ("ugi", (Subject::Other, |reader, _| reader.shake_hands("ugiok"))),
    ("isready", (Subject::Other, |_, _| Ok(vec![Input::Ping]))),
    ("stop", (Subject::Other, |_, _| Ok(vec![Input::Stop]))),
    ("ponderhit", (Subject::Other, |_, _| Ok(vec![Input::PonderHit]))),
    ("quit", (Subject::Other, |reader, _| Ok(reader.quit()))),
    ("debug", (Subject::Other, |_, _| Ok(Vec::new()))),
    ("ucinewgame", (Subject::Other, |_, _| queue(UciCommand::SameGameAgain))),
    ("uginewgame", (Subject::Other, |_, _| queue(UciCommand::SameGameAgain))),
    ("setoption", (Subject::Other, |_, rest| queue(set_option(rest)?))),
    ("newgame", (Subject::Board(Doubt::Game), |_, rest| queue(new_game(rest)?))),
    ("position", (Subject::Board(Doubt::Position), |_, rest| queue(position(rest)?))),
    ("play", (Subject::Board(Doubt::Move), |_, rest| queue(play(rest)?))),
    ("undo", (Subject::Board(Doubt::Move), |_, rest| queue(undo(rest)?))),
    ("go", (Subject::Go, |reader, rest| queue(UciCommand::Go(go::parse(rest, reader.has_shaken_hands)?)))),
    ("query", (Subject::Query, |_, rest| queue(query(rest)?))),
    ("show", (Subject::Other, |_, rest| alone(UciCommand::Show, rest))),
    ("eval", (Subject::Other, |_, rest| alone(UciCommand::Eval, rest))),
    ("bench", (Subject::Other, |_, rest| alone(UciCommand::Bench, rest))),
    ("help", (Subject::Other, |_, _| queue(UciCommand::Help))),
];

/// Reads lines in the order of their arrival, since a handshake changes the meaning of those after it.
#[derive(Default)]
pub(super) struct UciReader {
    has_shaken_hands: bool,
}

impl UciReader {
    pub fn read(&mut self, line: TextLine) -> Inputs {
        let refuse = |subject, error| Input::Command(UciCommand::Refused(subject, error));
        let (text, flaw) = clean(line);
        if text.starts_with('#') {
            return Vec::new();
        }
        let (first, mut rest) = split_word(&text);
        // `d` is also a move, so it is a command only as the first word.
        let mut known = look_up(&COMMANDS, if first.eq_ignore_ascii_case("d") { "show" } else { first });
        let mut inputs = Vec::new();
        if known.is_none() && flaw.is_none() && !first.is_empty() {
            let error = format!("unknown command '{}'; expected one that 'help' lists", excerpt(first));
            inputs.push(refuse(Subject::Other, error));
        }
        // UCI asks for unknown words to be skipped.
        while known.is_none() && !rest.is_empty() {
            let word;
            (word, rest) = split_word(rest);
            known = look_up(&COMMANDS, word);
        }
        match (known, flaw) {
            (_, Some(flaw)) => inputs.push(refuse(known.map_or(Subject::Other, |known| known.0), flaw)),
            (Some((subject, parse)), None) => {
                inputs.extend(parse(self, rest).unwrap_or_else(|error| vec![refuse(subject, error)]));
            }
            (None, None) => {}
        }
        inputs
    }

    fn shake_hands(&mut self, closing: &'static str) -> Result<Inputs, String> {
        self.has_shaken_hands = true;
        queue(UciCommand::Handshake(closing))
    }

    /// A GUI wants the engine gone at once; a script wants its answers first.
    fn quit(&self) -> Inputs {
        if self.has_shaken_hands { vec![Input::Stop, Input::End] } else { vec![Input::End] }
    }
}

fn queue(command: UciCommand) -> Result<Inputs, String> {
    Ok(vec![Input::Command(command)])
}

fn alone(command: UciCommand, rest: &str) -> Result<Inputs, String> {
    if rest.is_empty() {
        queue(command)
    } else {
        Err(format!("unexpected '{}'; expected nothing after the command", excerpt(rest)))
    }
}

fn set_option(text: &str) -> Result<UciCommand, String> {
    const FORM: &str = "expected 'setoption name NAME value VALUE'";
    match split_word(text) {
        ("", _) => Err(format!("'setoption' names no option; {FORM}")),
        (word, rest) if word.eq_ignore_ascii_case("name") => {
            let (name, value) = split_at_keyword(rest, "value").unwrap_or((rest, ""));
            let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
            Ok(UciCommand::SetOption { name, value: value.into() })
        }
        (word, _) => Err(format!("unexpected '{}'; {FORM}", excerpt(word))),
    }
}

fn new_game(text: &str) -> Result<UciCommand, String> {
    text.parse::<Game>().map(UciCommand::NewGame).map_err(|error| error.to_string())
}

fn position(text: &str) -> Result<UciCommand, String> {
    let unexpected = |word| {
        format!(
            "unexpected '{}'; expected 'position [startpos | fen FEN | pons DIGITS | pos CELLS] [moves M...]', \
             such as 'position moves 3 3 4'",
            excerpt(word)
        )
    };
    let (head, moves) = split_at_keyword(text, "moves").unwrap_or((text, ""));
    let (kind, rest) = split_word(head);
    let (second, after_second) = split_word(rest);
    let (start, extra) = match kind.to_ascii_lowercase().as_str() {
        "" | "startpos" => (Start::Empty, rest),
        // cutegames calls every opening a FEN.
        "fen" if second.eq_ignore_ascii_case("startpos") => (Start::Empty, after_second),
        "fen" => (Start::Fen(rest.into()), ""),
        "pos" => (Start::Pos(if rest == "-" { "" } else { rest }.into()), ""),
        "pons" => (Start::Pons(second.into()), after_second),
        _ => return Err(unexpected(kind)),
    };
    if extra.is_empty() {
        Ok(UciCommand::Position { start, moves: moves.into() })
    } else {
        Err(unexpected(split_word(extra).0))
    }
}

fn play(moves: &str) -> Result<UciCommand, String> {
    if moves.is_empty() {
        Err("'play' needs a move; expected 'play M', such as 'play 3' or 'play b2'".into())
    } else {
        Ok(UciCommand::Play(moves.into()))
    }
}

fn undo(text: &str) -> Result<UciCommand, String> {
    let count = if text.is_empty() { Some(1) } else { integer(text) };
    let count = count.and_then(|count| usize::try_from(count).ok());
    count.map(UciCommand::Undo).ok_or_else(|| format!("bad count '{}'; expected 'undo [N]'", excerpt(text)))
}

fn query(text: &str) -> Result<UciCommand, String> {
    look_up(&QUERIES, text).map(UciCommand::Query).ok_or_else(|| {
        format!("unknown query '{}'; expected {}", excerpt(text), choices(QUERIES.map(|(name, _)| name)))
    })
}
