//! Piskvork's `.psq`: a header, then `x,y,milliseconds` for each move, counted from 1 at the top left. The players'
//! names and a status may follow, and in Gomocup's archives the result and the league.

use super::recorded::{RecordedGame, assumed_game, player_name, under_assumed_rule};
use crate::game::{Game, Move, Outcome, Player, Position, Rule, excerpt};
use crate::notation::error::{NotationError, refuse};
use crate::notation::move_list::list_words;
use crate::notation::text::{Lines, TextLine};

const MAGIC: &str = "Piskvorky";
/// More lines than a game on the largest board has, with all that follows it.
const MOST_LINES: usize = 1000;

/// How the name of each league begins. Gomocup has no league in which an overline wins at Caro, so that name is ours.
const LEAGUES: [(&str, Rule); 6] = [
    ("Freestyle", Rule::Freestyle),
    ("Fastgame", Rule::Freestyle),
    ("Standard", Rule::Exact),
    ("Renju", Rule::Renju),
    ("CaroOverline", Rule::Caro),
    ("Caro", Rule::CaroExact),
];

pub(super) fn is_psq_header(line: &str) -> bool {
    list_words(line).next().is_some_and(|word| word.eq_ignore_ascii_case(MAGIC))
}

/// The games of a file, which has more than one if several were joined.
pub(super) fn psq_games(
    lines: Lines,
    hint: Option<Game>,
) -> impl Iterator<Item = Result<RecordedGame, NotationError>> {
    let is_start =
        |line: &std::io::Result<TextLine>| line.as_ref().map_or(true, |line| is_psq_header(&line.text));
    let mut lines = lines.skip_while(move |line| !is_start(line)).peekable();
    std::iter::from_fn(move || {
        let header = lines.next()?;
        let rest = std::iter::from_fn(|| lines.next_if(|line| !is_start(line))).flatten();
        let mut rest = rest
            .filter(|line| list_words(&line.text).next().is_some_and(|word| !word.starts_with(['#', '`'])));
        let kept: Vec<TextLine> = rest.by_ref().take(MOST_LINES).collect();
        if rest.count() > 0 {
            return Some(Err(NotationError(format!("the game has over {MOST_LINES} lines"))));
        }
        Some(header.map_err(Into::into).and_then(|header| read(&header, &kept, hint)))
    })
}

/// The `x`, the `y` and the time of a move.
fn numbers(line: &TextLine) -> Option<(i64, i64, Option<i64>)> {
    let mut numbers = list_words(&line.text).map(|field| field.parse().ok());
    Some((numbers.next()??, numbers.next()??, numbers.next().flatten()))
}

fn read(header: &TextLine, rest: &[TextLine], hint: Option<Game>) -> Result<RecordedGame, NotationError> {
    let (moves, trailer) = rest.split_at(rest.iter().take_while(|line| numbers(line).is_some()).count());
    if trailer.iter().any(|line| numbers(line).is_some()) {
        refuse!(
            "line {}: '{}' is not a move; expected x,y counted from 1",
            trailer[0].number,
            excerpt(&trailer[0].text)
        );
    }
    let words: Vec<&str> = list_words(&header.text).collect();
    let Some(size) = words.get(1) else { refuse!("the header has no size; expected 'Piskvorky 15x15'") };
    let board: Game = format!("gomoku {size}").parse()?;
    let verdict = trailer.iter().rev().find_map(|line| {
        let mut words = list_words(&line.text);
        words.next()?.parse::<usize>().ok().zip(words.next())
    });
    let is_league = |league: &str| {
        verdict.is_some_and(|(_, name)| name.to_lowercase().starts_with(&league.to_lowercase()))
    };
    let rule = LEAGUES.into_iter().find(|(league, _)| is_league(league));
    let (game, warnings) = match rule {
        Some((_, rule)) => (Game::new(board.width(), board.height(), board.k(), false, rule)?, Vec::new()),
        None => assumed_game(board.width(), board.height(), hint.filter(|hint| !hint.has_gravity()))?,
    };

    let mut position = Position::new(game);
    for line in moves {
        let was_over = position.outcome().is_some();
        let played =
            play(&mut position, line).map_err(|error| error.at(format_args!("line {}", line.number)));
        played.map_err(
            |error| if was_over && rule.is_none() { under_assumed_rule(error, game) } else { error },
        )?;
    }

    // The names and the result are by seat, and the header says which seat began.
    let sides = if words.get(3) == Some(&"1") { [Player::O, Player::X] } else { [Player::X, Player::O] };
    let mut recorded = RecordedGame { warnings, ..RecordedGame::new(&position) };
    if trailer.len() - usize::from(verdict.is_some()) >= 3 {
        for (line, side) in trailer.iter().zip(sides) {
            recorded.names[side as usize] =
                player_name(line.text.trim_end_matches([',', ';', '\t']).trim_matches('"'));
        }
    }
    recorded.result = verdict.and_then(|(seat, _)| match seat {
        0 => Some(Outcome::Draw),
        _ => sides.get(seat - 1).map(|&winner| Outcome::Win(winner)),
    });
    // A manager gives the moves of an opening no time.
    let is_timed = |line: &TextLine| numbers(line).is_some_and(|(_, _, time)| time > Some(0));
    recorded.opening_plies = moves.iter().position(is_timed).unwrap_or(0);
    Ok(recorded)
}

fn play(position: &mut Position, line: &TextLine) -> Result<(), NotationError> {
    let (game, (width, height)) = (position.game(), (position.game().width(), position.game().height()));
    let from_zero = |number: i64| usize::try_from(number).ok()?.checked_sub(1);
    let cell = numbers(line)
        .and_then(|(x, y, _)| game.cell(from_zero(x)?, (height - 1).checked_sub(from_zero(y)?)?));
    let Some(cell) = cell else {
        refuse!("'{}' is off the board; expected 1,1 to {width},{height}", excerpt(&line.text))
    };
    Ok(position.push(Move::new(game, cell))?)
}

impl RecordedGame {
    /// The main line as a `.psq` file, which holds only five in a row without gravity, from the empty board.
    pub fn to_psq(&self) -> Result<String, NotationError> {
        /// Gomocup has 0 for a draw, and 1 or 2 for the winner.
        const UNFINISHED: usize = 3;
        let (position, game) = (self.main_line(), self.start.game());
        if game.has_gravity() || game.k() != Game::GOMOKU.k() || position.is_set_up() {
            refuse!(
                "a .psq file holds only five in a row without gravity, from the empty board; SGF holds any game"
            );
        }
        let mut text = format!("{MAGIC} {}x{}, 0:0, 0\n", game.width(), game.height());
        for (ply, played) in position.history().iter().enumerate() {
            let time = u8::from(self.opening_plies > 0 && ply >= self.opening_plies);
            text +=
                &format!("{},{},{time}\n", played.cell().column() + 1, game.height() - played.cell().row());
        }
        for name in &self.names {
            // A name that begins as a move, a comment or a header does would be read as one.
            let name = name.as_deref().and_then(player_name).unwrap_or("?".into());
            let is_plain = name.starts_with(|letter: char| letter.is_alphabetic() || letter == '?')
                && !is_psq_header(&name);
            text += &format!("{}{name}\n", if is_plain { "" } else { "_" });
        }
        let result = match self.outcome() {
            Some(Outcome::Draw) => 0,
            Some(Outcome::Win(winner)) => 1 + winner as usize,
            None => UNFINISHED,
        };
        let (league, _) =
            LEAGUES.into_iter().find(|&(_, rule)| rule == game.rule()).expect("each rule has a league");
        Ok(format!("{text}-1\n{result},{league}\n"))
    }
}
