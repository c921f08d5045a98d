//! Everything that we say in UCI.

use reedswitch_base::dialogue::Writer;
use reedswitch_chess::{Move, Position};
use reedswitch_engine::{
    Bound, Decision, Event, Line, Listener, OPTIONS, OptionKind, OptionSpec, Options, Score,
};
use vampirc_uci::{
    Serializable, UciInfoAttribute as Info, UciMessage, UciMove, UciOptionConfig, UciPiece,
    UciSquare,
};

fn send(output: &Writer, message: &UciMessage) {
    output.line(&message.serialize());
}

/// For what `vampirc-uci` lacks, misspells (`currmovenumber`) or keeps in too small a type.
fn any(name: &str, value: impl std::fmt::Display) -> Info {
    Info::Any(name.to_owned(), value.to_string())
}

pub(super) fn introduction(output: &Writer) {
    send(output, &UciMessage::id_name(reedswitch_engine::NAME));
    send(output, &UciMessage::id_author("the Reedswitch authors"));
    for spec in OPTIONS {
        send(output, &UciMessage::Option(option(spec)));
    }
    send(output, &UciMessage::UciOk);
}

pub(super) fn ready(output: &Writer) {
    send(output, &UciMessage::ReadyOk);
}

pub(super) fn notice(output: &Writer, text: &str) {
    send(output, &UciMessage::info_string(text.to_owned()));
}

pub(super) fn no_move(output: &Writer) {
    output.line("bestmove 0000");
}

fn option(spec: &OptionSpec) -> UciOptionConfig {
    let name = spec.name.to_owned();
    match spec.kind {
        OptionKind::Button => UciOptionConfig::Button { name },
        OptionKind::Check { default } => UciOptionConfig::Check { name, default: Some(default) },
        OptionKind::Spin { default, min, max } => {
            UciOptionConfig::Spin { name, default: Some(default), min: Some(min), max: Some(max) }
        }
        OptionKind::Combo { values } => {
            let var: Vec<String> = values.iter().map(|&value| value.to_owned()).collect();
            UciOptionConfig::Combo { name, default: var.first().cloned(), var }
        }
        OptionKind::Text { default } => {
            let default = if default.is_empty() { "<empty>" } else { default };
            UciOptionConfig::String { name, default: Some(default.to_owned()) }
        }
    }
}

/// Writes the events of one search.
pub(super) struct SearchWriter {
    output: Writer,
    position: Position,
    chess960: bool,
    shows_wdl: bool,
}

impl SearchWriter {
    pub(super) fn new(output: Writer, position: Position, options: &Options) -> Self {
        let chess960 = options.chess960() || position.needs_chess960();
        Self { output, position, chess960, shows_wdl: options.show_wdl() }
    }

    fn uci_move(&self, mv: Move) -> UciMove {
        let text = mv.uci(self.chess960).into_bytes();
        let square = |at: usize| UciSquare::from(text[at].into(), text[at + 1] - b'0');
        let promotion =
            text.get(4).and_then(|&letter| char::from(letter).to_string().parse::<UciPiece>().ok());
        UciMove { from: square(0), to: square(2), promotion }
    }

    fn line(&self, line: &Line) -> Vec<Info> {
        let score = match line.score {
            Score::Centipawns(centipawns) => format!("cp {centipawns}"),
            Score::Mate(moves) => format!("mate {moves}"),
        };
        let bound = match line.bound {
            Bound::Exact => "",
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
        };
        let mut info = vec![
            Info::Depth(line.depth as u8),
            Info::SelDepth(line.selective_depth as u8),
            Info::MultiPv(line.rank as u16),
            any("score", score + bound),
        ];
        if self.shows_wdl {
            let [wins, draws, losses] = line.score.wdl(&self.position);
            info.push(any("wdl", format_args!("{wins} {draws} {losses}")));
        }
        info.extend([
            Info::Nodes(line.nodes),
            Info::Nps(
                (u128::from(line.nodes) * 1_000_000 / line.elapsed.as_micros().max(1)) as u64,
            ),
            Info::HashFull(line.hash_full as u16),
            Info::TbHits(line.tablebase_hits),
            any("time", line.elapsed.as_millis()),
        ]);
        if !line.moves.is_empty() {
            info.push(Info::Pv(line.moves.iter().map(|&mv| self.uci_move(mv)).collect()));
        }
        info
    }
}

impl Listener for SearchWriter {
    fn hear(&mut self, event: Event) {
        let info = match event {
            Event::Line(line) => self.line(line),
            Event::Examining { depth, mv, number } => {
                vec![
                    Info::Depth(depth as u8),
                    Info::CurrMove(self.uci_move(mv)),
                    any("currmovenumber", number),
                ]
            }
            Event::Notice(text) => vec![Info::String(text.to_owned())],
        };
        send(&self.output, &UciMessage::Info(info));
    }

    fn decided(self, decision: Decision) {
        let Some(best) = decision.best_move() else { return no_move(&self.output) };
        let ponder = decision.ponder_move().map(|mv| self.uci_move(mv));
        send(&self.output, &UciMessage::BestMove { best_move: self.uci_move(best), ponder });
    }
}
