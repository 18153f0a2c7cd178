//! The requests that take a search, and their answers.

use super::Gomocup;
use super::board::{BrainBoard, Point};
use super::reader::point;
use super::yixin::{send_for_player, send_pair, send_soosorv_step, send_swap2_step, soosorv_opening};
use crate::engine::{Placement, Step, Task};
use crate::framework::{Limits, Report};
use crate::game::{Action, Cell, Move, Opening, OpeningRule, Outcome, Result, ensure, spaced};
use crate::platform::Instant;
use crate::protocol::dialect::{Begun, Ending, Running, nodes_per_second};

impl Gomocup {
    /// Moves, reporting so many `lines`.
    pub(super) fn think(&mut self, lines: usize, started: Instant) -> Begun {
        let limits = self.set_up_search(lines)?;
        let position = self.engine.position();
        if let Some(outcome) = position.outcome() {
            // To us a game with only forbidden moves left is drawn, but a manager still waits for one.
            let empty = position.game().cells().find(|&cell| position.stone(cell).is_none());
            let point =
                self.play(empty.filter(|_| outcome == Outcome::Draw).ok_or("the game is already over")?);
            self.out.send(point);
            return Ok(None);
        }
        let task = self.engine.start_since(limits, started);
        self.follow(task, started, move |brain, report| {
            brain.send_last_report(&report);
            brain.answer_with(&[report.best_move().expect("an unfinished game has a move")]);
            brain.end_turn(started);
        })
    }

    pub(super) fn swap2(&mut self, started: Instant) -> Begun {
        let limits = self.set_up_search(1)?;
        let opening = Opening::new(OpeningRule::Swap2, self.engine.position())?;
        let task = self.start_step(opening, limits, started);
        self.follow(task, started, move |brain, Step { action, report }| {
            let stones = action.stones();
            brain.send_last_report(&report);
            if stones.is_empty() {
                brain.out.send("SWAP")
            } else {
                brain.answer_with(stones)
            }
            brain.end_turn(started);
        })
    }

    /// A turn of swap2 as Yixin-Board asks for it, on a board of `before` stones.
    pub(super) fn swap2_step(&mut self, before: usize, started: Instant) -> Begun {
        let mut limits = self.set_up_search(1)?;
        let found = self.engine.position().stone_count();
        ensure!(found == before, "the board has {found} stones; expected {before} for this step");
        let opening = Opening::new(OpeningRule::Swap2, self.engine.position())?;
        // If we take White, it asks for our move within the same turn.
        limits.movetime = limits.movetime.map(|time| if before == 0 { time } else { time / 2 });
        let task = self.start_step(opening, limits, started);
        self.follow(task, started, move |brain, Step { action, report }| {
            let stones = action.stones();
            brain.send_last_report(&report);
            send_swap2_step(before, stones, &mut brain.out);
            if stones.len() == 1 {
                brain.info.spent_choosing = started.elapsed()
            } else {
                brain.end_turn(started)
            }
        })
    }

    /// A step of Soosõrv's rule as Yixin-Board asks for it. `text` has any declared number, and then the points.
    pub(super) fn soosorv_step(&mut self, number: usize, text: &str, started: Instant) -> Begun {
        let (declared, points) = text.split_once('\n').unwrap_or((text, ""));
        let points = points.lines().map(point).collect::<Result<Vec<_>>>()?;
        self.board = Some(BrainBoard::new(self.size()?));
        if number == 1 {
            self.info.start_game();
        }
        let mut limits = self.set_up_search(1)?;
        let opening = soosorv_opening(self.engine.position().game(), number, declared, &points)?;
        for stone in opening.position().history() {
            self.play(stone.cell());
        }
        self.engine.set_position(opening.position().clone());
        // If we do not swap, or once we have chosen, it asks for our next step within the same turn.
        let goes_on = number.is_multiple_of(2);
        limits.movetime = limits.movetime.map(|time| if goes_on { time / 2 } else { time });
        let task = self.start_step(opening, limits, started);
        self.follow(task, started, move |brain, Step { action, report }| {
            brain.send_last_report(&report);
            send_soosorv_step(number, &action, &mut brain.out);
            match &action {
                // A single offer is the fifth move, and the opponent's sixth may follow as `TURN`.
                Action::Offer(offers) if offers.len() == 1 && !goes_on => _ = brain.play(offers[0].cell()),
                _ if !goes_on => action.stones().iter().for_each(|stone| _ = brain.play(stone.cell())),
                _ => {}
            }
            if goes_on && action != Action::Swap {
                brain.info.spent_choosing = started.elapsed()
            } else {
                brain.info.spend(started.elapsed())
            }
        })
    }

    fn start_step(&mut self, opening: Opening, limits: Limits, started: Instant) -> Task<Step> {
        self.engine.start_opening_turn(limits, started, move |session, turn, on_event| {
            session.step(&opening, turn, on_event)
        })
    }

    /// Plays so many stones that bring the mover's score nearest to `target`.
    pub(super) fn balance(&mut self, count: usize, target: i32, started: Instant) -> Begun {
        let limits = self.set_up_search(1)?;
        let task = self.engine.start_opening_turn(limits, started, move |session, turn, on_event| {
            session.balance(turn, count, target, on_event)
        });
        self.follow(task, started, move |brain, Placement { stones, report, .. }| {
            brain.send_last_report(&report);
            match stones[..] {
                [] => brain.out.send("ERROR the game cannot go on after so many stones"),
                [first, second] if brain.reader.is_yixin_board => {
                    send_pair(brain.play(first.cell()), brain.play(second.cell()), &mut brain.out);
                }
                _ => brain.answer_with(&stones),
            }
            brain.end_turn(started);
        })
    }

    /// Gives the engine the board and the options, and returns the limits.
    fn set_up_search(&mut self, lines: usize) -> Result<Limits> {
        self.pondering = None;
        for complaint in std::mem::take(&mut self.info.complaints).into_values() {
            self.out.send(format_args!("MESSAGE {complaint}"));
        }
        let position = self.position()?;
        let limits = self.info.limits();
        self.engine.set_position(position);
        let settings = self.engine.settings_mut();
        (settings.multi_pv, settings.threads, settings.seed) = (lines, self.info.threads(), self.info.seed);
        Ok(limits)
    }

    fn follow<T: 'static>(
        &mut self,
        task: Task<T>,
        started: Instant,
        answer: impl FnOnce(&mut Self, T) + 'static,
    ) -> Begun {
        let watch = task.watch.clone();
        self.thinking = Some((watch.signals.clone(), started));
        self.answer = Some(Box::new(|brain| answer(brain, task.wait())));
        Ok(Some(Running { watch, ending: Ending::ByItself }))
    }

    /// Plays the stones, and sends their points on one line.
    fn answer_with(&mut self, stones: &[Move]) {
        let points = spaced(stones.iter().map(|stone| self.play(stone.cell())));
        self.out.send(points);
    }

    fn play(&mut self, cell: Cell) -> Point {
        let point = Point::from(cell);
        self.board().and_then(|board| board.play(point)).expect("the move was chosen on this board");
        point
    }

    /// Charges the turn to the clock, and thinks on during the opponent's if that is wanted.
    fn end_turn(&mut self, started: Instant) {
        self.info.spend(started.elapsed());
        if self.info.ponders
            && let Ok(position) = self.position()
        {
            self.engine.set_position(position);
            self.engine.settings_mut().multi_pv = 1;
            self.pondering = Some(self.engine.start(Limits { infinite: true, ..Limits::default() }));
        }
    }

    fn send_last_report(&mut self, report: &Report) {
        if !self.info.shows_detail {
            self.send_report(report);
        }
    }

    pub(super) fn send_report(&mut self, report: &Report) {
        if self.reader.is_yixin_board {
            return send_for_player(report, self.engine.position().game(), &mut self.out);
        }
        let Report { depth, effort, lines, .. } = report;
        let (nodes, speed, time) = (effort.nodes, nodes_per_second(*effort), effort.elapsed.as_millis());
        for (line, rank) in lines.iter().zip(1..) {
            let (score, moves) =
                (line.score, spaced(line.moves.iter().map(|played| Point::from(played.cell()))));
            self.out.send(format_args!(
                "MESSAGE depth {depth} multipv {rank} score {score} nodes {nodes} nps {speed} time {time} pv {moves}"
            ));
        }
    }
}
