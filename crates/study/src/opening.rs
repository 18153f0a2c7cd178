//! Where a game stands in its opening. The core's [`Opening`] takes whole turns, and the page goes click by click.
//!
//! A click is a stone, which is in the game's moves, or a word: a colour (`x`, `o`), `add` for two more stones, `offer`,
//! a declared number, or an offered cell.

use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::{Context, Result, ensure};
use inarow_core::game::{Action, Cell, Choice, Move, Opening, Player, Position};
use serde::{Deserialize, Serialize};

use crate::view::cells;

/// The rule, and the words so far.
#[derive(Deserialize, Serialize)]
pub(super) struct OpeningRecord {
    rule: String,
    choices: Vec<Chosen>,
}

#[derive(Deserialize, Serialize)]
struct Chosen {
    /// The number of stones before it.
    #[serde(default)]
    ply: usize,
    choice: String,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Click {
    Cell(Cell),
    Choice(String),
}

/// The click that is due: one of `choices` if there are any, and otherwise one of `cells`.
#[derive(Serialize)]
pub(super) struct Turn {
    /// Where the player sits. The opener sits at X until a colour is taken.
    side: Player,
    /// `colour`, `place`, `declare`, `offer` or `keep`.
    task: &'static str,
    pub choices: Vec<String>,
    pub cells: Vec<Cell>,
    /// The number of stones, or of offers, at the end of the turn.
    goal: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Progress {
    pub turn: Option<Turn>,
    /// Whether the opener now sits at O.
    is_swapped: bool,
    /// How many stones the rule has had a say in.
    given: usize,
    offers: Vec<Cell>,
    /// At the start of the turn.
    #[serde(skip)]
    pub opening: Opening,
    /// Whether some of the turn's clicks have been made.
    #[serde(skip)]
    pub is_begun: bool,
}

/// The word for each choice, where there are several: the swap, playing on with one's colour, and any third way.
fn choice_words(opening: &Opening) -> Vec<String> {
    let choices = opening.choices();
    let third = if choices.contains(&Choice::Place(2)) { "add" } else { "offer" };
    let mut words = vec![(!opening.actor()).letter().into(), opening.actor().letter().into(), third.into()];
    words.truncate(if choices.len() > 1 { choices.len() } else { 0 });
    words
}

/// The clicks that make `action`.
pub(super) fn clicks(opening: &Opening, action: &Action) -> Vec<Click> {
    let words = choice_words(opening);
    let (word, stones, later) = match action {
        Action::Swap => (words.first(), &[][..], Vec::new()),
        Action::Place(stones) => (words.get(stones.len()), &stones[..], Vec::new()),
        Action::Declare(stones, count) => (words.last(), &stones[..], vec![count.to_string()]),
        Action::Offer(offers) => (words.last(), &[][..], offers.iter().map(Move::to_string).collect()),
        Action::Choose(offer) => (None, std::slice::from_ref(offer), Vec::new()),
    };
    let stones = stones.iter().map(|stone| Click::Cell(stone.cell()));
    word.cloned()
        .map(Click::Choice)
        .into_iter()
        .chain(stones)
        .chain(later.into_iter().map(Click::Choice))
        .collect()
}

impl Turn {
    /// The click on one of its cells.
    pub fn click(&self, cell: Cell) -> Click {
        if self.task == "offer" { Click::Choice(cell.to_string()) } else { Click::Cell(cell) }
    }
}

impl OpeningRecord {
    /// That of an opening from a file.
    pub fn of(whole: &Opening) -> Self {
        const REPLAYED: &str = "these steps have been taken once already";
        let mut opening = Opening::new(whole.rule(), &whole.position().start()).expect(REPLAYED);
        let (mut choices, mut ply) = (Vec::new(), 0);
        for action in whole.actions() {
            for click in clicks(&opening, action) {
                match click {
                    Click::Cell(_) => ply += 1,
                    Click::Choice(choice) => choices.push(Chosen { ply, choice }),
                }
            }
            opening.act(action).expect(REPLAYED);
        }
        Self { rule: whole.rule().to_string(), choices }
    }

    /// Replays the opening as far as the words and the history of `position` go.
    pub fn progress(&self, position: &Position) -> Result<Progress> {
        let opening = Opening::new(self.rule.parse()?, &position.start())?;
        let mut progress = Progress {
            turn: None,
            is_swapped: false,
            given: 0,
            offers: Vec::new(),
            opening,
            is_begun: false,
        };
        let mut words = self.choices.iter().map(|chosen| chosen.choice.as_str());
        while !progress.opening.is_over() {
            let unread = words.len();
            match progress.read_turn(position, &mut words)? {
                Continue(action) => progress.opening.act(&action)?,
                Break(turn) => {
                    progress.is_begun = words.len() < unread || position != progress.opening.position();
                    progress.turn = turn.filter(|_| position.outcome().is_none());
                    progress.given = position.history().len();
                    return Ok(progress);
                }
            }
        }
        Ok(Progress { given: progress.opening.given_plies(), ..progress })
    }
}

impl Progress {
    pub fn has_passes(&self) -> bool {
        self.opening.rule().is_renju()
    }

    /// The turn's action if all its clicks have been made. Otherwise the next one, unless that is an ordinary move.
    fn read_turn<'a>(
        &mut self,
        position: &Position,
        words: &mut impl Iterator<Item = &'a str>,
    ) -> Result<ControlFlow<Option<Turn>, Action>> {
        let opening = &self.opening;
        let (names, is_opener) = (choice_words(opening), opening.opener() == opening.actor());
        let due = |is_swapped, task, choices, moves: &[Move], goal| {
            let side = if is_opener == is_swapped { Player::O } else { Player::X };
            Ok(Break(Some(Turn { side, task, choices, cells: cells(moves), goal })))
        };
        let mut choice = opening.choices()[0];
        if !names.is_empty() {
            let Some(word) = words.next() else { return due(self.is_swapped, "colour", names, &[], 0) };
            choice =
                opening.choices()[names.iter().position(|name| name == word).context("no such choice")?];
            if let "x" | "o" = word {
                self.is_swapped = is_opener == (word == "o");
            }
        }
        let (mut board, is_swapped) = (opening.position().clone(), self.is_swapped);
        let mut later = position.history().iter().skip(board.history().len());
        Ok(Continue(match choice {
            Choice::Swap => Action::Swap,
            Choice::Place(count) | Choice::Declare { stones: count, .. } => {
                let (goal, mut stones) = (board.stone_count() + count, Vec::new());
                while stones.len() < count {
                    let placeable = opening.placeable(&board);
                    match later.next() {
                        Some(&stone) => {
                            ensure!(
                                placeable.contains(&stone),
                                "the opening rule does not allow {stone} now"
                            );
                            board.push(stone)?;
                            stones.push(stone);
                        }
                        None if placeable
                            .first()
                            .is_none_or(|&stone| count == 1 && is_ordinary(opening, stone)) =>
                        {
                            return Ok(Break(None));
                        }
                        None => return due(is_swapped, "place", Vec::new(), &placeable, goal),
                    }
                }
                let Choice::Declare { most, .. } = choice else { return Ok(Continue(Action::Place(stones))) };
                let numbers = (1..=most).map(|number| number.to_string()).collect();
                let Some(word) = words.next() else { return due(is_swapped, "declare", numbers, &[], 0) };
                Action::Declare(stones, word.parse()?)
            }
            Choice::Offer(count) => {
                let (mut offers, mut open) = (Vec::new(), board.legal_moves());
                for word in words.take(count) {
                    let offer = board.parse_move(word)?;
                    let alike = board.equal_offers(offer.cell());
                    if let Some(twin) = self.offers.iter().find(|earlier| alike.contains(earlier)) {
                        anyhow::bail!("{offer} and {twin} are one offer, by symmetry");
                    }
                    open.retain(|other| !alike.contains(&other.cell()));
                    offers.push(offer);
                    self.offers.push(offer.cell());
                }
                if offers.len() < count {
                    return due(is_swapped, "offer", Vec::new(), &open, count);
                }
                Action::Offer(offers)
            }
            Choice::Choose => {
                let Some(&kept) = later.next() else {
                    return due(is_swapped, "keep", Vec::new(), opening.offers(), 0);
                };
                ensure!(opening.offers().contains(&kept), "{kept} is not one of the offers");
                Action::Choose(kept)
            }
        }))
    }
}

/// Whether the turn is one stone that may go anywhere, and ends the opening.
fn is_ordinary(opening: &Opening, stone: Move) -> bool {
    let mut after = opening.clone();
    after.act(&Action::Place(vec![stone])).is_ok() && after.given_plies() < after.position().stone_count()
}
