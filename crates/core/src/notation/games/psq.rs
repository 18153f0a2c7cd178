//! Files with a point on each line: Piskvork's `.psq` and `.rec`, and Yixin-Board's `.sav`.
//!
//! A `.psq` has a header, then `x,y,milliseconds` for each move, counted from 1 at the top left. The players' names and
//! a status may follow, and in Gomocup's archives the result and the league.

use super::blocks::blocks;
use super::recorded::{RecordedGame, player_name};
use super::rule_names::read_under;
use crate::game::{Game, Move, Outcome, Player, Position, Result, Rule, ensure, excerpt, refuse};
use crate::notation::move_list::list_words;
use crate::notation::text::{Lines, TextLine};

const MAGIC: &str = "Piskvorky";
/// The players' levels in the header of a file that we write. Gomocup's manager writes those of engines.
const HUMANS: &str = "0:0";

pub(super) fn is_psq_header(line: &str) -> bool {
    list_words(line).next().is_some_and(|word| word.eq_ignore_ascii_case(MAGIC))
}

/// The numbers that a line begins with.
pub(super) fn numbers(line: &str) -> Vec<i64> {
    list_words(line).map_while(|field| field.parse().ok()).take(4).collect()
}

fn is_move(line: &TextLine) -> bool {
    numbers(&line.text).len() >= 2
}

fn name(line: &TextLine) -> Option<String> {
    player_name(line.text.trim_end_matches([',', ';', '\t']).trim_matches('"'))
}

/// The games of a file, which has more than one if several were joined.
pub(super) fn psq_games(lines: Lines, hint: Option<Game>) -> impl Iterator<Item = Result<RecordedGame>> {
    let games = blocks(lines, is_psq_header);
    let games = games.skip_while(|block| block.as_ref().is_ok_and(|title| !is_psq_header(&title[0].text)));
    games.map(move |block| read_psq(&block?, hint))
}

fn read_psq(lines: &[TextLine], hint: Option<Game>) -> Result<RecordedGame> {
    let header: Vec<&str> = list_words(&lines[0].text).collect();
    let (moves, trailer) = split_moves(&lines[1..])?;
    let Some(size) = header.get(1) else { refuse!("the header has no size; expected 'Piskvorky 15x15'") };
    let board: Game = format!("gomoku {size}").parse()?;
    let verdict = trailer.iter().rev().find_map(|line| {
        let mut words = list_words(&line.text);
        words.next()?.parse::<usize>().ok().zip(words.next().map(str::to_lowercase))
    });
    let league = verdict.as_ref().map(|(_, league)| match league.as_str() {
        // In Gomocup's Caro an overline does not win, and its experimental leagues play swap2.
        caro if caro.starts_with("caro") && caro != "carooverline" => "caro-exact",
        experimental if experimental.starts_with("experimental") => "swap2",
        other => other,
    });
    // Gomocup's manager also writes down the move to an occupied point that lost the game.
    let point = |line: &TextLine| numbers(&line.text)[..2].to_vec();
    let illegal = moves.split_last().filter(|(last, before)| {
        verdict.is_some() && before.iter().any(|earlier| point(earlier) == point(last))
    });
    let moves = illegal.map_or(moves, |(_, before)| before);
    let size = Some((board.width(), board.height()));
    let mut recorded = read_under(league, size, hint, |game| play(game, moves, |x, y| (x - 1, y - 1)))?;
    recorded.forfeit = illegal.map(|_| "an illegal move".into());

    if trailer.len() - usize::from(verdict.is_some()) >= 3 {
        recorded.names = [name(&trailer[0]), name(&trailer[1])];
    }
    let results = [Outcome::Draw, Outcome::Win(Player::X), Outcome::Win(Player::O)];
    recorded.result = verdict.as_ref().and_then(|(seat, _)| results.get(*seat).copied());
    // The names are by seat, and the header says which seat began.
    if header.get(3) == Some(&"1") {
        recorded.swap_seats();
    }

    // Gomocup's manager gives the stones of an opening no time. Older ones, which write no result, give them a little.
    let stamp = if verdict.is_some() { 0 } else { 9 };
    let times: Vec<i64> = moves.iter().filter_map(|line| numbers(&line.text).get(2).copied()).collect();
    let is_by_manager = verdict.is_some() && header.get(2) != Some(&HUMANS);
    let first_timed = times.iter().position(|&time| time > stamp);
    // Our own files give each chosen move 1 ms.
    let first_timed = first_timed.or(times.iter().position(|&time| time > 0));
    recorded.opening_plies = first_timed.unwrap_or(if is_by_manager { times.len() } else { 0 });
    if is_by_manager && !league.is_some_and(|league| league.contains("swap")) {
        count_from_opening(&mut recorded, &times);
    }
    Ok(recorded)
}

/// To Gomocup's manager, 1 is whoever moved first after the opening. Only in swap2 is it always Black.
fn count_from_opening(recorded: &mut RecordedGame, times: &[i64]) {
    let Some(Outcome::Win(seat)) = recorded.result else { return };
    let winner = |given: usize| Outcome::Win(if given % 2 == 1 { !seat } else { seat });
    // An engine that answers within a millisecond makes the opening look a stone longer. The end of the game shows
    // that, as the manager lets only the side to move lose without a five.
    let (end, given) = (recorded.main_line(), recorded.opening_plies);
    let has_instant_moves = given == times.len() || times[given..].contains(&0);
    if has_instant_moves && winner(given) != end.outcome().unwrap_or(Outcome::Win(!end.to_move())) {
        recorded.opening_plies = given.saturating_sub(1);
    }
    recorded.result = Some(winner(recorded.opening_plies));
}

/// Piskvork's `.rec`: two names, then points from 0 on Gomocup's board of 20x20, then perhaps a status.
pub(super) fn read_rec(lines: &[TextLine], hint: Option<Game>) -> Result<RecordedGame> {
    let [x, o, rest @ ..] = lines else { refuse!("the .rec file is cut short") };
    let (moves, _) = split_moves(rest)?;
    let recorded = read_under(None, Some((20, 20)), hint, |game| play(game, moves, |x, y| (x, y)))?;
    Ok(RecordedGame { names: [name(x), name(o)], ..recorded })
}

/// Yixin-Board's `.sav`: the height, the width and the number of moves, then each move's row and column from 0.
pub(super) fn read_sav(lines: &[TextLine], hint: Option<Game>) -> Result<RecordedGame> {
    let Some((header, rest)) = lines.split_first_chunk::<3>() else { refuse!("the .sav file is cut short") };
    let [height, width, count] =
        header.each_ref().map(|line| numbers(&line.text).pop().unwrap_or(0) as usize);
    let (moves, _) = split_moves(rest)?;
    ensure!(moves.len() == count, "the .sav file announces {count} moves, but has {}", moves.len());
    read_under(None, Some((width, height)), hint, |game| play(game, moves, |row, column| (column, row)))
}

/// The lines of moves, and those after them.
fn split_moves(lines: &[TextLine]) -> Result<(&[TextLine], &[TextLine])> {
    let (moves, trailer) = lines.split_at(lines.iter().take_while(|line| is_move(line)).count());
    if trailer.iter().any(is_move) {
        refuse!("line {}: '{}' is not a move; expected x,y", trailer[0].number, excerpt(&trailer[0].text));
    }
    Ok((moves, trailer))
}

/// Plays a move for each line. `place` turns its numbers into a column and a row, from 0 at the top left.
fn play(game: Game, lines: &[TextLine], place: fn(i128, i128) -> (i128, i128)) -> Result<RecordedGame> {
    let read = |position: &Position, text: &str| -> Result<Move> {
        let (numbers, width, height) = (numbers(text), game.width(), game.height());
        let (column, row) = place(numbers[0].into(), numbers[1].into());
        let from_bottom = usize::try_from(column).ok().zip(usize::try_from(height as i128 - 1 - row).ok());
        let Some(cell) = from_bottom.and_then(|(column, row)| game.cell(column, row)) else {
            refuse!("'{}' is off the board of {width}x{height}", excerpt(text))
        };
        Ok(position.place_on(cell)?)
    };
    RecordedGame::from_moves(Position::new(game), lines, |position, line| {
        read(position, &line.text).map_err(|error| error.at(format_args!("line {}", line.number)))
    })
}

impl RecordedGame {
    /// The main line as a `.psq` file, which holds only five in a row without gravity, from the empty board.
    pub fn to_psq(&self) -> Result<String> {
        /// Gomocup has 0 for a draw, and 1 or 2 for the winner.
        const UNFINISHED: usize = 3;
        let (position, game) = (self.main_line(), self.start.game());
        if game.has_gravity() || game.k() != Game::GOMOKU.k() || position.is_set_up() {
            refuse!(
                "a .psq file holds only five in a row without gravity, from the empty board; SGF holds any game"
            );
        }
        ensure!(!position.history().contains(&Move::PASS), "a .psq file cannot hold a pass; SGF can");
        let mut text = format!("{MAGIC} {}x{}, {HUMANS}, 0\n", game.width(), game.height());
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
        let league = match game.rule() {
            Rule::Freestyle => "Freestyle",
            Rule::Exact => "Standard",
            Rule::Renju => "Renju",
            Rule::CaroExact => "Caro",
            // Gomocup has no such league, so the name is ours.
            Rule::Caro => "CaroOverline",
        };
        Ok(format!("{text}-1\n{result},{league}\n"))
    }
}
