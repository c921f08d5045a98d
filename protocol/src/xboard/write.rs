//! What we say in XBoard. Cute Chess reads a line that starts with a digit as thinking, so all
//! that is not protocol goes out as a comment.

use std::time::{Duration, Instant};

use reedswitch_chess::{Move, Position};
use reedswitch_engine::{Bound, Line, NAME, OPTIONS, OptionKind, OptionSpec, Score};
use reedswitch_session::{Ending, Event, Mode};

use super::XBoard;

const FEATURES: [&str; 2] = [
    "ping=1 setboard=1 playother=1 usermove=1 time=1 draw=1 analyze=1 exclude=1 nps=1 debug=1",
    "memory=1 smp=1 san=0 colors=0 sigint=0 sigterm=0 reuse=1 variants=\"normal,fischerandom\"",
];
/// Mate in N is posted as this plus N.
const MATE: i32 = 100_000;

/// How far the analysis of this position has come.
pub(super) struct Progress {
    since: Instant,
    depth: u32,
    nodes: u64,
    /// The move being searched, and its number in this iteration.
    current: Option<(Move, usize)>,
}

impl Default for Progress {
    fn default() -> Self {
        Self { since: Instant::now(), depth: 0, nodes: 0, current: None }
    }
}

fn centiseconds(time: Duration) -> u128 {
    time.as_millis() / 10
}

impl XBoard {
    pub(super) fn show(&mut self, events: Vec<Event>) {
        for event in events {
            match event {
                Event::Thinking { line, ponder_move } => self.post(&line, ponder_move),
                Event::Examining { mv, number } => self.progress.current = Some((mv, number)),
                Event::Notice(text) => self.comment(&text),
                Event::Moved { before, mv, decision: Some(_) } => {
                    self.output.line(&format!("move {}", self.spell(&before, mv)));
                }
                Event::Hint(Some(mv)) => {
                    self.output.line(&format!("Hint: {}", self.spell(self.session.position(), mv)));
                }
                Event::DrawOffered => self.output.line("offer draw"),
                Event::Ended(Ending::Resigned(_)) => self.output.line("resign"),
                Event::Ended(ending) => {
                    self.output.line(&format!("{} {{{ending}}}", ending.result()));
                }
                _ => {}
            }
        }
    }

    pub(super) fn comment(&self, text: &str) {
        self.output.line(&format!("# {text}"));
    }

    pub(super) fn announce_features(&self) {
        let feature = |text: &str| self.output.line(&format!("feature {text}"));
        feature(&format!("done=0 myname=\"{NAME}\""));
        FEATURES.into_iter().for_each(feature);
        feature("egt=\"syzygy\"");
        for spec in OPTIONS {
            // python-chess takes a name to end at its first space, and a GUI sends a stored value
            // only under a name that is announced. So such an option has both.
            let one_word = spec.name.contains(' ').then(|| spec.name.replace(' ', ""));
            for name in one_word.as_deref().into_iter().chain([spec.name]) {
                feature(&format!("option=\"{name} {}\"", self.control(spec)));
            }
        }
        feature("done=1");
    }

    /// An option's control in the GUI's dialog, which shows the value in force.
    fn control(&self, spec: &OptionSpec) -> String {
        // The protocol has no way to escape a quotation mark.
        let setting = self.session.options().get(spec.name);
        let value = setting.map(|setting| setting.value().replace('"', "'")).unwrap_or_default();
        match spec.kind {
            OptionKind::Button => "-button".to_owned(),
            OptionKind::Check { .. } => format!("-check {}", u8::from(value == "true")),
            OptionKind::Spin { min, max, .. } => format!("-spin {value} {min} {max}"),
            OptionKind::Combo { values } => {
                let mark =
                    |&choice: &&str| ["", "*"][usize::from(choice == value)].to_owned() + choice;
                format!("-combo {}", values.iter().map(mark).collect::<Vec<_>>().join(" /// "))
            }
            OptionKind::Text { .. }
                if spec.name.ends_with("File") || spec.name.ends_with("Book") =>
            {
                format!("-file {value}")
            }
            OptionKind::Text { .. } => format!("-string {value}"),
        }
    }

    /// Coordinates, except for castling in Chess960, where they could be another move's.
    fn spell(&self, position: &Position, mv: Move) -> String {
        match mv.castling() {
            Some(wing) if self.is_chess960() || position.needs_chess960() => {
                ["O-O", "O-O-O"][wing].to_owned()
            }
            _ => mv.uci(false),
        }
    }

    /// Thinking output. While pondering, the line starts with the move expected.
    fn post(&mut self, line: &Line, ponder_move: Option<Move>) {
        (self.progress.depth, self.progress.nodes) = (line.depth, line.nodes);
        if !self.posts && self.session.mode() != Mode::Analysing {
            return;
        }
        let score = match line.score {
            Score::Centipawns(centipawns) => centipawns,
            Score::Mate(moves @ 1..) => MATE + moves,
            Score::Mate(moves) => moves - MATE,
        };
        let time = centiseconds(self.session.time_of(line.elapsed, line.nodes));
        let mut words = vec![format!("{} {score} {time} {}", line.depth, line.nodes)];
        let mut position = *self.session.position();
        for &mv in ponder_move.iter().chain(&line.moves) {
            words.push(position.san(mv));
            position.make(mv);
        }
        if self.session.options().show_wdl() {
            let [wins, draws, losses] = line.score.wdl(self.session.position());
            words.push(format!("{{wdl {wins} {draws} {losses}}}"));
        }
        let doubt = match line.bound {
            Bound::Exact => "",
            Bound::Lower => "!",
            Bound::Upper => "?",
        };
        self.output.line(&(words.join(" ") + doubt));
    }

    pub(super) fn show_progress(&self) {
        let (Progress { since, depth, nodes, current }, session) = (&self.progress, &self.session);
        let total = session.position().count_moves() - session.excluded().len();
        let left = total.saturating_sub(current.map_or(0, |(_, number)| number));
        let name = current.map_or_else(String::new, |(mv, _)| session.position().san(mv));
        let time = centiseconds(since.elapsed());
        self.output
            .line(format!("stat01: {time} {nodes} {depth} {left} {total} {name}").trim_end());
    }

    /// Indented lines, which an empty one ends.
    pub(super) fn show_book(&mut self) {
        let moves = if self.is_position_bad { Vec::new() } else { self.session.book_moves() };
        if moves.is_empty() {
            self.output.line(" The book does not have this position.");
        }
        for (mv, weight) in moves {
            self.output.line(&format!(" {:<7} weight {weight}", self.session.position().san(mv)));
        }
        self.output.line("");
    }
}
