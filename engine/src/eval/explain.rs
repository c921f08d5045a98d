//! The evaluation term by term, for the `eval` command.

use reedswitch_chess::{Color, Position};

use super::network::Network;
use super::pair::Pair;
use super::terms::{self, TERMS, Tally, Term};
use super::{FULL_PHASE, Style, by_hand, endgame, fortress, phase, weights::WEIGHTS};

struct ByTerm([[Pair; 2]; TERMS.len()]);

impl Tally for ByTerm {
    fn add(&mut self, color: Color, term: Term, index: usize, count: i32) {
        self.0[term as usize][color] += WEIGHTS[term.offset() + index] * count;
    }
}

fn row(heading: &str, [white, black]: [Pair; 2]) -> String {
    let mut lead = white;
    lead += black * -1;
    let cells =
        [white, black, lead].map(|pair| format!("{:7}{:7}", pair.middlegame(), pair.endgame()));
    format!("{heading:13}|{}", cells.join(" |"))
}

/// A table of the hand-written terms in their own units, and each style's score for White.
pub(crate) fn explain(network: &Network, position: &Position) -> Vec<String> {
    let mut by_term = ByTerm([[Pair::default(); 2]; TERMS.len()]);
    terms::tally_all(position, &mut by_term);
    let sum = |terms: &[(Term, &str, usize, usize)]| {
        let mut sum = [Pair::default(); 2];
        for (&(term, ..), color) in
            terms.iter().flat_map(|term| Color::ALL.map(|color| (term, color)))
        {
            sum[color] += by_term.0[term as usize][color];
        }
        sum
    };

    let mut lines = vec![
        format!("{:13}|{:>14} |{:>14} |{:>14}", "Term", "White", "Black", "Lead"),
        format!("{:13}|{}", "", ["     mg     eg"; 3].join(" |")),
    ];
    lines.extend(TERMS.chunk_by(|a, b| a.1 == b.1).map(|group| row(group[0].1, sum(group))));
    lines.push(row("Total", sum(TERMS)));

    let mut value = by_hand(position);
    value.0 *= position.turn().sign();
    let leader = if value.0 >= 0 { Color::White } else { Color::Black };
    lines.push(if endgame::hunter(position).is_some() {
        format!("A bare king: the terms give way to driving it to the edge. Value {}", value.0)
    } else {
        let (phase, share) = (phase(position), endgame::winnability(position, leader));
        format!(
            "Phase {phase}/{FULL_PHASE}, winnable {share}/{}, value {}",
            endgame::FULLY_WINNABLE,
            value.0
        )
    });
    if fortress::is_discounted(position, network.evaluate(position)) {
        lines.push("A known draw: the network's lead counts for next to nothing".to_owned());
    }
    for (name, style) in [("Classic evaluation", Style::Classic), ("Evaluation", Style::Modern)] {
        let mut value = style.evaluate(network, position);
        value.0 *= position.turn().sign();
        lines.push(format!("{name}: {} for White", style.score(value, position)));
    }
    lines
}
