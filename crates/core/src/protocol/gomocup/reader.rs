//! Lines to commands, of which a board takes many, and the numbers in a command.

use super::board::{Point, Stone};
use super::yixin::{Body, body_of, is_routine};
use crate::game::{Game, Result, excerpt, refuse, split_word};
use crate::notation::TextLine;
use crate::protocol::dialect::{Command, Input};
use crate::protocol::words::{clean, integer};

/// More than the lines of any board take, with a pass between any two stones.
const LONGEST_LISTING: usize = 64 << 10;

#[derive(Default)]
pub(super) struct GomocupReader {
    /// A board whose `DONE` has not come yet. Its lines follow the rest of its first.
    listing: Option<Command>,
    /// What is still to be skipped of a command that we do not have.
    skipping: Option<Body>,
    has_just_asked_for_detail: bool,
    pub has_met_yixin: bool,
    /// Whether the caller is Yixin-Board itself.
    pub is_yixin_board: bool,
}

impl GomocupReader {
    pub fn read(&mut self, line: TextLine) -> Option<Input> {
        let (text, flaw) = clean(line);
        let (word, rest) = split_word(&text);
        let name = word.to_ascii_lowercase();
        if name.starts_with('#') || name.is_empty() && flaw.is_none() {
            return None;
        }
        // Yixin-Board alone gives `START` two sizes. Its fork by dhbloo gives one, but opens with the same two lines.
        let asks_for_detail = name == "info" && split_word(rest).0.eq_ignore_ascii_case("show_detail");
        self.is_yixin_board |= std::mem::replace(&mut self.has_just_asked_for_detail, asks_for_detail)
            && name == "yxshowinfo"
            || name == "start" && has_two_sizes(rest);
        self.has_met_yixin |= self.is_yixin_board || name.starts_with("yx");
        let command = Command { rest: flaw.map_or(Ok(rest.into()), Err), name };
        match (command.name.as_str(), &mut self.listing) {
            ("end", _) => return Some(Input::Abandon),
            (name, None) if self.skipping.is_some() => {
                self.skipping.take_if(|body| *body == Body::OneLine || name == "done");
            }
            ("yxstop" | "stop", _) => return Some(Input::Stop),
            // Never answered, even when flawed: Piskvork names its folder in the local code page.
            ("info", _) => return command.rest.is_ok().then_some(Input::Command(command)),
            ("done", Some(_)) => return self.listing.take().map(Input::Command),
            (_, Some(Command { rest: lines, .. })) => match (lines.as_mut(), command.rest) {
                (Ok(so_far), Ok(_)) if so_far.len() < LONGEST_LISTING => so_far.extend(["\n", &text]),
                (Ok(_), Ok(_)) => *lines = Err("more stones than any board has".into()),
                (Ok(_), flaw) => *lines = flaw,
                (Err(_), _) => {}
            },
            ("board" | "yxboard" | "swap2board", None) => self.listing = Some(command),
            (name, None) if name.starts_with("yxsoosorvstep") && name != "yxsoosorvstep1" => {
                self.listing = Some(command)
            }
            (name, None) => {
                self.skipping = body_of(name);
                return (!is_routine(name)).then_some(Input::Command(command));
            }
        }
        None
    }
}

fn has_two_sizes(text: &str) -> bool {
    !text.contains(',') && numbers::<2>(text).is_some()
}

/// The width and the height that `START` or `RECTSTART` gives.
pub(super) fn size(name: &str, text: &str) -> Result<(usize, usize)> {
    let (sides, example) = match name {
        "rectstart" => (numbers(text), "RECTSTART 20,15"),
        // Yixin-Board's points are `row,column`, so to us its board lies on its side.
        _ if has_two_sizes(text) => (numbers(text).map(|[width, height]| [height, width]), "START 15 15"),
        _ => (numbers(text).map(|[side]| [side, side]), "START 15"),
    };
    let sides = sides.filter(|sides| sides.iter().all(|side| (1..=Game::MAX_SIDE as i64).contains(side)));
    let Some([width, height]) = sides else {
        refuse!("unsupported size '{}'; expected up to {}, as in '{example}'", excerpt(text), Game::MAX_SIDE)
    };
    Ok((width as usize, height as usize))
}

/// The items that `read` finds on the lines after a command's first.
pub(super) fn listed<T>(text: &str, read: fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let mut lines = text.split('\n');
    match lines.next().unwrap_or_default() {
        "" => lines.map(read).collect(),
        rest => refuse!("unexpected '{}'; expected each stone on a line of its own", excerpt(rest)),
    }
}

pub(super) fn target(text: &str) -> Result<i32> {
    let score = if text.is_empty() { Some(0) } else { integer(text).and_then(|score| score.try_into().ok()) };
    Ok(score
        .ok_or_else(|| format!("bad score '{}'; expected a whole number such as 0 or -100", excerpt(text)))?)
}

/// Exactly `N` numbers, split by commas or spaces.
fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let words =
        text.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|word| !word.is_empty());
    words.take(N + 1).map(integer).collect::<Option<Vec<i64>>>()?.try_into().ok()
}

pub(super) fn point(text: &str) -> Result<Point> {
    let [x, y] = numbers(text).ok_or_else(|| format!("bad point '{}'; expected x,y", excerpt(text)))?;
    Ok(Point { x, y })
}

pub(super) fn stone(text: &str) -> Result<Stone> {
    match numbers(text) {
        Some([x, y, owner @ (1 | 2)]) => Ok(Stone { point: Point { x, y }, is_own: owner == 1 }),
        Some([x, y, 3]) => refuse!("{x},{y} is blocked, but the continuous game is not supported"),
        _ => refuse!("bad stone '{}'; expected x,y,1 or x,y,2 or DONE", excerpt(text)),
    }
}
