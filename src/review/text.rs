//! The summaries, for people.

use reedswitch_chess::{Color, GameTree, excerpt};
use reedswitch_review::{Results, Review, Season, Stage, Summary, Verdict};

const SIDES: [Color; 2] = [Color::White, Color::Black];
const OPENINGS_SHOWN: usize = 5;

pub(super) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

pub(super) fn game(number: usize, tree: &GameTree, review: &Review) -> String {
    let [white, black] = SIDES.map(|color| excerpt(tree.tag(&color.to_string()).unwrap_or("?")));
    let opening = review.opening.as_ref().map_or(String::new(), |opening| format!(", {opening}"));
    let mut lines = vec![format!("Game {number}: {white} - {black}, {}{opening}", tree.result)];
    lines.extend(SIDES.map(|color| format!("  {color}  {}", play(&review.summary(color)))));
    if let Some(lost) = review.losing_move(tree.result) {
        lines.push(format!("  Lost at {} {}", lost.label(), lost.comment().unwrap_or_default()));
    }
    lines.join("\n")
}

fn play(summary: &Summary) -> String {
    let Some((accuracy, loss)) = summary.accuracy().zip(summary.average_centipawn_loss()) else {
        return "no moves".to_owned();
    };
    let counted = |verdict, one, many| count(summary.count(verdict) as usize, one, many);
    format!(
        "accuracy {accuracy:4.1}%, average loss {loss:3.0} cp, {}, {}, {}",
        counted(Verdict::Inaccuracy, "inaccuracy", "inaccuracies"),
        counted(Verdict::Mistake, "mistake", "mistakes"),
        counted(Verdict::Blunder, "blunder", "blunders"),
    )
}

pub(super) fn end(games: usize, puzzles: Option<usize>, season: Option<&Season>) -> String {
    let mut lines =
        season.filter(|it| it.results().games > 0).map(season_lines).unwrap_or_default();
    let puzzles = puzzles.map(|it| format!(", {}", count(it, "puzzle", "puzzles")));
    lines.push(format!(
        "{} reviewed{}",
        count(games, "game", "games"),
        puzzles.unwrap_or_default()
    ));
    lines.join("\n")
}

fn season_lines(season: &Season) -> Vec<String> {
    let score = |it: &Results| format!("+{} ={} -{}", it.wins, it.draws, it.losses);
    let mut lines = vec![format!("\n{}: {}", excerpt(season.name()), score(season.results()))];
    for stage in Stage::ALL {
        let mark = if season.weakest_stage() == Some(stage) { " (the weakest)" } else { "" };
        lines.push(format!("  {stage:10}  {}{mark}", play(season.stage(stage))));
    }
    for color in SIDES {
        for (name, results) in season.openings(color).into_iter().take(OPENINGS_SHOWN) {
            lines.push(format!("  as {color}    {:12} {name}", score(results)));
        }
    }
    lines
}
