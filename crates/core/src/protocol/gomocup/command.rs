//! Lines to commands. A board takes many lines.

use super::board::{Point, Stone};
use super::yixin::{Body, body_of, is_routine};
use crate::game::{Game, excerpt};
use crate::notation::TextLine;
use crate::protocol::dialect::Input;
use crate::protocol::words::{clean, integer, split_word};

type ListedStones = Result<Vec<Stone>, String>;

/// A command that replaces the board carries its error, because refusing it leaves no board to play on.
pub(crate) enum GomocupCommand {
    Start(Result<(usize, usize), String>),
    Restart,
    Begin,
    Turn(Point),
    Play(Point),
    TakeBack(Point),
    Board(ListedStones),
    QuietBoard(ListedStones),
    Swap2(ListedStones),
    /// A turn of swap2 as Yixin-Board asks for it, on a board of so many stones.
    Swap2Step(usize),
    /// So many stones that bring the mover's score nearest to the target.
    Balance {
        count: usize,
        target: i32,
    },
    BestLines(usize),
    Info {
        key: String,
        value: String,
    },
    About,
    ClearTable,
    ShowInfo,
    ShowForbidden,
    StopPondering,
    Unknown(String),
    Refused(String),
}

pub(super) fn can_be_first(line: &str) -> bool {
    let word = split_word(line).0.to_ascii_uppercase();
    ["START", "RECTSTART", "ABOUT", "INFO"].contains(&word.as_str()) || word.starts_with("YX")
}

/// A board whose `DONE` has not come yet.
struct Listing {
    command: fn(ListedStones) -> GomocupCommand,
    names_owners: bool,
    stones: ListedStones,
}

#[derive(Default)]
pub(super) struct GomocupReader {
    listing: Option<Listing>,
    /// What is still to be skipped of a command that we do not have.
    skipping: Option<Body>,
    pub has_met_yixin: bool,
    /// Whether the caller is Yixin-Board itself, which alone gives `START` two sizes.
    pub is_yixin_board: bool,
}

impl GomocupReader {
    pub fn read(&mut self, line: TextLine) -> Option<Input<GomocupCommand>> {
        let (text, flaw) = clean(line);
        let (word, rest) = split_word(&text);
        let name = word.to_ascii_uppercase();
        self.has_met_yixin |= name.starts_with("YX");
        let rest = flaw.clone().map_or(Ok(rest), Err);
        let command = match (name.as_str(), &mut self.listing) {
            ("", _) if flaw.is_none() => return None,
            (comment, _) if comment.starts_with('#') => return None,
            (_, None) if self.skipping.is_some() && name != "END" => {
                self.skipping.take_if(|body| *body == Body::OneLine || name == "DONE");
                return None;
            }
            ("END", _) => return Some(Input::Abandon),
            ("YXSTOP" | "STOP", _) => return Some(Input::Stop),
            // Never answered, even when flawed: Piskvork names its folder in the local code page.
            ("INFO", _) => {
                let (key, value) = split_word(rest.ok()?);
                GomocupCommand::Info { key: key.to_ascii_lowercase(), value: value.into() }
            }
            ("DONE", Some(_)) => self.listing.take().map(|listing| (listing.command)(listing.stones))?,
            (_, Some(listing)) => {
                listing.add(flaw.map_or(Ok(text.as_str()), Err));
                return None;
            }
            ("BOARD", None) => return self.begin_listing(GomocupCommand::Board, true, rest),
            ("YXBOARD", None) => return self.begin_listing(GomocupCommand::QuietBoard, true, rest),
            ("SWAP2BOARD", None) => return self.begin_listing(GomocupCommand::Swap2, false, rest),
            // Its points are `row,column`, so to us the board lies on its side.
            ("START", None)
                if rest.as_ref().is_ok_and(|rest| !rest.contains(',') && numbers::<2>(rest).is_some()) =>
            {
                (self.is_yixin_board, self.has_met_yixin) = (true, true);
                GomocupCommand::Start(
                    rest.and_then(|rest| sides(rest, "START 15 15")).map(|[width, height]| (height, width)),
                )
            }
            ("START", None) => {
                GomocupCommand::Start(rest.and_then(|rest| sides(rest, "START 15")).map(|[n]| (n, n)))
            }
            ("RECTSTART", None) => {
                GomocupCommand::Start(rest.and_then(|rest| sides(rest, "RECTSTART 20,15")).map(Into::into))
            }
            (_, None) => {
                self.skipping = body_of(&name);
                if is_routine(&name) {
                    return None;
                }
                rest.and_then(|rest| one_liner(&name, word, rest)).unwrap_or_else(GomocupCommand::Refused)
            }
        };
        Some(Input::Command(command))
    }

    fn begin_listing(
        &mut self,
        command: fn(ListedStones) -> GomocupCommand,
        names_owners: bool,
        rest: Result<&str, String>,
    ) -> Option<Input<GomocupCommand>> {
        let stones = rest.and_then(|rest| match rest {
            "" => Ok(Vec::new()),
            _ => Err(format!("unexpected '{}'; expected each stone on a line of its own", excerpt(rest))),
        });
        self.listing = Some(Listing { command, names_owners, stones });
        None
    }
}

impl Listing {
    /// Only the first error is kept.
    fn add(&mut self, text: Result<&str, String>) {
        // Room for a pass between any two stones.
        const MOST_LINES: usize = 2 * Game::MAX_SIDE * Game::MAX_SIDE;
        let Ok(stones) = &mut self.stones else { return };
        match text.and_then(|text| stone(text, self.names_owners)) {
            Ok(_) if stones.len() == MOST_LINES => self.stones = Err("more stones than any board has".into()),
            Ok(stone) => stones.push(stone),
            Err(error) => self.stones = Err(error),
        }
    }
}

fn one_liner(name: &str, word: &str, rest: &str) -> Result<GomocupCommand, String> {
    Ok(match name {
        "RESTART" => GomocupCommand::Restart,
        "BEGIN" => GomocupCommand::Begin,
        "TURN" => GomocupCommand::Turn(point(rest)?),
        "PLAY" => GomocupCommand::Play(point(rest)?),
        "TAKEBACK" => GomocupCommand::TakeBack(point(rest)?),
        "ABOUT" => GomocupCommand::About,
        "YXNBEST" => match integer(rest) {
            Some(count @ 1..) => GomocupCommand::BestLines(count.min(Game::MAX_SIDE.pow(2) as i64) as usize),
            _ => return Err(format!("bad count '{}'; expected a number of at least 1", excerpt(rest))),
        },
        "YXSWAP2STEP1" => GomocupCommand::Swap2Step(0),
        "YXSWAP2STEP2" => GomocupCommand::Swap2Step(3),
        "YXSWAP2STEP3" => GomocupCommand::Swap2Step(5),
        "YXBALANCEONE" => GomocupCommand::Balance { count: 1, target: target(rest)? },
        "YXBALANCETWO" => GomocupCommand::Balance { count: 2, target: target(rest)? },
        "YXHASHCLEAR" => GomocupCommand::ClearTable,
        "YXSHOWINFO" => GomocupCommand::ShowInfo,
        "YXSHOWFORBID" => GomocupCommand::ShowForbidden,
        _ => GomocupCommand::Unknown(format!("command '{}'", excerpt(word))),
    })
}

fn target(text: &str) -> Result<i32, String> {
    let score = if text.is_empty() { Some(0) } else { integer(text).and_then(|score| score.try_into().ok()) };
    score.ok_or_else(|| format!("bad score '{}'; expected a whole number such as 0 or -100", excerpt(text)))
}

/// Exactly `N` numbers, split by commas or spaces.
fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let words =
        text.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|word| !word.is_empty());
    words.take(N + 1).map(integer).collect::<Option<Vec<i64>>>()?.try_into().ok()
}

fn sides<const N: usize>(text: &str, example: &str) -> Result<[usize; N], String> {
    let is_side = |&side: &i64| (1..=Game::MAX_SIDE as i64).contains(&side);
    let sides = numbers(text).filter(|sides| sides.iter().all(is_side));
    sides.map(|sides| sides.map(|side| side as usize)).ok_or_else(|| {
        format!("unsupported size '{}'; expected up to {}, as in '{example}'", excerpt(text), Game::MAX_SIDE)
    })
}

fn point(text: &str) -> Result<Point, String> {
    let [x, y] = numbers(text).ok_or_else(|| format!("bad point '{}'; expected x,y", excerpt(text)))?;
    Ok(Point { x, y })
}

fn stone(text: &str, names_owner: bool) -> Result<Stone, String> {
    if !names_owner {
        return Ok(Stone { point: point(text)?, is_own: false });
    }
    match numbers(text) {
        Some([x, y, owner @ (1 | 2)]) => Ok(Stone { point: Point { x, y }, is_own: owner == 1 }),
        Some([x, y, 3]) => Err(format!("{x},{y} is blocked, but the continuous game is not supported")),
        _ => Err(format!("bad stone '{}'; expected x,y,1 or x,y,2 or DONE", excerpt(text))),
    }
}
