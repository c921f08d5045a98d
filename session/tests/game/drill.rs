//! Trying a game's mistakes again, and what a review leaves in the game.

use reedswitch_chess::Color::{self, Black, White};
use reedswitch_chess::{Game, GameResult, GameTree};
use reedswitch_engine::{Engine, Limits};
use reedswitch_review::{Finding, MoveReview, Review};
use reedswitch_session::{Command, Drill, Ending, Refusal, Sides, words};

use crate::table::{START, Table, seconds};

/// Each side leaves its queen to be taken, and only Black takes.
const QUEENS: &str = "e4 e5 Nf3 Qh4 d3 d5 Nc3 Qg4 Nd2 Qxd1+";

fn find(game: &Game) -> Finding {
    let mut engine = Engine::new(&["Hash=1".parse().unwrap()]).unwrap();
    Finding::from(&engine.search(game, &Limits::depth(5)).line)
}

fn review(table: &mut Table, side: Option<Color>) -> Option<Drill> {
    let game = table.session.begin_review().unwrap();
    let (mut so_far, mut findings) = (game.clone(), vec![find(&game)]);
    while so_far.undo().is_some() {
        findings.insert(0, find(&so_far));
    }
    table.session.take_review(&Review::new(&game, &findings), side)
}

fn attempt(drill: &Drill, text: &str) -> MoveReview {
    let mut game = drill.board();
    game.play_line(text).unwrap();
    drill.mistake().retry(&game, &find(&game))
}

fn loaded(moves: &str) -> Table {
    let mut table = Table::at("A1", Sides::One(Black), START);
    table.order(Command::Load(Box::new(moves.parse::<GameTree>().unwrap())));
    table
}

#[test]
fn a_mistake_stays_until_a_good_move_is_found_or_shown() {
    let mut drill = review(&mut loaded("e4 e5 Nf3 Qh4 d3 Nc6"), None).unwrap();
    assert_eq!((drill.place(), drill.mistake().ply), ((1, 3), 3));
    assert_eq!(words::verdict(drill.mistake(), "long"), "2...Qd8-h4?? loses the queen.");
    assert!(!drill.mark(&attempt(&drill, "Qg5")) && drill.board().moves().len() == 3);
    assert!(drill.mark(&attempt(&drill, "Nc6")) && drill.board().moves().len() == 4);

    assert!(drill.go_on() && !drill.is_answered());
    let best = drill.board().position().parse_move("Nxh4").unwrap();
    assert_eq!((drill.clue(), drill.reveal()[0]), (Some(best.from()), best));
    assert_eq!(drill.score(), (1, 2));
    assert!(drill.go_on() && !drill.go_on());
}

#[test]
fn the_mistakes_are_the_persons_unless_a_side_is_named() {
    let colors = |table: &mut Table, side| {
        let mut drill = review(table, side).unwrap();
        let mut colors = vec![drill.mistake().color()];
        while drill.go_on() {
            colors.push(drill.mistake().color());
        }
        [White, Black].map(|color| colors.contains(&color))
    };
    let mut table = loaded(QUEENS);
    assert_eq!(colors(&mut table, None), [true, true]);
    table.order(Command::Hold(false));
    table.play("Kxd1");
    assert_eq!(colors(&mut table, None), [true, false]);
    assert_eq!(colors(&mut table, Some(Black)), [false, true]);
    assert!(review(&mut loaded("e4 e5 Nf3"), None).is_none());
    assert_eq!(
        Table::at("A1", Sides::Both, START).session.begin_review(),
        Err(Refusal::NothingToReview)
    );
}

#[test]
fn a_review_stops_the_clock_and_leaves_the_game_its_result_and_its_notes() {
    let mut table = Table::at("B2 1:00", Sides::Neither, START);
    QUEENS.split(' ').for_each(|mv| drop(table.play(mv)));
    review(&mut table, None);
    table.wait(seconds(0));
    table.wait(seconds(600));
    table.order(Command::Hold(false));
    assert_eq!((table.left(), table.session.game().moves().len()), ([Some(seconds(60)); 2], 10));

    table.order(Command::Resign);
    review(&mut table, None);
    let table = table.resumed();
    assert_eq!(table.session.ending(), Some(Ending::Resigned(White)));
    let tree = table.pgn();
    assert_eq!((tree.tag("White"), tree.result), (Some("Player"), GameResult::Win(Black)));
    assert_eq!(tree.to_string().matches("Qh4 $4").count(), 1, "{tree}");
}
