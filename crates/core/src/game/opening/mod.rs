//! Opening rules, as one state machine: whose turn it is, and which choices that player has.
//!
//! Each player holds a colour at all times, and the opener begins with Black. To play on is to keep one's colour, and
//! to swap is to exchange it with the opponent.

mod action;
mod rule;
mod shapes;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::RangeInclusive;

pub use action::{Action, Choice};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};
pub use rule::OpeningRule;
use rule::{Then, Zone};
pub use shapes::OpeningName;

use super::error::{Result, ensure, refuse};
use super::moves::Move;
use super::player::Player;
use super::position::Position;
use super::rules::Game;
use super::words::{choices, spaced, split_word};

/// A game's opening under a rule, from its first turn to the start of ordinary play.
///
/// It displays as the rule and the steps so far, which [`Opening::read`] reads back.
///
/// ```
/// use inarow::{Choice, Game, Opening};
///
/// let opening = Opening::read(Game::RENJU, "soosyrv-8 h8 h9 i9, swap, g7 declare 2")?;
/// assert_eq!(opening.choices(), [Choice::Swap, Choice::Offer(2)]);
/// # Ok::<(), inarow::NotationError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    rule: OpeningRule,
    position: Position,
    /// The number of the turn, until the opening is over.
    turn: Option<usize>,
    opener: Player,
    actions: Vec<Action>,
}

impl Opening {
    /// The opening after the stones of `position` were placed without a swap. On the empty board, the opener begins.
    pub fn new(rule: OpeningRule, position: &Position) -> Result<Self> {
        rule.check(position.game())?;
        let start = Self {
            rule,
            position: Position::new(position.game()),
            turn: Some(0),
            opener: Player::X,
            actions: Vec::new(),
        };
        let stones = playing_order(position).filter(|_| position.outcome().is_none());
        if let Some(opening) = stones.map_or(Ok(None), |stones| start.placed(&stones))? {
            return Ok(opening);
        }
        let (mut counts, turns) = (vec![0], rule.turns());
        let placing = |turn: &usize| {
            turns[*turn].1.iter().find_map(|choice| match choice {
                (Choice::Place(_), Then::Turn(next)) => Some(*next),
                _ => None,
            })
        };
        counts.extend(std::iter::successors(placing(&0), placing).map(|turn| turns[turn].0));
        refuse!(
            "{rule} has no turn here; expected an unfinished game of {} stones, begun by Black",
            choices(counts)
        )
    }

    /// The opening after turns that place just these stones, if it is not over by then.
    fn placed(mut self, mut stones: &[Move]) -> Result<Option<Self>> {
        while !stones.is_empty() {
            let Some((now, later)) = self.options().into_iter().find_map(|option| match option {
                (Choice::Place(count), Then::Turn(_)) => stones.split_at_checked(count),
                _ => None,
            }) else {
                return Ok(None);
            };
            self.act(&Action::Place(now.to_vec()))?;
            stones = later;
        }
        Ok(Some(self))
    }

    /// Reads the name of a rule, and then any steps with commas between them.
    pub fn read(game: Game, text: &str) -> Result<Self> {
        let (rule, steps) = split_word(text);
        let mut opening = Self::new(rule.trim_end_matches(',').parse()?, &Position::new(game))?;
        opening.play(steps).map(|()| opening)
    }

    /// Takes steps that are spelt as an [`Action`] displays, with commas between them. Those before an error stand.
    pub fn play(&mut self, steps: &str) -> Result<()> {
        for step in steps.split([',', ';']).filter(|step| !step.trim().is_empty()) {
            let number = self.actions.len() + 1;
            let action = Action::read(&self.position, step)
                .map_err(|error| format!("{error}. Here {} expects {}", self.rule, self.expected()).into());
            action
                .and_then(|action| self.act(&action))
                .map_err(|error| error.at(format_args!("step {number}")))?;
        }
        Ok(())
    }

    /// The rule.
    pub fn rule(&self) -> OpeningRule {
        self.rule
    }

    /// The board so far. Offers are not on it.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The colour that is held, for now, by the player who began.
    pub fn opener(&self) -> Player {
        self.opener
    }

    /// The colour whose holder has the turn. It is the side to move, except that White chooses among Black's offers.
    pub fn actor(&self) -> Player {
        if self.choices() == [Choice::Choose] { Player::O } else { self.position.to_move() }
    }

    /// The steps so far.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// The number of offers that was declared, if one was.
    pub fn declared(&self) -> Option<usize> {
        self.actions
            .iter()
            .find_map(|action| if let Action::Declare(_, count) = action { Some(*count) } else { None })
    }

    /// The fifth moves that were offered, if any were.
    pub fn offers(&self) -> &[Move] {
        let offers = self
            .actions
            .iter()
            .find_map(|action| if let Action::Offer(offers) = action { Some(offers) } else { None });
        offers.map_or(&[], Vec::as_slice)
    }

    /// What may be done at this turn; nothing once the opening is over.
    pub fn choices(&self) -> Vec<Choice> {
        self.options().into_iter().map(|(choice, _)| choice).collect()
    }

    /// Those choices in words, with the zones of their stones.
    pub fn expected(&self) -> String {
        let (game, first) = (self.position.game(), self.position.stone_count());
        let zones = |count: usize| -> String {
            let limited = (first..first + count).filter(|&stones| self.rule.zone(stones) != Zone::Anywhere);
            let limited: Vec<String> = limited
                .map(|stones| format!("stone {} {}", stones + 1, self.rule.zone(stones).describe(game)))
                .collect();
            if limited.is_empty() { String::new() } else { format!(" ({})", limited.join("; ")) }
        };
        let words = |choice| match choice {
            Choice::Place(stones) | Choice::Declare { stones, .. } => format!("{choice}{}", zones(stones)),
            Choice::Choose => format!("{choice} ({})", spaced(self.offers())),
            _ => choice.to_string(),
        };
        if self.is_over() {
            "an ordinary move".into()
        } else {
            choices(self.choices().into_iter().map(words))
        }
    }

    /// Whether ordinary play has begun.
    pub fn is_over(&self) -> bool {
        self.turn.is_none()
    }

    /// How many of its stones the rule had a say in. A last stone that could go anywhere is an ordinary move.
    pub fn given_plies(&self) -> usize {
        let stones = self.position.stone_count();
        let ends_freely = matches!(self.actions.last(), Some(Action::Place(last)) if last.len() == 1)
            && self.is_over()
            && self.rule.zone(stones - 1) == Zone::Anywhere;
        stones - usize::from(ends_freely)
    }

    /// The moves that the rule allows as the next stone of `position`, which is this opening's or a few stones on.
    pub fn placeable(&self, position: &Position) -> Vec<Move> {
        let (zone, mut moves) = (self.rule.zone(position.stone_count()), position.legal_moves());
        moves.retain(|played| zone.contains(position.game(), played.cell()));
        moves
    }

    /// Takes the turn. A refused action changes nothing.
    pub fn act(&mut self, action: &Action) -> Result<()> {
        let is_offered = !matches!(action, Action::Choose(offer) if !self.offers().contains(offer));
        let option = self.options().into_iter().find(|&(choice, _)| action.makes(choice) && is_offered);
        let Some((_, then)) = option else {
            refuse!("{} does not allow that here; expected {}", self.rule, self.expected())
        };
        let mut position = self.position.clone();
        if let Action::Offer(offers) = action {
            check_offers(&position, offers)?;
        }
        for &stone in action.stones() {
            let (game, zone) = (position.game(), self.rule.zone(position.stone_count()));
            ensure!(!stone.is_pass(), "a pass is not allowed within the opening");
            position.push(stone)?;
            if !zone.contains(game, stone.cell()) && !matches!(action, Action::Choose(_)) {
                let number = position.stone_count();
                refuse!(
                    "{} does not allow {stone}; expected stone {number} {}",
                    self.rule,
                    zone.describe(game)
                );
            }
        }
        // After two stones the same colour is to move again, and it is the opponent's turn to hold it.
        if *action == Action::Swap || action.stones().len() == 2 {
            self.opener = !self.opener;
        }
        self.turn = match then {
            _ if position.outcome().is_some() => None,
            Then::Play => None,
            Then::Turn(turn) => Some(turn),
            Then::Again => self.turn,
        };
        self.position = position;
        self.actions.push(action.clone());
        Ok(())
    }

    /// A step that the rule allows: any of the choices, on any cells. `None` once the opening is over.
    pub fn random_action(&self, random: &mut impl Rng) -> Option<Action> {
        Some(self.random_way(*self.choices().choose(random)?, random))
    }

    pub(crate) fn random_way(&self, choice: Choice, random: &mut impl Rng) -> Action {
        let mut place = |count| {
            let mut position = self.position.clone();
            for _ in 0..count {
                self.placeable(&position)
                    .choose(random)
                    .inspect(|&&stone| position.push(stone).expect("the move is legal"));
            }
            position.history()[self.position.history().len()..].to_vec()
        };
        match choice {
            Choice::Swap => Action::Swap,
            Choice::Place(count) => Action::Place(place(count)),
            Choice::Declare { stones, most } => Action::Declare(place(stones), random.random_range(1..=most)),
            Choice::Offer(count) => {
                let mut offers = self.position.distinct_offers();
                offers.shuffle(random);
                Action::Offer(offers[..count].to_vec())
            }
            Choice::Choose => Action::Choose(*self.offers().choose(random).expect("there was an offer")),
        }
    }

    /// The number of swaps that are still to come after the next stone.
    pub(crate) fn later_swaps(&self) -> usize {
        let turns = self.rule.turns().into_iter().filter(|&(stones, _)| stones > self.position.stone_count());
        turns.filter(|(_, options)| options[0].0 == Choice::Swap).count()
    }

    /// The numbers of fifth moves that Black may yet have to offer, while the fourth stone is still to come.
    pub(crate) fn offer_counts(&self) -> Option<RangeInclusive<usize>> {
        let mut options = self.rule.turns().into_iter().flat_map(|(_, options)| options);
        let counts = options.find_map(|(choice, _)| match choice {
            Choice::Declare { most, .. } => Some(self.declared().map_or(1..=most, |count| count..=count)),
            Choice::Offer(count) => Some(count..=count),
            _ => None,
        });
        counts.filter(|_| self.position.stone_count() < 4)
    }

    fn options(&self) -> Vec<(Choice, Then)> {
        let mut options = self.turn.map_or(Vec::new(), |turn| self.rule.turns().swap_remove(turn).1);
        options.retain(|&(choice, _)| choice != Choice::Swap || self.actions.last() != Some(&Action::Swap));
        for (choice, _) in options.iter_mut().filter(|(choice, _)| *choice == Choice::Offer(0)) {
            *choice = Choice::Offer(self.declared().expect("the number is declared before the offer"));
        }
        options
    }
}

fn check_offers(position: &Position, offers: &[Move]) -> Result<()> {
    for (index, offer) in offers.iter().enumerate() {
        ensure!(!offer.is_pass(), "a pass is not allowed within the opening");
        position.place_on(offer.cell())?;
        let alike = position.equal_offers(offer.cell());
        match offers[..index].iter().find(|other| alike.contains(&other.cell())) {
            Some(other) if other == offer => refuse!("{offer} is offered twice; expected distinct moves"),
            Some(other) => refuse!("{other} and {offer} are one offer by symmetry; expected distinct moves"),
            None => {}
        }
    }
    Ok(())
}

/// The stones as moves from the empty board, if their numbers allow that. Without a history, inner stones come first.
fn playing_order(position: &Position) -> Option<Vec<Move>> {
    if !position.is_set_up() {
        return Some(position.history().to_vec());
    }
    let game = position.game();
    let mut cells: Vec<_> = game.cells().collect();
    cells.sort_by_key(|&cell| game.off_centre(cell).into_iter().max());
    let mut sides = [Player::X, Player::O]
        .map(|side| cells.iter().filter(move |&&cell| position.stone(cell) == Some(side)));
    let count = position.stone_count();
    let moves = (0..count).map(|ply| Some(Move::new(game, *sides[ply % 2].next()?))).collect();
    Option::filter(moves, |_| position.to_move() as usize == count % 2)
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps: Vec<String> = self.actions.iter().map(Action::to_string).collect();
        f.write_str(format!("{} {}", self.rule, steps.join(", ")).trim_end())
    }
}
