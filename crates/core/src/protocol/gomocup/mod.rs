//! The Gomocup protocol of Piskvork and c-gomoku-cli, with Yixin-Board's extensions.

mod board;
mod command;
mod info;
mod yixin;

use board::{BrainBoard, Point};
use command::{GomocupCommand, GomocupReader};
use info::{Info, time_cap};
use yixin::{send_for_player, send_pair, send_ranges, send_swap2_step};

use super::dialect::{AUTHOR, Dialect, Ending, Input, NAME, Replies, Running, VERSION, nodes_per_second};
use crate::board::prepare;
use crate::common::{Event, Limits, Report, Signals};
use crate::engine::{Engine, Placement, Search, Task, check_swap2};
use crate::game::{Cell, Game, Move, Outcome, Position, Rule};
use crate::notation::TextLine;
use crate::platform::Instant;
use crate::solve::DEFAULT_HASH_MB;

/// A session as a Gomocup brain.
pub(crate) struct Gomocup {
    reader: GomocupReader,
    engine: Engine,
    info: Info,
    /// Gives the length of a line, and the rule until `INFO rule` does.
    base: Game,
    /// Unknown before the first `START`, and after a refused one.
    size: Option<(usize, usize)>,
    /// Unknown also after a refused `BOARD`.
    board: Option<BrainBoard>,
    hash_mb: usize,
    thought: Option<Thought>,
    /// A search on the opponent's time, whose only use is to fill the table.
    pondering: Option<Search>,
}

/// A request that is being thought about.
struct Thought {
    work: ThoughtWork,
    signals: Signals,
    started: Instant,
}

enum ThoughtWork {
    Move(Task<Report>),
    Swap2(Task<Placement>),
    Swap2Step(Task<Placement>),
    Balance(Task<Placement>),
}

impl Gomocup {
    pub fn new(game: Option<Game>) -> Self {
        let base = game.filter(|game| !game.has_gravity()).unwrap_or(Game::GOMOKU);
        Self {
            reader: GomocupReader::default(),
            engine: Engine::new(base),
            info: Info::default(),
            base,
            size: None,
            board: None,
            hash_mb: DEFAULT_HASH_MB,
            thought: None,
            pondering: None,
        }
    }

    /// Whether a session whose first line is this speaks Gomocup.
    pub fn opens_with(line: &str) -> bool {
        command::can_be_first(line)
    }

    fn try_run(
        &mut self,
        command: GomocupCommand,
        started: Instant,
        out: &mut Replies,
    ) -> Result<Option<Running>, String> {
        match command {
            GomocupCommand::Start(size) => {
                (self.size, self.board) = (None, None);
                self.start(size?, out)?;
            }
            GomocupCommand::Restart => self.start(self.size()?, out)?,
            GomocupCommand::Begin if !self.board()?.is_empty() => {
                return Err("BEGIN needs an empty board".into());
            }
            GomocupCommand::Begin => return self.think(1, started, out),
            GomocupCommand::Turn(point) => {
                self.board()?.play(point)?;
                return self.think(1, started, out);
            }
            GomocupCommand::Play(point) => {
                self.board()?.play(point)?;
                out.send(point);
            }
            GomocupCommand::TakeBack(point) => {
                self.board()?.take_back(point)?;
                out.send("OK");
            }
            GomocupCommand::Board(stones) => {
                self.set_board(|size| BrainBoard::with_own_turn(size, &stones?))?;
                return self.think(1, started, out);
            }
            GomocupCommand::QuietBoard(stones) => {
                self.set_board(|size| BrainBoard::with_turn_by_count(size, &stones?))?;
                if self.position().as_ref() != Ok(self.engine.position()) {
                    self.pondering = None;
                }
            }
            GomocupCommand::Swap2(stones) => {
                self.set_board(|size| BrainBoard::of_swap2(size, &stones?))?;
                let limits = self.set_up_search(1, out)?;
                return self.swap2(limits, ThoughtWork::Swap2, started);
            }
            GomocupCommand::Swap2Step(stones) => {
                // The first step begins a game, with no `START` before it.
                if stones == 0 {
                    self.set_board(|size| Ok(BrainBoard::new(size)))?;
                    self.info.start_game();
                }
                let found = self.position()?.stone_count();
                if found != stones {
                    return Err(format!("the board has {found} stones; expected {stones} for this step"));
                }
                let mut limits = self.set_up_search(1, out)?;
                // If we take White, it asks for our move within the same turn.
                limits.movetime = limits.movetime.map(|time| if stones == 0 { time } else { time / 2 });
                return self.swap2(limits, ThoughtWork::Swap2Step, started);
            }
            GomocupCommand::Balance { count, target } => {
                let limits = self.set_up_search(1, out)?;
                let task = self.engine.start_balance(count, target, limits, started);
                return Ok(self.follow(task, ThoughtWork::Balance, started));
            }
            GomocupCommand::BestLines(count) => return self.think(count, started, out),
            GomocupCommand::Info { key, value } => {
                self.info.set(&key, &value);
                self.resize_table();
                if key == "rule" {
                    self.prepare();
                }
            }
            GomocupCommand::About => {
                out.send(format_args!(r#"name="{NAME}", version="{VERSION}", author="{AUTHOR}""#))
            }
            GomocupCommand::ClearTable => self.engine.forget(),
            GomocupCommand::ShowInfo => {
                self.info.shows_detail = true;
                send_ranges(out);
            }
            GomocupCommand::StopPondering => {}
            GomocupCommand::ShowForbidden => {
                let cells = self.position()?.forbidden_cells();
                let list: String =
                    cells.iter().map(|cell| format!("{:02}{:02}", cell.column(), cell.row())).collect();
                out.send(format_args!("FORBID {list}."));
            }
            GomocupCommand::Unknown(error) => out.send(format_args!("UNKNOWN {error}")),
            GomocupCommand::Refused(error) => return Err(error),
        }
        Ok(None)
    }

    fn start(&mut self, (width, height): (usize, usize), out: &mut Replies) -> Result<(), String> {
        let game = Game::new(width, height, self.base.k(), false, Rule::Freestyle).map_err(|_| {
            format!("unsupported size {width}x{height}; expected {} to {}", self.base.k(), Game::MAX_SIDE)
        })?;
        // Yixin-Board starts anew before each position, and the analysis of the last one is still of use.
        if !self.reader.is_yixin_board {
            self.engine.new_game(game);
        }
        self.info.start_game();
        (self.size, self.board) = (Some((width, height)), Some(BrainBoard::new((width, height))));
        self.prepare();
        out.send("OK");
        Ok(())
    }

    /// The search's tables are not touched, as a limit on memory may still come.
    fn prepare(&mut self) {
        if let Ok(position) = self.position() {
            prepare(position.game());
        }
    }

    fn size(&self) -> Result<(usize, usize), String> {
        self.size.ok_or_else(|| "there is no board; expected START first".into())
    }

    fn board(&mut self) -> Result<&mut BrainBoard, String> {
        self.size()?;
        self.board
            .as_mut()
            .ok_or_else(|| "the last board was refused; expected BOARD, RESTART or START".into())
    }

    fn set_board(
        &mut self,
        make: impl FnOnce((usize, usize)) -> Result<BrainBoard, String>,
    ) -> Result<(), String> {
        self.board = None;
        self.board = Some(make(self.size()?)?);
        Ok(())
    }

    /// Made afresh for each request, because `INFO rule` comes after `START`.
    fn position(&mut self) -> Result<Position, String> {
        let (width, height) = self.size()?;
        let rule = self.info.rule(self.reader.has_met_yixin)?.unwrap_or(self.base.rule());
        let game = Game::new(width, height, self.base.k(), false, rule).map_err(|error| error.to_string())?;
        self.board()?.position(game)
    }

    fn resize_table(&mut self) {
        let wanted = self.info.hash_mb();
        if std::mem::replace(&mut self.hash_mb, wanted) != wanted {
            let in_use = self.engine.set_hash(wanted);
            if in_use < wanted {
                self.info.complaint =
                    Some(format!("a table of {wanted} MB cannot be had; {in_use} MB is in use"));
            }
        }
    }

    /// Gives the engine the board and the options, and returns the limits.
    fn set_up_search(&mut self, lines: usize, out: &mut Replies) -> Result<Limits, String> {
        if let Some(complaint) = self.info.complaint.take() {
            out.send(format_args!("MESSAGE {complaint}"));
        }
        let position = self.position()?;
        let limits = self.info.limits(position.empty_count());
        self.engine.set_position(position);
        let settings = self.engine.settings_mut();
        (settings.multi_pv, settings.threads, settings.seed) = (lines, self.info.threads(), self.info.seed);
        Ok(limits)
    }

    fn think(
        &mut self,
        lines: usize,
        started: Instant,
        out: &mut Replies,
    ) -> Result<Option<Running>, String> {
        let limits = self.set_up_search(lines, out)?;
        let position = self.engine.position();
        if let Some(outcome) = position.outcome() {
            // To us a game with only forbidden moves left is drawn, but a manager still waits for one.
            let empty = position.game().cells().find(|&cell| position.stone(cell).is_none());
            let cell = empty.filter(|_| outcome == Outcome::Draw).ok_or("the game is already over")?;
            out.send(self.play(cell));
            return Ok(None);
        }
        let task = self.engine.start_since(limits, started);
        Ok(self.follow(task, ThoughtWork::Move, started))
    }

    fn swap2(
        &mut self,
        limits: Limits,
        work: fn(Task<Placement>) -> ThoughtWork,
        started: Instant,
    ) -> Result<Option<Running>, String> {
        check_swap2(self.engine.position()).map_err(|error| error.to_string())?;
        let task = self.engine.start_swap2(limits, started);
        Ok(self.follow(task, work, started))
    }

    fn follow<T>(
        &mut self,
        task: Task<T>,
        work: fn(Task<T>) -> ThoughtWork,
        started: Instant,
    ) -> Option<Running> {
        let watch = task.watch.clone();
        self.thought = Some(Thought { work: work(task), signals: watch.signals.clone(), started });
        Some(Running { watch, ending: Ending::ByItself })
    }

    /// Waits for stones, and reports the search behind them.
    fn stones_of(&self, task: Task<Placement>, out: &mut Replies) -> Vec<Move> {
        let Placement { stones, report } = task.wait();
        self.send_last_report(&report, out);
        stones
    }

    /// Returns the points, on one line.
    fn play_all(&mut self, stones: &[Move]) -> String {
        stones.iter().map(|stone| self.play(stone.cell()).to_string()).collect::<Vec<_>>().join(" ")
    }

    fn play(&mut self, cell: Cell) -> Point {
        let point = Point::from(cell);
        self.board().and_then(|board| board.play(point)).expect("the move was chosen on this board");
        point
    }

    /// Yixin-Board follows each move with questions, for which it sets up the same board again.
    fn ends_pondering(&self, command: &GomocupCommand) -> bool {
        match command {
            GomocupCommand::Start(_) => !self.reader.is_yixin_board,
            GomocupCommand::Info { key, .. } => key == "pondering" || key == "rule",
            GomocupCommand::QuietBoard(_)
            | GomocupCommand::ShowForbidden
            | GomocupCommand::ShowInfo
            | GomocupCommand::About
            | GomocupCommand::Unknown(_) => false,
            _ => true,
        }
    }

    fn send_report(&self, report: &Report, out: &mut Replies) {
        if self.reader.is_yixin_board {
            send_for_player(report, self.engine.position().game(), out)
        } else {
            send_lines(report, out)
        }
    }

    fn send_last_report(&self, report: &Report, out: &mut Replies) {
        if !self.info.shows_detail {
            self.send_report(report, out);
        }
    }

    fn ponder(&mut self) {
        if let Ok(position) = self.position() {
            self.engine.set_position(position);
            self.engine.settings_mut().multi_pv = 1;
            self.pondering = Some(self.engine.start(Limits { infinite: true, ..Limits::default() }));
        }
    }
}

impl Dialect for Gomocup {
    type Command = GomocupCommand;

    fn read(&mut self, line: TextLine) -> Vec<Input<GomocupCommand>> {
        let input = self.reader.read(line);
        match (&input, &self.thought) {
            (Some(Input::Stop), _) => {
                return vec![Input::Stop, Input::Command(GomocupCommand::StopPondering)];
            }
            // A manager may cut the time while we think, and `INFO` itself waits for its turn.
            (Some(Input::Command(GomocupCommand::Info { key, value })), Some(thought)) => {
                if let Some(time) = time_cap(key, value, thought.started.elapsed()) {
                    thought.signals.cap_time(time.saturating_sub(self.engine.settings().move_overhead));
                }
            }
            _ => {}
        }
        input.into_iter().collect()
    }

    fn run(&mut self, command: GomocupCommand, started: Instant, out: &mut Replies) -> Option<Running> {
        if self.ends_pondering(&command) {
            self.pondering = None;
        }
        self.try_run(command, started, out).unwrap_or_else(|error| {
            out.send(format_args!("ERROR {error}"));
            None
        })
    }

    fn report(&mut self, event: Event, out: &mut Replies) {
        match event {
            Event::Report(report) if self.info.shows_detail => self.send_report(&report, out),
            Event::Report(_) => {}
            Event::Progress(_) if self.reader.is_yixin_board => {}
            Event::Progress(effort) => {
                out.send(format_args!("DEBUG nodes {} time {}", effort.nodes, effort.elapsed.as_millis()));
            }
        }
    }

    fn finish(&mut self, out: &mut Replies) {
        let Some(Thought { work, started, .. }) = self.thought.take() else { return };
        match work {
            ThoughtWork::Move(task) => {
                let report = task.wait();
                self.send_last_report(&report, out);
                out.send(self.play(report.best_move().expect("an unfinished game has a move").cell()));
            }
            ThoughtWork::Swap2(task) => match self.stones_of(task, out)[..] {
                [] => out.send("SWAP"),
                ref stones => out.send(self.play_all(stones)),
            },
            ThoughtWork::Swap2Step(task) => {
                let stones = self.stones_of(task, out);
                send_swap2_step(self.engine.position().stone_count(), &stones, out);
                if stones.len() == 1 {
                    self.info.spent_choosing = started.elapsed();
                    return;
                }
            }
            ThoughtWork::Balance(task) => {
                let stones = self.stones_of(task, out);
                let points = self.play_all(&stones);
                match stones[..] {
                    [] => out.send("ERROR the game cannot go on after so many stones"),
                    [first, second] if self.reader.is_yixin_board => send_pair(first, second, out),
                    _ => out.send(points),
                }
            }
        }
        self.info.spend(started.elapsed());
        if self.info.ponders {
            self.ponder();
        }
    }
}

fn send_lines(Report { depth, effort, lines, .. }: &Report, out: &mut Replies) {
    for (line, rank) in lines.iter().zip(1..) {
        let moves: Vec<String> =
            line.moves.iter().map(|played| Point::from(played.cell()).to_string()).collect();
        out.send(format_args!(
            "MESSAGE depth {depth} multipv {rank} score {} nodes {} nps {} time {} pv {}",
            line.score,
            effort.nodes,
            nodes_per_second(*effort),
            effort.elapsed.as_millis(),
            moves.join(" ")
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::Lines;

    /// Runs lines, which `|` separates, and returns the replies.
    fn tell(brain: &mut Gomocup, script: &str) -> String {
        let mut out = Replies::default();
        for line in Lines::new(script.replace('|', "\n").as_bytes()) {
            for input in brain.read(line.unwrap()) {
                let Input::Command(command) = input else { continue };
                if let Some(running) = brain.run(command, Instant::now(), &mut out) {
                    running.watch.events.iter().for_each(|event| brain.report(event, &mut out));
                    brain.finish(&mut out);
                }
            }
        }
        out.take()
    }

    #[test]
    fn pondering_outlasts_yixin_boards_questions_but_not_an_undo_or_a_stop() {
        let stones = "7,7,2|7,6,1|7,8,2|0,0,1|7,9,2|0,2,1|7,10,2";
        for ending in ["start 15 15|yxboard|7,7,2|done", "yxstop"] {
            let mut brain = Gomocup::new(None);
            let replies = tell(
                &mut brain,
                &format!("START 15 15|INFO pondering 1|INFO max_depth 2|board|{stones}|done"),
            );
            assert!(replies.ends_with("7,11\n"), "{replies}");
            let signals = brain.pondering.as_ref().unwrap().signals();
            let questions = format!(
                "start 15 15|yxboard|{stones}|7,11,1|done|yxshowforbid|yxquerydatabaseall|7,7|7,6|done"
            );
            assert_eq!(tell(&mut brain, &questions), "OK\nFORBID .\n");
            assert!(!signals.is_stopped());
            tell(&mut brain, ending);
            assert!(signals.is_stopped());
        }
    }

    #[test]
    fn the_table_outlasts_start_only_in_yixin_board() {
        for (start, clears) in [("start 15 15", false), ("START 15", true), ("yxhashclear|start 15 15", true)]
        {
            let mut brain = Gomocup::new(None);
            let mut nodes = || {
                tell(&mut brain, &format!("{start}|yxboard|7,7,1|8,8,2|done"));
                let position = brain.position().unwrap();
                brain.engine.set_position(position);
                brain.engine.search(Limits::depth(8)).effort.nodes
            };
            assert_eq!(nodes() == nodes(), clears, "{start}");
        }
    }
}
