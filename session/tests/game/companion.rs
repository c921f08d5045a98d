//! What makes it an opponent for every evening: clocks, pace, the record, practice and offers.

use std::time::Duration;

use reedswitch_chess::Color::{Black, White};
use reedswitch_chess::GameResult;
use reedswitch_engine::{Clock, Score};
use reedswitch_session::{
    Arbiter, Command, Ending, Event, LEVELS, Preference, Record, Refusal, Sides, Term,
};

use crate::table::{START, Table, endings, seconds};

const MIDDLEGAME: &str = "r2q1rk1/pp1nbppp/2p1pn2/3p1b2/2PP4/1PN2NP1/PB2PPBP/R2Q1RK1 w - - 3 14";

impl Table {
    fn level(&mut self, level: &str) {
        self.order(Command::Level(level.parse().unwrap()));
    }

    fn clock(&mut self, clock: &str) {
        self.order(Command::Clock(clock.parse().unwrap()));
    }

    fn prefer(&mut self, name: &str, value: &str) {
        self.order(Command::Prefer(Preference::named(name).unwrap(), value.to_owned()));
    }

    /// Lets the engine move, and tells how long it chose to take.
    fn answer(&mut self) -> (Duration, Vec<Event>) {
        let (start, mut events) = (self.now, self.think(Duration::ZERO));
        if self.session.is_thinking() && !matches!(events[..], [Event::Moved { .. }, ..]) {
            events.extend(self.wait(self.session.deadline().unwrap() - self.now));
        }
        (self.now - start, events)
    }

    /// Does what a store would with the games that have ended.
    fn file_results(&mut self, record: &mut Record) {
        for entry in self.session.take_results() {
            record.add(&entry, "1989.10.31");
        }
        self.session.recall(record.clone(), self.now);
    }
}

fn has_offer(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::DrawOffered))
}

#[test]
fn increments_and_periods_are_added_for_both_sides_and_outlive_a_restart() {
    let mut table = Table::at("A1", Sides::Neither, START);
    table.clock("2/1:10+5 1/2");
    for (mv, white, black) in
        [("e4", 65, 120), ("e5", 65, 233), ("d4", 663, 233), ("d5", 663, 346), ("c4", 661, 346)]
    {
        table.wait(seconds(7));
        table.play(mv);
        table = table.resumed();
        assert_eq!(table.left(), [white, black].map(|time| Some(seconds(time))), "{mv}");
    }
    let pgn = table.pgn();
    let tags = ["WhiteTimeControl", "BlackTimeControl"].map(|name| pgn.tag(name).unwrap());
    assert_eq!(tags, ["2/60+5:600+5", "1/120"]);
}

#[test]
fn a_period_is_not_earned_twice_by_taking_back_and_redo_earns_nothing() {
    let mut table = Table::at("A1", Sides::Neither, START);
    table.clock("1/1+1");
    table.play("e4");
    table.order(Command::Undo);
    table.order(Command::Replay(1));
    assert_eq!(table.left()[0], Some(seconds(121)));
    table.order(Command::Undo);
    table.play("d4");
    assert_eq!(table.left()[0], Some(seconds(122)));
}

#[test]
fn the_engine_is_told_its_clock_which_a_level_leaves_alone_and_b2_replaces() {
    let mut table = Table::at("A1", Sides::One(Black), START);
    table.clock("10+5 40/3+2");
    table.play("e4");
    table.wait(seconds(30));
    table.level("A8");
    let clock = Clock { remaining: seconds(150), increment: seconds(2), moves_to_go: Some(40) };
    assert_eq!(table.limits().clock, Some(clock));
    table.order(Command::NewGame(Some(Black)));
    assert_eq!(table.left(), [Some(seconds(180)), Some(seconds(600))]);
    table.level("B2 1:00");
    assert_eq!((table.left(), table.limits().clock), ([Some(seconds(60)); 2], None));
    table.clock("off");
    assert_eq!(table.left(), [None; 2]);
}

#[test]
fn a_hard_move_takes_longer_than_a_recapture_and_both_keep_to_the_level() {
    let time = |level: &str, fen: &str, mv: &str| {
        let mut table = Table::at(level, Sides::One(Black), fen);
        table.level("2400");
        table.play(mv);
        table.answer().0
    };
    let [hard, recapture] = ["Re1", "cxd5"].map(|mv| time("A1", MIDDLEGAME, mv));
    assert!(recapture > Duration::ZERO && hard > 2 * recapture, "{hard:?} {recapture:?}");
    assert!(hard < seconds(10) && time("A3", MIDDLEGAME, "Re1") > 5 * hard);
    assert!(time("B7 2", MIDDLEGAME, "Re1") < seconds(2));
}

#[test]
fn at_its_own_pace_it_never_loses_on_time() {
    let mut table = Table::at("A8", Sides::Both, START);
    table.level("1500");
    table.clock("2s");
    while table.session.ending().is_none() && table.session.game().moves().len() < 80 {
        table.answer();
    }
    let left = table.left().map(Option::unwrap);
    assert!(left.iter().all(|&left| !left.is_zero() && left < seconds(2)), "{left:?}");
    assert!(!matches!(table.session.ending(), Some(Ending::LostOnTime(_))));
}

#[test]
fn a_move_that_is_held_back_comes_at_once_when_asked_for_and_never_after_undo() {
    let musing = || {
        let mut table = Table::at("1500", Sides::One(Black), MIDDLEGAME);
        table.play("Re1");
        table.think(seconds(0));
        assert!(table.session.is_thinking());
        table
    };
    let mut table = musing();
    assert!(matches!(table.order(Command::MoveNow)[..], [Event::Moved { .. }]));
    let mut table = musing();
    table.order(Command::Undo);
    assert!(table.wait(seconds(99)).is_empty());
    table.prefer("pace", "off");
    table.play("Re1");
    assert_eq!(table.answer().0, Duration::ZERO);
}

#[test]
fn every_listed_level_is_read_and_a_rating_ends_with_its_level() {
    let mut table = Table::at("A1", Sides::Neither, START);
    for level in LEVELS.iter().filter(|level| level.word != "elo") {
        table.level(&format!("{} {}", level.word, level.argument));
        let (text, description) = (table.session.level_text(), table.session.describe_level());
        table.level(&text);
        assert_eq!(table.resumed().session.describe_level(), description);
    }
    table.level("B4 2");
    table.level("1700");
    assert_eq!(table.session.describe_level(), "Level 1700 Elo");
    table.level("A2");
    assert_eq!(table.session.options().elo_limit(), None);
    table.order(Command::Set("Skill Level=5".parse().unwrap()));
    table.level("ELO Off");
    assert_eq!(table.session.options().elo_limit(), None);
}

#[test]
fn auto_follows_the_rating_from_game_to_game() {
    let (mut table, mut record) = (Table::at("auto", Sides::One(Black), START), Record::default());
    let mut ratings = Vec::new();
    for _ in 0..5 {
        table.play("e4");
        table.order(Command::Resign);
        ratings.extend(table.session.options().elo_limit());
        table.file_results(&mut record);
        assert_eq!(table.session.options().elo_limit(), ratings.last().copied());
        table = table.resumed();
        table.order(Command::NewGame(None));
        table.file_results(&mut record);
    }
    assert!(ratings[..2] == [1500, 1320] && ratings.is_sorted_by(|a, b| a > b), "{ratings:?}");
    assert_eq!(record.tallies(false)[0].results, [0, 0, 5]);
}

#[test]
fn any_help_lists_a_game_apart_and_a_game_counts_once() {
    let helps = [
        None,
        Some(Command::Hint),
        Some(Command::Judge),
        Some(Command::Undo),
        Some(Command::GoTo(0)),
        Some(Command::Next),
        Some(Command::Go),
        Some(Command::Level("600".parse().unwrap())),
    ];
    for help in helps {
        let (mut table, mut record) =
            (Table::at("900", Sides::One(Black), START), Record::default());
        table.order(Command::Set("OwnBook=false".parse().unwrap()));
        table.play("e4");
        table.answer();
        let is_apart = help.map(|command| table.order(command)).is_some();
        let mut crashed = table.resumed();
        for table in [&mut table, &mut crashed] {
            for command in [Command::Resign, Command::Undo, Command::Resign] {
                table.order(command);
                table.file_results(&mut record);
            }
        }
        assert_eq!((record.games(), record.tallies(is_apart).len()), (1, 1), "{record}");
        assert_eq!(record.rating().games, usize::from(!is_apart));
    }
}

#[test]
fn a_win_is_the_persons_and_games_that_are_not_theirs_stay_out() {
    let (fen, mut record) = ("6k1/5ppp/8/8/8/8/8/R3K3 w", Record::default());
    for (level, sides) in
        [("A2", Sides::One(Black)), ("A1", Sides::Neither), ("B6", Sides::One(Black))]
    {
        let mut table = Table::at(level, sides, fen);
        table.play("Ra8");
        table.file_results(&mut record);
    }
    let mut table = Table::at("A1", Sides::One(White), fen);
    assert_eq!(endings(&table.answer().1), [Ending::Mated(Black)]);
    table.file_results(&mut record);
    assert_eq!((record.games(), record.tallies(true)[0].results), (1, [1, 0, 0]));
}

#[test]
fn practice_steers_into_the_opening_and_warns_whoever_strays() {
    let mut table = Table::at("1500", Sides::One(Black), START);
    let unknown = table.session.obey(Command::PracticeOpening("Xyzzy".into()), table.now);
    assert_eq!(unknown.unwrap_err(), Refusal::NoSuchOpening("Xyzzy".into()));
    table.order(Command::PracticeOpening("Winawer".into()));
    let mut table = table.resumed();
    assert!(matches!(table.play("h4")[..], [_, Event::LeftOpening { .. }]));
    table.order(Command::Undo);
    let mut events = Vec::new();
    for mv in ["e4", "d4", "Nc3"] {
        events = [table.play(mv), table.answer().1].concat();
    }
    let Some(Event::ReachedOpening(opening)) = events.last() else { panic!("{events:?}") };
    assert_eq!(opening.name, "French Defense: Winawer Variation");
}

#[test]
fn it_offers_a_draw_in_a_dead_position_once_and_not_in_a_live_one_or_if_it_shuns_draws() {
    let locked = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w";
    let offers = |fen: &str, option: &str, moves: &[&str]| {
        let mut table = Table::at("A1", Sides::One(Black), fen);
        table.order(Command::Set(option.parse().unwrap()));
        let mut offers = |mv: &&str| has_offer(&[table.play(mv), table.answer().1].concat());
        moves.iter().map(&mut offers).collect::<Vec<_>>()
    };
    assert_eq!(offers(locked, "Seed=1", &["Kd1", "Kc1"]), [true, false]);
    assert_eq!(offers(locked, "DrawDesirability=3", &["Kd1"]), [false]);
    assert_eq!(offers("8/r5k1/8/8/8/8/8/3RK3 w", "Seed=1", &["Kf2", "Kg3"]), [false, true]);
    assert_eq!(offers("8/r5k1/8/8/8/8/8/4K3 w", "Seed=1", &["Kf2", "Kg3"]), [false, false]);

    let mut table = Table::at("A1", Sides::One(Black), locked);
    table.play("Kd1");
    table.answer();
    assert_eq!(endings(&table.order(Command::OfferDraw)), [Ending::Agreed]);

    let mut table = Table::new(Arbiter::Gui);
    table.order(Command::SetUp(reedswitch_chess::Position::from_fen(locked).unwrap()));
    table.order(Command::Limit(Term::Depth(Some(2))));
    table.play("Kd1");
    assert!(matches!(table.answer().1[..], [Event::DrawOffered, Event::Moved { .. }]));
}

#[test]
fn the_score_is_hidden_during_a_game_until_it_is_asked_for() {
    let mut table = Table::at("easy", Sides::One(White), "r3k3/8/8/8/8/8/5PPP/6K1 b");
    assert!(!table.session.shows_score() && !table.session.shows_search());
    assert!(Table::at("A1", Sides::One(White), START).session.shows_search());
    table.order(Command::Judge);
    assert!(matches!(table.think(seconds(0))[..], [Event::Judged { score: Score::Mate(-1), .. }]));
    table.prefer("thinking", "on");
    assert!(table.session.shows_score() && table.session.shows_search());
    table.prefer("thinking", "brief");
    table.order(Command::Resign);
    assert!(table.session.shows_score());
}

#[test]
fn a_mate_is_announced_only_at_a_strength_that_will_not_miss_it() {
    let mut table = Table::at("A1", Sides::One(White), "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w");
    table.wait(seconds(0));
    let [Event::Moved { decision: Some(decision), .. }] = &table.think(seconds(0))[..] else {
        panic!("no move")
    };
    assert_eq!(table.session.announced_mate(decision), Some(2));
    table.order(Command::Level("1000".parse().unwrap()));
    assert_eq!(table.session.announced_mate(decision), None);
}

#[test]
fn looking_through_a_finished_game_keeps_it_whole_with_its_result() {
    let mut table = Table::at("B2 10s", Sides::Neither, START);
    table.play("e4");
    table.play("e5");
    table.wait(seconds(10));
    table.order(Command::GoTo(1));
    let mut table = table.resumed();
    assert!(table.wait(seconds(99)).is_empty() && table.session.ending().is_none());
    assert_eq!(table.session.state(table.now).pgn("?").result, GameResult::Win(Black));
    assert_eq!(table.session.obey(Command::GoTo(3), table.now).unwrap_err(), Refusal::NoSuchMove);
    assert_eq!(endings(&table.order(Command::GoTo(2))), [Ending::LostOnTime(White)]);
    table.order(Command::GoTo(1));
    table.play("c5");
    assert_eq!(table.session.state(table.now).pgn("?").result, GameResult::Unknown);
}

#[test]
fn a_finished_game_becomes_a_variation_when_something_else_is_tried_in_it() {
    let mut table = Table::at("B4 1", Sides::One(Black), START);
    table.play("e4");
    table.think(Duration::ZERO);
    table.order(Command::Resign);
    table.order(Command::GoTo(0));
    table.play("d4");
    let tree = table.resumed().pgn();
    assert!(tree.to_string().contains("1. d4 (1. e4 "), "{tree}");
    assert_eq!((tree.tag("White"), tree.result), (Some("Player"), GameResult::Unknown));
}
