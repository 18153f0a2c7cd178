//! What other programs call the rules. SGF, `.rif`, `.psq` and PGN all look their names up here.

use super::recorded::RecordedGame;
use crate::game::{Game, NotationError, Result, Rule, excerpt, refuse};

/// Names that tell the rule only if nothing else is said: RenjuNet's, and PlayOK's number for Gomoku.
const WHOLE_NAMES: [(&str, Rule); 5] = [
    ("classic", Rule::Renju),
    ("rejection", Rule::Renju),
    ("experimental", Rule::Renju),
    ("swap5free", Rule::Renju),
    ("gametype61", Rule::Exact),
];

/// Under Renju's opening rules, the first five stones are placed with a swap of colours in mind.
pub(super) const OPENING_PLIES: usize = 5;
const RENJU_OPENINGS: &str =
    "rif yamaguchi soosyrv soosorv soosõrv taraguchi tarannikov sakata jonsson lianhuan linhuan yamasyrv";

/// The parts of names. The first that a name holds decides, so `Standard Renju` is Renju.
const PARTS: [(Rule, &str); 7] = [
    (Rule::Renju, "renju"),
    (Rule::Renju, RENJU_OPENINGS),
    (Rule::CaroExact, "caroexact caro5"),
    (Rule::Caro, "caro"),
    (Rule::Freestyle, "freestyle free fastgame"),
    (Rule::Exact, "standard exactly exact"),
    // Tournament Gomoku is played for exactly five, so its opening rules name that.
    (Rule::Exact, "longpro gomokupro gomokuswap gomokuexperimental swap2"),
];

/// Parts that change nothing. The longest are KataGomo's settings for an ordinary game.
const NEUTRAL_PARTS: &str =
    "gomoku five swap super overline withindulgence basicrule vcnrulenovc firstpasswin0 maxmoves rules rule";

/// The numbers of the rules in the Gomocup protocol and in c-gomoku-cli.
pub const GOMOCUP_RULES: [(i64, Rule); 6] = [
    (0, Rule::Freestyle),
    (1, Rule::Exact),
    (4, Rule::Renju),
    (5, Rule::Renju),
    (8, Rule::Caro),
    (9, Rule::CaroExact),
];

/// The games that Cute Chess knows, by its names. Its `gomoku` is not ours.
pub fn cute_chess_variants() -> [(&'static str, Game); 4] {
    [
        ("cfour", Game::CONNECT4),
        ("tictactoe", Game::TICTACTOE),
        ("gomoku", gomoku(Rule::Exact)),
        ("gomokufreestyle", Game::GOMOKU),
    ]
}

fn gomoku(rule: Rule) -> Game {
    Game::new(15, 15, 5, false, rule).expect("each rule suits the usual board")
}

/// The rule of a name in which every part is known. `Anti-Renju` is not Renju.
fn rule_named(name: &str) -> Option<Rule> {
    let mut rest = name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    if let Some(&(_, rule)) = WHOLE_NAMES.iter().find(|(whole, _)| *whole == rest) {
        return Some(rule);
    }
    let mut found = None;
    for (rule, part) in
        PARTS.into_iter().flat_map(|(rule, parts)| parts.split(' ').map(move |part| (rule, part)))
    {
        found = found.or(rest.contains(part).then_some(rule));
        rest = rest.replace(part, "");
    }
    let rest = NEUTRAL_PARTS.split(' ').fold(rest, |rest, part| rest.replace(part, ""));
    // Numbers are left over from `Soosyrv-8` or `Freestyle15_1`.
    found.filter(|_| rest.chars().all(|letter| letter.is_ascii_digit()))
}

/// The stones that are placed with a swap of colours in mind, if the name is an opening rule's.
fn given_plies(name: &str) -> usize {
    let name = name.to_lowercase();
    match RENJU_OPENINGS.split(' ').any(|part| name.contains(part)) {
        true => OPENING_PLIES,
        false => 3 * usize::from(name.contains("swap")),
    }
}

/// The game of this name: a spelling of ours, Gomocup's number for a rule, or another program's name for one.
pub(super) fn game_named(name: &str) -> Option<Game> {
    let numbered = GOMOCUP_RULES.into_iter().find(|&(number, _)| name.parse() == Ok(number));
    let rule = numbered.map(|(_, rule)| rule).or_else(|| rule_named(name));
    name.parse().ok().or(rule.map(gomoku))
}

/// Has `read` read a game under the rule that its file gives this `name`, on a board of this `size`.
///
/// The caller's `hint` stands in for a name that is missing or unknown. With no hint that suits the board, a missing
/// name means freestyle and a warning, and an unknown one is refused.
pub(super) fn read_under(
    name: Option<&str>,
    size: Option<(usize, usize)>,
    hint: Option<Game>,
    read: impl FnOnce(Game) -> Result<RecordedGame>,
) -> Result<RecordedGame> {
    let suits = |hint: &Game| match size {
        Some(size) if size == (hint.width(), hint.height()) => true,
        _ => !hint.has_gravity() && (size.is_none() || hint.k() == Game::GOMOKU.k()),
    };
    let known = name.and_then(game_named).or(hint.filter(suits));
    if let (Some(name), None) = (name, known) {
        refuse!(
            "the rule '{}' is unknown; name the game, as with --game renju, to read it as that",
            excerpt(name)
        );
    }
    let base = known.unwrap_or(Game::GOMOKU);
    let (width, height) = size.unwrap_or((base.width(), base.height()));
    let game = Game::new(width, height, base.k(), base.has_gravity(), base.rule())?;
    if known.is_some() {
        let mut recorded = read(game)?;
        let given = name.map_or(0, given_plies).min(recorded.main_line().history().len());
        recorded.opening_plies = recorded.opening_plies.max(given);
        return Ok(recorded);
    }
    let doubt = format!("names no rule, so it is read as {game}; name the game if it is another");
    let mut recorded = read(game).map_err(|error| NotationError(format!("{error}. The file {doubt}")))?;
    recorded.warnings.insert(0, format!("the file {doubt}"));
    Ok(recorded)
}
