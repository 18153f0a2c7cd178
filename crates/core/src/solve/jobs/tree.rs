//! The driver's part: which question is next, which jobs to start and which to cancel.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;

use super::job::{Job, JobResult};
use super::top::{Question, Status, Top};
use crate::framework::{Budget, Effort, NodeCounter, Signals, Stopped, checkpoint};
use crate::game::Position;
use crate::solve::bounds::Bounds;
use crate::solve::connect4::Book;
use crate::solve::hash::{HashTables, Purpose};
use crate::solve::prover::{Answer, Prover};
use crate::solve::query::{Query, Solution, answer};

const METHOD: &str = "jobs";
/// A job may take the work so far over this many times the workers. So the first jobs are small and soon give every
/// worker a leaf, and later ones are large enough to use their tables.
const JOBS_FOR_A_WORKER: u64 = 8;
/// A leaf of more doubt than this is not worth even an idle worker.
const MOST_DOUBT: u32 = 3;

/// A solve that is split into jobs.
pub struct JobTree {
    position: Position,
    query: Query,
    /// For the order of moves and of questions. Nothing is searched here.
    tables: HashTables,
    top: Top,
    /// By the numbers of their jobs.
    running: BTreeMap<u64, Question>,
    jobs: u64,
    effort: Effort,
    /// The fewest nodes that a job is given.
    pub least_nodes: u64,
}

/// What to do next.
#[derive(Debug, PartialEq, Eq)]
pub enum Orders {
    /// Cancel the jobs with these numbers, whose results no longer matter, and start those.
    Work {
        cancel: Vec<u64>,
        start: Vec<(u64, Job)>,
    },
    Done(Solution),
}

impl JobTree {
    /// The limits of `query` do not apply.
    pub fn new(position: Position, query: Query) -> Self {
        let tables = HashTables::new(position.game(), 1, Purpose::SolveOnly);
        let (top, running, effort) = Default::default();
        Self { position, query, tables, top, running, jobs: 0, effort, least_nodes: 200_000 }
    }

    /// Plans for so many `workers`, of which those with a running job are busy.
    pub fn orders(&mut self, workers: usize) -> Orders {
        let root = match self.next_question() {
            Ok(solution) => return Orders::Done(solution),
            Err(question) => question,
        };
        self.effort.settled = Some((1000.0 * self.top.settled(&root, 8)) as u32);
        let leaves = self.top.leaves(&root);
        let (wanted, mut cancel): (HashSet<_>, _) =
            (leaves.iter().map(|(_, leaf)| leaf.key).collect(), Vec::new());
        self.running.retain(|&number, job| {
            cancel.extend((!wanted.contains(&job.key)).then_some(number));
            wanted.contains(&job.key)
        });
        let busy: HashSet<_> = self.running.values().map(|job| job.key).collect();
        let nodes = (self.effort.nodes / JOBS_FOR_A_WORKER / workers.max(1) as u64).max(self.least_nodes);
        let idle =
            leaves.into_iter().filter(|(doubt, leaf)| *doubt <= MOST_DOUBT && !busy.contains(&leaf.key));
        let start = idle.take(workers.saturating_sub(busy.len())).map(|(_, leaf)| {
            self.jobs += 1;
            self.running.insert(self.jobs, leaf.clone());
            (self.jobs, Job { position: leaf.position.clone(), target: leaf.key.1, nodes })
        });
        Orders::Work { cancel, start: start.collect() }
    }

    /// Runs the query as a solver would, up to the first question that has no answer yet.
    fn next_question(&mut self) -> Result<Solution, Question> {
        if let Some(solution) = Solution::at_the_end(&self.position) {
            return Ok(solution);
        }
        let prover = self.tables.prover(Book::built_in(self.position.game()));
        let replay = Replay { prover: &*prover, state: Mutex::new((&mut self.top, None)) };
        let (signals, bounds) = (Signals::default(), Default::default());
        let budget = Budget::unlimited(&signals);
        let outcome =
            answer(&replay, &self.position, &self.query, &mut NodeCounter::new(&budget).with_bounds(&bounds));
        self.effort.bounds = bounds.get();
        outcome.map_err(|Stopped| {
            replay.state.into_inner().ok().and_then(|(_, open)| open).expect("one stopped it")
        })
    }

    /// Takes in the result of a job. That of a cancelled one is ignored.
    pub fn report(&mut self, number: u64, result: &JobResult) {
        let Some(question) = self.running.remove(&number) else { return };
        self.effort.nodes += result.nodes;
        self.top.statuses.insert(question.key, result.answer.map_or(Status::Split, Status::Answered));
        let moves = question.position.legal_moves();
        for &played in result.refuted.iter().filter_map(|&place| moves.get(place)) {
            self.top.statuses.insert(question.after(played).key, Status::Answered(true));
        }
    }

    /// The nodes of all reported jobs, the bounds, and how much is settled, as of the last orders.
    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// A record is a position's key, and its target over its status. The last has the nodes so far.
    pub fn checkpoint(&self) -> Vec<u8> {
        let records = self.top.statuses.iter().map(|(&(key, target), status)| {
            let status = STATUSES.iter().position(|other| other == status).expect("all are listed");
            [key as u64, (key >> 64) as u64, (target as u64) << 2 | status as u64]
        });
        checkpoint::write(
            &self.position,
            METHOD,
            records.chain([[self.effort.nodes, 0, STATUSES.len() as u64]]),
        )
    }

    /// Goes on from a [`JobTree::checkpoint`] of the same position, or says why it cannot.
    pub fn resume(&mut self, bytes: &[u8]) -> Result<(), &'static str> {
        for [low, high, data] in checkpoint::read(&self.position, &[METHOD], bytes)?.1 {
            let key = (u128::from(high) << 64 | u128::from(low), (data as i64 >> 2) as i32);
            match STATUSES.get(data as usize % 4) {
                Some(&status) => _ = self.top.statuses.insert(key, status),
                None => self.effort.nodes = low,
            }
        }
        Ok(())
    }
}

/// In the order of their numbers in a checkpoint.
const STATUSES: [Status; 3] = [Status::Answered(false), Status::Answered(true), Status::Split];

/// A prover that answers from the top of the tree, and stops at a question that is still open.
struct Replay<'a> {
    prover: &'a dyn Prover,
    state: Mutex<(&'a mut Top, Option<Question>)>,
}

impl Prover for Replay<'_> {
    fn known(&self, position: &Position) -> Option<i32> {
        self.prover.known(position)
    }

    fn next_target(&self, bounds: Bounds, empty: u32, weak: bool) -> i32 {
        self.prover.next_target(bounds, empty, weak)
    }

    fn ask(&self, position: &Position, target: i32, _counter: &mut NodeCounter) -> Result<Answer, Stopped> {
        let (top, open) = &mut *self.state.lock().expect("one thread uses it");
        let question = open.insert(Question::new(position.clone(), target));
        let known = self.known(position).map(|score| score >= target);
        let holds = known.or_else(|| top.survey(question, self.prover)).ok_or(Stopped)?;
        Ok(Answer { bound: target - i32::from(!holds), by: None })
    }
}
