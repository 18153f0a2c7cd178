//! Piskvork's game files: a header, then `x,y,milliseconds` for each move, counted from 1.

use anyhow::{Context, Result, anyhow, bail};

use crate::game::{Game, Position, Rule, excerpt};
use crate::notation::{TextLine, list_words};

const MAGIC: &str = "Piskvorky";
const FIVE: usize = 5;

pub(super) fn can_hold(game: Game) -> bool {
    !game.has_gravity() && game.k() == FIVE
}

pub(super) fn is_header(line: &str) -> bool {
    list_words(line).next().is_some_and(|word| word.eq_ignore_ascii_case(MAGIC))
}

fn coordinates(line: &str) -> Option<(i64, i64)> {
    let mut numbers = list_words(line).map(|field| field.parse().ok());
    numbers.next()?.zip(numbers.next()?)
}

/// Reads a file from its header on. Few files name their rule; the others get that of the `current` game.
pub(super) fn read(header: &TextLine, rest: &[TextLine], current: Game) -> Result<Position> {
    let move_count = rest.iter().take_while(|line| coordinates(&line.text).is_some()).count();
    let (moves, trailer) = rest.split_at(move_count);
    if trailer.iter().any(|line| coordinates(&line.text).is_some()) {
        let TextLine { number, text, .. } = &trailer[0];
        bail!("line {number}: '{}' is not a move; expected x,y counted from 1", excerpt(text));
    }
    let names_renju = |line: &TextLine| {
        list_words(&line.text).nth(1).is_some_and(|word| word.eq_ignore_ascii_case("renju"))
    };
    let rule = match () {
        () if trailer.iter().any(names_renju) => Rule::Renju,
        () if can_hold(current) => current.rule(),
        () => Rule::Freestyle,
    };
    let size =
        list_words(&header.text).nth(1).context("the header has no size; expected 'Piskvorky 15x15'")?;
    let game: Game = format!("gomoku {size} rule {rule}").parse()?;

    let mut position = Position::new(game);
    for line in moves {
        play(&mut position, &line.text).with_context(|| format!("line {}", line.number))?;
    }
    Ok(position)
}

fn play(position: &mut Position, line: &str) -> Result<()> {
    let game = position.game();
    let from_zero = |number: i64| usize::try_from(number).ok()?.checked_sub(1);
    let cell = coordinates(line).and_then(|(x, y)| game.cell(from_zero(x)?, from_zero(y)?));
    let (width, height) = (game.width(), game.height());
    let cell = cell
        .ok_or_else(|| anyhow!("'{}' is off the board; expected 1,1 to {width},{height}", excerpt(line)))?;
    Ok(position.push(position.place_on(cell)?)?)
}

pub(super) fn write(position: &Position) -> String {
    let game = position.game();
    let mut text = format!("{MAGIC} {}x{}, 0:0, 0\n", game.width(), game.height());
    for cell in position.history().iter().map(|played| played.cell()) {
        text += &format!("{},{},0\n", cell.column() + 1, cell.row() + 1);
    }
    text + if game.rule() == Rule::Renju { "-1\n1,Renju\n" } else { "-1\n" }
}
