//! The way of one `go`: plan, book, tablebases, search, choose, learn.

use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;
use reedswitch_book::Opening;
use reedswitch_chess::{Game, Move, Outcome, Position};

use crate::engine::Tenant;
use crate::people::{Model, Player};
use crate::plan::{Method, Plan};
use crate::search::{
    Bookmark, Control, Job, MateSearch, Reporter, RootMove, RootMoves, full_width, selective,
};
use crate::tablebase::{OwnEndings, Ruling, Tablebase};
use crate::{Decision, Engine, Event, Limits, Options, Signals};

/// What has been settled about a search before it starts; see [`Job`].
#[derive(Clone, Copy)]
struct Brief<'a> {
    margin: i32,
    first_depth: u32,
    ruling: Option<&'a Ruling>,
}

/// Whether a move can end the game in a draw within this many plies, itself included.
fn leads_to_draw(game: &mut Game, mv: Move, plies: u32) -> bool {
    game.play(mv);
    let can_draw = match game.outcome() {
        Some(outcome) => outcome != Outcome::Checkmate,
        None if plies == 1 => false,
        None => game.position().legal_moves().iter().any(|&mv| leads_to_draw(game, mv, plies - 1)),
    };
    game.undo();
    can_draw
}

impl Engine {
    /// Searches to a limit, silently.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Decision {
        self.think(game, limits, &Signals::default(), &mut |_| {})
    }

    /// Searches until a limit or a signal ends it, telling `listener` what it finds. The last line
    /// of rank 1 that it reports is the one that it decides on.
    pub fn think(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        listener: &mut dyn FnMut(Event),
    ) -> Decision {
        let (position, mut rng) = (game.position(), self.rng_for(game.position()));
        let own_time = self.clock.allowance(Some(signals.asked_at()).filter(|_| !limits.ponder));
        let mut plan = Plan::new(&self.options, limits, own_time);

        let mut moves = position.legal_moves().to_vec();
        if moves.iter().any(|mv| limits.search_moves.contains(mv)) {
            moves.retain(|mv| limits.search_moves.contains(mv));
        }
        let is_playing = !plan.is_analysis && !moves.is_empty();
        if is_playing {
            self.library.strike_known_losses(position, &mut moves);
        }
        let book_move = (is_playing && self.uses_book(plan.method))
            .then(|| self.book_move(game, &moves, &mut rng))
            .flatten();
        if let Some(mv) = book_move {
            (moves, plan) = (vec![mv], plan.for_book_move());
            let name =
                Opening::of(game).map_or(String::new(), |opening| format!(": {}", opening.name));
            listener(Event::Notice(&format!("book move{name}")));
        } else if let Method::Limited { elo } = plan.method {
            plan.depth = plan.depth.min(Player::new(Model::built_in(), elo, position).depth);
        }
        log::debug!("searching {position:?} with {plan:?}");

        let control = Control::new(plan, signals);
        let mut decision = self.choose(game, &moves, &control, &mut rng, listener);
        decision.is_from_book = book_move.is_some();
        if let Some(complaint) = self.tablebase.as_mut().and_then(Tablebase::complaint) {
            listener(Event::Notice(complaint));
        }

        control.await_release();
        // Pondering that was never hit is no move of the game.
        if let Some(start) = control.clock_start().filter(|_| is_playing) {
            let now = Instant::now();
            self.clock.charge(if decision.is_from_book { now } else { start }, now);
            if !decision.is_from_book
                && let Some(notice) = self.library.learn(game, decision.line.score)
            {
                // It speaks only to give the learning file up.
                self.options.files.learning = None;
                self.options.forget_refused_files();
                listener(Event::Notice(&notice));
            }
        }
        decision
    }

    /// A book knows positions and not the way to them, so a move that draws the game, or lets the
    /// opponent draw it, is left for the search to weigh. Only an engine that seeks a draw may take it.
    fn book_move(&self, game: &Game, allowed: &[Move], rng: &mut Rng) -> Option<Move> {
        let mut moves = allowed.to_vec();
        if self.options.draw_score() <= 0 {
            let mut game = game.clone();
            moves.retain(|&mv| !leads_to_draw(&mut game, mv, 2));
        }
        self.library.book_move(game.position(), &moves, rng)
    }

    /// Searches, and picks the best move or, for variety or like a person, another.
    fn choose(
        &mut self,
        game: &Game,
        moves: &[Move],
        control: &Control,
        rng: &mut Rng,
        listener: &mut dyn FnMut(Event),
    ) -> Decision {
        let (position, plan) = (game.position(), control.plan);
        if let Err(error) = self.divide_memory(matches!(plan.method, Method::Mate { .. })) {
            listener(Event::Notice(&format!(
                "searching with a small hash table and no prover: {error}"
            )));
        }
        let bookmark = self.move_in(Tenant::of(&plan, position));
        self.table.grow_older();
        if let (Method::Mate { within, all_keys }, Some(solver)) = (plan.method, &mut self.solver)
            && !moves.is_empty()
        {
            let (network, table, threads) = (&*self.network, &self.table, &mut self.threads);
            return MateSearch { game, moves, control, solver, network, table, threads, listener }
                .run(within, all_keys);
        }

        let network = Arc::clone(&self.network);
        let mut reporter = Reporter::new(game, &network, control, listener);
        reporter.may_use_endings = self.may_use_endings(&plan);
        let mut moves = RootMoves::new(position, moves);
        let ruling = self.consult_tables(game, &moves, control);
        let draw = plan.style().value(plan.draw_score, position);
        if let Some(ruling) = &ruling {
            ruling.apply(&mut moves, plan.lines, draw);
        }
        let is_varied = !plan.is_analysis && !matches!(plan.method, Method::Limited { .. });
        let margin =
            plan.style().value(if is_varied { self.options.variety } else { 0 }, position).0;
        let is_plain = plan.method == Method::Selective
            && margin == 0
            && ruling.is_none()
            && moves.len() == position.count_moves();
        let resumed =
            bookmark.filter(|_| is_plain).and_then(|it| it.reopen(position, &plan, &mut moves));
        if resumed.is_some() {
            reporter.best_lines(&moves, 0);
        }
        if moves.iter().all(RootMove::is_solved) {
            control.count(moves.len() as u64);
        } else {
            let brief =
                Brief { margin, first_depth: resumed.unwrap_or(1), ruling: ruling.as_ref() };
            self.run_search(game, control, brief, &mut moves, &mut reporter);
            reporter.is_outdated |= moves.choose(margin, |_| rng.f64());
        }
        if is_plain {
            self.bookmark = Bookmark::new(position, &moves, plan.lines);
        }
        // The table that was not worth waiting for may have come meanwhile.
        control.halt();
        if ruling.is_none()
            && reporter.may_use_endings
            && let Some(ruling) = OwnEndings::rule(game, &moves, control)
        {
            ruling.apply(&mut moves, plan.lines, draw);
            reporter.is_outdated = true;
        }
        reporter.conclude(&moves)
    }

    /// The built-in book is masters' theory, so below their ratings only a book that the user has
    /// chosen comes before the model's openings.
    fn uses_book(&self, method: Method) -> bool {
        let Options { own_book, book_practice, ref files, .. } = self.options;
        let is_amateur = matches!(method, Method::Limited { elo } if elo < Player::KNOWS_THEORY);
        let is_chosen = book_practice || files.book.is_some() || files.user_book.is_some();
        own_book && (is_chosen || !is_amateur)
    }

    fn may_use_endings(&self, plan: &Plan) -> bool {
        self.options.own_endings && plan.method == Method::Selective
    }

    /// What the Syzygy tables say of the root's moves, or else the built-in endings.
    fn consult_tables(&self, game: &Game, moves: &RootMoves, control: &Control) -> Option<Ruling> {
        if control.plan.method != Method::Selective || moves.is_empty() {
            return None;
        }
        if let Some(ruling) = self.tablebase.as_ref().and_then(|it| it.rule(game, moves)) {
            control.count_tablebase_hits(ruling.probes);
            Some(ruling)
        } else if self.may_use_endings(&control.plan) {
            OwnEndings::rule(game, moves, control)
        } else {
            None
        }
    }

    /// With a seed, the choices in a position depend on nothing else.
    fn rng_for(&self, position: &Position) -> Rng {
        match self.options.seed {
            0 => Rng::new(),
            seed => Rng::with_seed(
                Rng::with_seed(seed << 32 | u64::from(position.ply())).u64(..) ^ position.key(),
            ),
        }
    }

    fn run_search(
        &mut self,
        game: &Game,
        control: &Control,
        Brief { margin, first_depth, ruling }: Brief,
        moves: &mut RootMoves,
        reporter: &mut Reporter,
    ) {
        let (position, method, style) =
            (game.position(), control.plan.method, control.plan.style());
        let must_probe = method == Method::Selective && !ruling.is_some_and(Ruling::is_complete);
        let job = Job {
            game,
            network: &self.network,
            table: &self.table,
            tablebase: self.tablebase.as_ref().filter(|_| must_probe),
            endings: if must_probe && self.options.own_endings {
                OwnEndings::new(&control.plan, position)
            } else {
                OwnEndings::Unused
            },
            control,
            draw: style.value(control.plan.draw_score, position),
            margin,
            first_depth,
        };
        match method {
            Method::FullWidth { style, is_iterative } => {
                let manner = full_width::Manner { rules: self.options.rules, style, is_iterative };
                full_width::search(job, manner, &mut self.threads, moves, reporter);
            }
            Method::Limited { elo } => {
                let (player, mut rng) =
                    (Player::new(Model::built_in(), elo, position), self.rng_for(position));
                player.search(job, self.threads.own(), moves, reporter, &mut rng);
            }
            Method::Selective | Method::Mate { .. } => {
                selective::search(job, &mut self.threads, moves, reporter);
            }
        }
    }
}
