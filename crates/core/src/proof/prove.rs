//! Making a proof: by threats on a large board, and by the exact solvers otherwise.

use std::cell::RefCell;

use super::checked::Proof;
use super::error::ProofError;
use super::from_solver::prove_by_solver;
use super::from_threats::prove_by_threats;
use super::job::{ProofJob, ProofProgress, ProveOptions, SOLVER, THREATS};
use crate::board::is_large;
use crate::framework::{Signals, ThreatKind, checkpoint};
use crate::game::Position;
use crate::platform::{Instant, with_stack_for};

/// With more empty cells than this, a position that threats do not decide is not put to the exact solver.
const MOST_CELLS_TO_SOLVE: usize = 81;

/// The whole strategy behind the result of `position`, verified.
///
/// On a large board without gravity it seeks a win by threats, for either side. Other positions go to the exact solver.
pub fn prove(position: &Position, options: &ProveOptions) -> Result<Proof, ProofError> {
    prove_with(position, options, &Signals::default(), None, |_| ())
}

/// As [`prove`], until `signals` stop it, and going on from a `checkpoint` of an earlier try. It calls `on_progress`
/// about once a second, and once more if it gives up, perhaps on another thread.
pub fn prove_with(
    position: &Position,
    options: &ProveOptions,
    signals: &Signals,
    checkpoint: Option<&[u8]>,
    mut on_progress: impl FnMut(&ProofProgress) + Send,
) -> Result<Proof, ProofError> {
    with_stack_for(position.empty_count(), &mut |()| (), |_| {
        let on_progress = RefCell::new(&mut on_progress as &mut dyn FnMut(&ProofProgress));
        let (started, (last_report, verified, settled)) = (Instant::now(), Default::default());
        run(
            &ProofJob { position, options, signals, started, on_progress, last_report, verified, settled },
            checkpoint,
        )
    })
}

fn run(job: &ProofJob, checkpoint: Option<&[u8]>) -> Result<Proof, ProofError> {
    let position = job.position;
    let mut saved = checkpoint
        .map(|bytes| checkpoint::read(position, &[THREATS, SOLVER], bytes))
        .transpose()
        .map_err(ProofError::Checkpoint)?;
    let mut saved_by =
        |method| saved.take_if(|(own, _)| *own == method).into_iter().flat_map(|(_, entries)| entries);

    let game = position.game();
    if is_large(game) && ThreatKind::Vct.check(game).is_ok() && position.outcome().is_none() {
        if let Some(proof) = prove_by_threats(job, saved_by(THREATS))? {
            return Ok(proof);
        }
        if position.empty_count() > MOST_CELLS_TO_SOLVE {
            return Err(ProofError::NoThreatWin);
        }
    }
    prove_by_solver(job, saved_by(SOLVER))
}
