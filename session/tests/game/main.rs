//! Games through a session alone: no thread, no sleep, and a clock that the test turns by hand.

mod companion;
#[cfg(feature = "review")]
mod drill;
mod table;

use std::time::Duration;

use reedswitch_chess::Color::{Black, White};
use reedswitch_chess::{GameResult, GameTree};
use reedswitch_engine::{Clock, Limits};
use reedswitch_session::{Arbiter, Command, Ending, Event, Preference, Refusal, Sides, Term};

use table::{START, Table, endings, seconds};

#[test]
fn a_whole_timed_game_is_played_to_mate_with_both_clocks_right_at_every_move() {
    let mut table = Table::at("B2 10:00 3:00", Sides::One(Black), START);
    let (mut moves, mut events) = (0, Vec::new());
    while table.session.ending().is_none() {
        table.wait(seconds(7));
        let mv = table.session.position().legal_moves()[0];
        table.order(Command::Play(mv));
        assert_eq!(table.session.may_move(), Err(Refusal::Thinking));
        events = table.think(seconds(2));
        moves += 1;
        // The person's clock does not run before the first move.
        assert_eq!(table.left(), [607 - 7 * moves, 180 - 2 * moves].map(|it| Some(seconds(it))));
        if moves == 5 {
            table = table.resumed();
        }
    }
    assert!(moves > 5);
    assert_eq!(endings(&events), [Ending::Mated(White)]);
    assert!(table.wait(seconds(9999)).is_empty() && table.session.deadline().is_none());
    assert_eq!(table.pgn().result, GameResult::Win(Black));
}

#[test]
fn a_flag_falls_at_the_deadline_and_not_in_a_pause() {
    let mut table = Table::at("B2 1:00 10s", Sides::Neither, START);
    table.play("e4");
    table.wait(seconds(4));
    table.order(Command::Pause);
    assert!(table.wait(seconds(9999)).is_empty());
    table.order(Command::Pause);
    assert_eq!(table.session.deadline(), Some(table.now + seconds(6)));
    assert!(table.wait(Duration::from_millis(5999)).is_empty());
    assert_eq!(endings(&table.wait(Duration::from_millis(1))), [Ending::LostOnTime(Black)]);
    assert_eq!(table.pgn().tag("Termination"), Some("time forfeit"));
}

#[test]
fn a_move_that_comes_after_the_flag_does_not_count_whoever_makes_it() {
    let mut table = Table::at("B2 10s", Sides::One(Black), START);
    table.play("e4");
    assert_eq!(endings(&table.think(seconds(10))), [Ending::LostOnTime(Black)]);
    assert_eq!(table.session.game().moves().len(), 1);

    let mut table = Table::at("B2 10s", Sides::Neither, START);
    table.play("e4");
    let late = Command::Play(table.session.position().legal_moves()[0]);
    let refusal = table.session.obey(late, table.now + seconds(10)).unwrap_err();
    assert_eq!(refusal, Refusal::Over(Ending::LostOnTime(Black)));
}

#[test]
fn a_fallen_flag_loses_only_if_the_other_side_could_mate() {
    for (fen, result) in [
        ("8/8/4k3/8/2n5/8/7Q/6K1 b", GameResult::Draw),
        ("8/8/4k3/8/2b5/8/7R/6K1 b", GameResult::Draw),
        ("8/8/4k3/8/8/8/7P/6K1 b", GameResult::Draw),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 b", GameResult::Draw),
        ("8/8/4k3/8/2n5/8/7P/6K1 b", GameResult::Win(Black)),
    ] {
        let mut table = Table::at("B2 1s", Sides::Neither, fen);
        table.play("Ke7");
        assert_eq!(endings(&table.wait(seconds(1)))[0].result(), result, "{fen}");
        assert_eq!(table.resumed().session.ending().unwrap().result(), result, "{fen}");
    }
}

#[test]
fn after_a_fallen_flag_any_way_back_lets_the_game_go_on() {
    for way_back in [Command::Undo, Command::TakeBack(1)] {
        let mut table = Table::at("B2 10s 1:00", Sides::One(Black), START);
        table.play("e4");
        table.think(seconds(1));
        table.wait(seconds(10));
        let mut table = table.resumed();
        let events = [table.order(way_back), table.wait(seconds(9999)), table.play("a3")].concat();
        assert_eq!((endings(&events), table.left()), (vec![], [None, Some(seconds(59))]));
        table.order(Command::NewGame(None));
        assert_eq!(table.left()[0], Some(seconds(10)));
    }
}

#[test]
fn the_report_of_an_abandoned_search_is_never_played() {
    let mut table = Table::at("A1", Sides::One(Black), START);
    table.play("e4");
    let stale = table.search();
    table.order(Command::Undo);
    table.play("d4");
    assert!(table.session.hear(stale, table.now).is_empty() && table.session.is_thinking());
}

#[test]
fn advice_ends_at_its_deadline_or_when_interrupted() {
    for is_interrupted in [false, true] {
        let mut table = Table::at("easy", Sides::One(Black), "6k1/5ppp/8/8/8/8/8/R3K3 w");
        table.order(Command::Hint);
        assert!(table.limits().full_strength && !table.mind.borrow().is_stopped);
        if is_interrupted {
            table.order(Command::Interrupt);
        } else {
            table.wait(table.session.deadline().unwrap() - table.now);
        }
        assert!(table.mind.borrow().is_stopped);
        let mate = table.session.position().parse_move("Ra8").ok();
        assert!(matches!(table.think(seconds(0))[..], [Event::Hint(mv)] if mv == mate));
    }
}

#[test]
fn easy_is_a_level_and_not_a_rating_of_800() {
    let mut table = Table::at("elo 800", Sides::Neither, START);
    assert!(!table.session.is_easy());
    table.order(Command::Level("A2".parse().unwrap()));
    assert_eq!(table.session.options().elo_limit(), Some(800));
    table.order(Command::Level("easy".parse().unwrap()));
    let mut table = table.resumed();
    table.order(Command::Level("A2".parse().unwrap()));
    assert_eq!(table.session.options().elo_limit(), None);
}

#[test]
fn a_refused_value_is_neither_shown_nor_saved() {
    let mut table = Table::at("A1", Sides::Neither, START);
    table.order(Command::Set("BookFile=no/such.bin".parse().unwrap()));
    let notation = Preference::named("notation").unwrap();
    for refused in [
        Command::Set("Hash=1048576".parse().unwrap()),
        Command::Prefer(notation, "descriptive".to_owned()),
    ] {
        assert!(matches!(table.session.obey(refused, table.now), Err(Refusal::Option(_))));
    }
    let value = |name| table.session.options().get(name).unwrap().value().to_owned();
    assert_eq!([value("BookFile"), value("Hash")], ["", "1"]);
    let saved = table.session.state(table.now).to_string();
    assert!(["such", "1048576", "notation"].iter().all(|word| !saved.contains(word)), "{saved}");
}

#[test]
fn a_loaded_game_keeps_its_notes_and_while_its_moves_stand_its_result() {
    let text = "[White \"Ann\"]\n[Result \"1-0\"]\n[Termination \"abandoned\"]\n\n\
                1. e4 {two\n  lines} e5 $1 (1... c5 2. Nf3) 2. Nf3 1-0";
    let mut loaded: GameTree = text.parse().unwrap();
    let mut table = Table::at("A1", Sides::Neither, START);
    table.order(Command::Load(Box::new(loaded.clone())));
    loaded.complete_tags();
    assert_eq!(table.resumed().pgn(), loaded);

    table.play("Nc6");
    let pgn = table.resumed().pgn();
    assert_eq!((pgn.tag("Result"), pgn.tag("Termination")), (Some("*"), None));
    assert!(pgn.to_string().contains("e5 $1 (1... c5 2. Nf3) 2. Nf3 Nc6 *"), "{pgn}");
    table.order(Command::Undo);
    assert_eq!(table.pgn(), loaded);
    table.order(Command::Resign);
    assert_eq!(table.pgn().tag("Termination"), Some("normal"));
}

#[test]
fn moves_that_are_loaded_without_tags_get_no_players_or_date() {
    let mut table = Table::at("A1", Sides::One(Black), START);
    table.order(Command::Load(Box::new("1. e4 e5 1-0".parse().unwrap())));
    let pgn = table.resumed().pgn();
    let tags = ["Black", "Date", "Result", "Level"].map(|name| pgn.tag(name));
    assert_eq!(tags, [Some("?"), Some("????.??.??"), Some("1-0"), None]);
}

#[test]
fn a_guis_clock_is_the_budget_and_its_last_reading_counts() {
    let limits_under = |terms: &[Term]| {
        let mut table = Table::new(Arbiter::Gui);
        for &term in terms {
            table.order(Command::Limit(term));
        }
        table.order(Command::Go);
        table.limits()
    };
    let (hours, left) = (Clock { remaining: seconds(36_000), ..Clock::default() }, seconds(1));
    let limits = limits_under(&[Term::Periods(hours), Term::TimeLeft(left)]);
    assert_eq!(limits.clock, Some(Clock { remaining: left, ..hours }));
    let limits = limits_under(&[Term::MoveTime(seconds(0)), Term::TimeLeft(left)]);
    assert_eq!(limits, Limits::move_time(Duration::from_millis(940)));
    assert_eq!(limits_under(&[]), Limits::move_time(seconds(5)));
}
