//! Reviewing a few games at once, and handing them on in the order of their file.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use reedswitch_base::Input;
use reedswitch_chess::{GameTree, GameTrees, LineError, PgnError};
use reedswitch_review::{Effort, Puzzle, Review, Reviewer, Season};

use super::{INTERRUPTED, progress};

/// How soon Ctrl-C is noticed while standard input is silent.
const POLL: Duration = Duration::from_millis(50);

pub(super) struct Reviewed {
    /// With its notes.
    pub(super) tree: GameTree,
    pub(super) review: Review,
    pub(super) puzzles: Vec<Puzzle>,
    /// What the review took, without the puzzles.
    pub(super) nodes: u64,
}

pub(super) enum Outcome {
    Reviewed(Box<Reviewed>),
    Bad(LineError<PgnError>),
    Interrupted,
}

pub(super) struct Batch {
    pub(super) reviewer: Reviewer,
    pub(super) effort: Effort,
    pub(super) wants_puzzles: bool,
    /// Whose mistakes become puzzles, if not everyone's.
    pub(super) player: Option<Season>,
    pub(super) bar: progress::Bar,
}

impl Batch {
    /// Each game's number, its text and what became of it. Only about `width` games are held at a
    /// time, each with a thread that waits for the reviewer's engines.
    pub(super) fn run(
        self,
        mut games: GameTrees<Input>,
        width: usize,
        reads_to_end: bool,
    ) -> impl Iterator<Item = (usize, String, Outcome)> {
        let (batch, (sender, receiver)) = (Arc::new(self), mpsc::sync_channel(width - 1));
        thread::spawn(move || {
            for number in 1.. {
                let Some(game) = games.next() else { break };
                let batch = Arc::clone(&batch);
                let job = thread::spawn(move || batch.review(game));
                if sender.send((number, games.last_text().to_owned(), job)).is_err() {
                    break;
                }
            }
        });
        std::iter::from_fn(move || {
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok((number, text, job)) => {
                        let outcome = job.join().unwrap_or_else(|it| std::panic::resume_unwind(it));
                        return Some((number, text, outcome));
                    }
                    Err(RecvTimeoutError::Timeout)
                        if reads_to_end || !INTERRUPTED.load(Relaxed) => {}
                    Err(_) => return None,
                }
            }
        })
    }

    fn review(&self, game: Result<GameTree, LineError<PgnError>>) -> Outcome {
        let mut advance = self.bar.for_game();
        let outcome = match game {
            Ok(tree) => {
                self.judge(tree, &mut advance).map_or(Outcome::Interrupted, Outcome::Reviewed)
            }
            Err(error) => Outcome::Bad(error),
        };
        advance(1.0);
        outcome
    }

    fn judge(&self, mut tree: GameTree, advance: &mut impl FnMut(f64)) -> Option<Box<Reviewed>> {
        let Self { reviewer, effort, player, .. } = self;
        let mut nodes = 0;
        let review = reviewer.review(&tree.game(), *effort, &INTERRUPTED, &mut |progress| {
            nodes = progress.nodes();
            advance(progress.share());
        })?;
        let side = player.as_ref().map(|player| player.side_in(&tree));
        let wanted = (review.moves.iter())
            .filter(|it| self.wants_puzzles && side.is_none_or(|side| side == Some(it.color())));
        let puzzles = reviewer.puzzles(wanted, *effort, &INTERRUPTED)?;
        review.annotate(&mut tree);
        Some(Box::new(Reviewed { tree, review, puzzles, nodes }))
    }
}
