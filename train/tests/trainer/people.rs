//! `people`: fitting the model of how people play, and the ladder of ratings.

use reedswitch_chess::{Game, Pgn, PgnReader};

use super::{Desk, figure};

/// Games of people with one habit: after a random start they go as far up the board as they can.
fn games_with_a_habit() -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut play = |round: u32| {
        let mut game = Game::default();
        while game.moves().len() < 30 && game.outcome().is_none() {
            let (position, moves) = (game.position(), game.position().legal_moves());
            let order =
                |square: reedswitch_chess::Square| square.relative_to(position.turn()).index();
            let habit = moves.iter().max_by_key(|mv| (order(mv.to()), order(mv.from())));
            let mv = if game.moves().len() < 8 { rng.choice(&moves[..]) } else { habit };
            game.play(*mv.unwrap());
        }
        let mut pgn = Pgn::new(game);
        pgn.set_tag("WhiteElo", (1001 + 5 * round).to_string());
        pgn.set_tag("BlackElo", (2001 - 5 * round).to_string());
        pgn.to_string()
    };
    (0..200).map(&mut play).collect()
}

#[test]
fn a_habit_is_learnt_and_shows_in_held_out_games() {
    let desk = Desk::new();
    desk.write("rated.pgn", games_with_a_habit());
    let report = desk.run("people fit rated.pgn -o model --epochs 8 --positions 30");
    let all = report.lines().find(|line| line.trim().starts_with("all")).unwrap().replace('%', "");
    assert!(figure(&all, 1) > 200.0 && figure(&all, 2) > 60.0, "{report}");

    let fitted = desk.read("model");
    assert!(fitted.starts_with(b"RSPEOPL\x01"));
    desk.run("people calibrate model rated.pgn --positions 60");
    assert!(desk.read("model").len() == fitted.len() && desk.read("model") != fitted);
}

#[test]
fn bad_files_are_named_and_kept() {
    let desk = Desk::new();
    desk.write("unrated.pgn", "1. e4 e5 2. Nf3 *");
    desk.write("notes", "my notes");
    assert!(desk.refusal("people fit unrated.pgn -o model").contains("WhiteElo"));
    assert!(desk.refusal("people fit unrated.pgn -o notes").contains("--force"));
    assert!(desk.refusal("people calibrate notes unrated.pgn").contains("not a model"));
    assert!(desk.read("notes") == b"my notes" && !desk.path("model").exists());
}

#[test]
fn a_club_player_beats_a_beginner_in_whole_games() {
    let desk = Desk::new();
    let summary = desk.run("people ladder 600 1800 --games 6 --pgn games.pgn");
    assert!(figure(&summary, 3) >= 5.0, "{summary}");
    let file = desk.read("games.pgn");
    let ended = PgnReader::new(&file[..]).filter_map(|pgn| pgn.unwrap().game.outcome());
    assert_eq!(ended.count(), 6);
}
