//! Verdicts, reasons and notes, from given findings and from real searches.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use reedswitch_chess::{Color, Game, GameResult, GameTree, Move, Position};
use reedswitch_engine::Score::{self, Centipawns as Cp, Mate};
use reedswitch_review::{
    Effort, Finding, MoveReview, Review, Reviewer, Season, Stage, Verdict, erase_notes,
    expected_score,
};

const EFFORT: Effort = Effort::Nodes(4000);
const SCHOLAR: &str = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";
const LEGAL: &str = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0";

static NEVER: AtomicBool = AtomicBool::new(false);

fn tree(pgn: &str) -> GameTree {
    pgn.parse().unwrap()
}

fn from(fen: &str, moves: &str) -> GameTree {
    tree(&format!("[FEN \"{fen}\"]\n\n{moves} *"))
}

fn reviewer() -> Reviewer {
    Reviewer::new(&[], 2).unwrap()
}

fn review(tree: &GameTree) -> Review {
    reviewer().review(&tree.game(), EFFORT, &NEVER, &mut |_| {}).unwrap()
}

fn annotated(pgn: &str) -> GameTree {
    let mut tree = tree(pgn);
    review(&tree).annotate(&mut tree);
    tree
}

fn finding(mut position: Position, score: Score, line: &str) -> Finding {
    let line = line.split_whitespace().map(|san| {
        let mv = position.parse_move(san).unwrap();
        position = position.play(mv);
        mv
    });
    Finding { score, line: line.collect() }
}

/// A review from given scores and lines, one for each position.
fn told(game: &Game, findings: &[(Score, &str)]) -> Review {
    let pairs = game.positions().iter().zip(findings);
    let findings = pairs.map(|(&position, &(score, line))| finding(position, score, line));
    Review::new(game, &findings.collect::<Vec<_>>())
}

#[test]
fn the_glyphs_begin_at_five_ten_and_fifteen_points() {
    let game = tree("1. a3 *").game();
    let first_to_lose =
        |points| (0..999).find(|&cp| expected_score(Cp(cp)) >= 50.0 + points).unwrap();
    let glyph =
        |cp| told(&game, &[(Cp(0), "e4"), (Cp(cp), "e5")]).moves[0].verdict.map(Verdict::glyph);
    for (points, below, at) in [(5.0, None, 6), (10.0, Some(6), 2), (15.0, Some(2), 4)] {
        let cp = first_to_lose(points);
        assert_eq!([glyph(cp - 1), glyph(cp)], [below, Some(at)]);
    }
}

#[test]
fn a_move_is_worth_what_the_rest_of_the_game_shows() {
    let game = tree("1. e4 e5 2. Nf3 *").game();
    let review = told(&game, &[(Cp(20), "d4"), (Cp(-40), "c5"), (Cp(10), "Nc3"), (Cp(-30), "Nc6")]);
    let evals: Vec<_> = review.moves.iter().map(MoveReview::eval).collect();
    assert_eq!(evals, [Cp(30); 3]);
    assert!(review.moves.iter().all(|it| it.best == it.played));
    assert_eq!(review.summary(Color::White).accuracy().map(f64::round), Some(100.0));
}

#[test]
fn a_longer_road_to_a_win_is_no_mistake() {
    let game = from("6k1/5ppp/8/8/8/8/8/RQ4K1 w", "Kg2").game();
    let review = told(&game, &[(Mate(6), "Qb2"), (Cp(-750), "h6")]);
    assert_eq!(review.moves[0].verdict, Some(Verdict::Inaccuracy));
}

#[test]
fn a_game_without_a_mistake_turns_on_its_inaccuracies() {
    let game = tree("1. a3 a6 2. h3 *").game();
    let review = told(&game, &[(Cp(0), "e4"), (Cp(60), "e5"), (Cp(0), "e4"), (Cp(10), "e5")]);
    let labels: Vec<_> =
        review.turning_points(GameResult::Draw).into_iter().map(MoveReview::label).collect();
    assert_eq!(labels, ["1.a3?!", "1...a6?!"]);
}

#[test]
fn plain_faults_are_named() {
    #[rustfmt::skip]
    let cases = [
        ("3r2k1/5ppp/8/8/8/8/5PPP/R5K1 w", "Ra7", (Cp(0), "Kf1"), (Mate(1), "Rd1#"),
            "Blunder: allows mate in 1. Kf1 was best."),
        ("6k1/5ppp/8/8/8/8/8/R5K1 w", "Kg2", (Mate(1), "Ra8#"), (Cp(-300), "h6"),
            "Blunder: misses mate in 1. Ra8# was best."),
        ("6k1/5ppp/8/8/8/8/8/RQ4K1 w", "Kg2", (Mate(1), "Ra8#"), (Cp(-2000), "h6"),
            "This misses mate in 1. Ra8# was best."),
        ("7k/8/6K1/8/8/8/8/5Q2 w", "Qf7", (Mate(1), "Qf8#"), (Cp(0), ""),
            "Blunder: allows stalemate. Qf8# was best."),
        ("3r2k1/5pp1/7p/8/8/7P/5PP1/R5K1 w", "Rd1", (Cp(0), "Ra7"), (Cp(600), "Rxd1+ Kh2 g6"),
            "Blunder: loses the rook. Ra7 was best."),
        ("6k1/5pp1/7p/8/3n4/7P/5PP1/R5K1 w", "Rc1", (Cp(100), "Kf1"), (Cp(500), "Ne2+ Kf1 Nxc1 Ke1"),
            "Blunder: loses the rook to a fork. Kf1 was best."),
        ("6k1/5pp1/7p/n7/8/7P/5PP1/R5K1 w", "Kf1", (Cp(600), "Rxa5 g6"), (Cp(-200), "Nc6 Ke2"),
            "Blunder: misses winning the knight. Rxa5 was best."),
        // A pawn does not explain the loss of a game.
        ("3r2k1/5pp1/7p/8/3P4/7P/5PP1/R5K1 w", "Ra2", (Cp(50), "Rd1"), (Cp(600), "Rxd4 g3"),
            "Blunder. Rd1 was best."),
    ];
    for (fen, mv, best, reply, comment) in cases {
        let review = told(&from(fen, mv).game(), &[best, reply]);
        assert_eq!(review.moves[0].comment().unwrap(), comment);
    }
    let game = tree("1. e4 e5 2. Ba6 *").game();
    let review = told(&game, &[(Cp(0), "d4"), (Cp(0), "c5"), (Cp(0), "Nf3"), (Cp(70), "Nf6")]);
    assert_eq!(review.moves[2].comment().unwrap(), "Inaccuracy: leaves the book. Nf3 was best.");
}

#[test]
fn an_only_move_is_praised_unless_it_is_obvious() {
    let verdict = |mv| {
        let game = from("6k1/5pp1/7p/n7/8/7P/5PP1/R5K1 w", mv).game();
        told(&game, &[(Cp(0), "Kh1"), (Cp(-400), "g6")]).moves[0].verdict
    };
    assert_eq!([verdict("Ra4"), verdict("Rxa5")], [Some(Verdict::OnlyMove), None]);
}

#[test]
fn it_finds_where_a_game_was_lost_and_the_same_on_any_number_of_threads() {
    let (tree, mut shares) = (tree(SCHOLAR), Vec::new());
    let alone = Reviewer::new(&[], 1).unwrap().review(&tree.game(), EFFORT, &NEVER, &mut |it| {
        assert_eq!(it.draft().moves.len(), 7);
        shares.push(it.share());
    });
    let review = review(&tree);
    assert_eq!(alone.as_ref(), Some(&review));
    assert!(shares.is_sorted() && shares.last() < Some(&1.0));
    assert_eq!(review.losing_move(tree.result).unwrap().label(), "3...Nf6??");
    assert_eq!(review.losing_move(GameResult::Win(Color::Black)), None);
    assert_eq!([review.moves[5].eval(), review.moves[6].eval()], [Mate(1), Mate(0)]);
    let [white, black] = [Color::White, Color::Black].map(|color| review.summary(color));
    assert_eq!([white, black].map(|it| it.count(Verdict::Blunder)), [0, 1]);
    assert!(white.accuracy() > Some(85.0) && black.accuracy() < Some(60.0));
}

#[test]
fn options_that_would_weaken_the_judge_are_passed_over() {
    let settings = ["UCI_LimitStrength=true", "UCI_Elo=600", "OwnBook=true", "Level=A1"];
    let weak = Reviewer::new(&settings.map(|it| it.parse().unwrap()), 1).unwrap();
    let tree = tree(LEGAL);
    assert_eq!(weak.review(&tree.game(), EFFORT, &NEVER, &mut |_| {}), Some(review(&tree)));
}

#[test]
fn a_stop_ends_a_review_that_would_not_end() {
    let (stop, game) = (AtomicBool::new(false), tree(LEGAL).game());
    let endless = Effort::Nodes(u64::MAX);
    assert_eq!(reviewer().review(&game, endless, &stop, &mut |_| stop.store(true, Relaxed)), None);
}

#[test]
fn null_moves_chess960_and_games_without_moves_are_reviewed() {
    let passed = review(&tree("1. e4 -- 2. d4 -- *"));
    assert!(passed.moves_of(Color::Black).all(|it| it.mv == Move::NONE && it.comment().is_none()));
    assert_eq!(passed.summary(Color::Black).accuracy(), None);
    let castled =
        review(&from("1r4kr/pppppppp/8/8/8/8/PPPPPPPP/1R4KR w HBhb - 0 1", "1. O-O O-O-O"));
    assert!(castled.moves[1].label().starts_with("1...O-O-O"));
    assert_eq!(review(&tree("[White \"A\"]\n\n*")).moves, []);
}

#[test]
fn erasing_leaves_what_the_game_held_and_a_second_review_doubles_nothing() {
    let pgn = "[Annotator \"Tal\"]\n[ECO \"Z99\"]\n\n{Before} 1. e4 $1 {[%clk 0:05:00]} e5 \
        {[%eval 9.99]} (1... c5 {Blunder. Nf3 was best.}) 2. Bc4 Nc6 3. Qh5 Nf6 $4 {Oh} 4. Qxf7# 1-0";
    let mut once = annotated(pgn);
    let text = once.to_string();
    assert_eq!(text.matches("[%eval").count(), 7);
    assert_eq!(annotated(&text), once);
    assert_eq!([once.tag("Annotator"), once.tag("ECO")], [Some("Tal"), Some("Z99")]);

    erase_notes(&mut once);
    once.tags.truncate(2);
    assert_eq!(once, tree(pgn));
}

#[test]
fn our_notes_are_known_again_after_another_program_has_joined_and_wrapped_them() {
    let text = annotated(&SCHOLAR.replace("Nf6", "Nf6 {Mine.}")).to_string().replace('\n', " ");
    let (start, end) = text.rsplit_once("was best.}").unwrap();
    let text = format!("{start}was\nbest. Later. Too.}}{end}").replace("} {", " ");
    let mut edited = tree(&text.replace("\"] ", "\"]\n"));
    erase_notes(&mut edited);
    edited.tags.clear();
    assert_eq!(edited, tree(&SCHOLAR.replace("Nf6", "Nf6 {Mine. Later. Too.}")));
}

#[test]
fn a_variation_of_ours_that_someone_has_added_to_stays() {
    let mut tree = annotated(SCHOLAR);
    let fork = tree.main_line().nth(4).unwrap();
    let ours = tree[fork].children()[1];
    tree[ours].comments.push("I saw this".to_owned());
    erase_notes(&mut tree);
    assert_eq!(tree[fork].children()[1], ours);
}

#[test]
fn a_mistake_can_be_tried_again() {
    let (game, reviewer) = (tree(SCHOLAR).game(), reviewer());
    let mistake = &review(&tree(SCHOLAR)).moves[5];
    let attempt = |san| {
        let mv = mistake.position.parse_move(san).unwrap();
        reviewer.attempt(&game, mistake, mv, EFFORT, &NEVER).unwrap()
    };
    assert!(!attempt("Qe7").is_mistake() && !attempt("g6").is_mistake());
    assert!(attempt("a6").comment().unwrap().starts_with("Blunder: allows mate in 1."));
}

#[test]
fn only_a_mistake_with_one_answer_is_a_puzzle() {
    let puzzles =
        |tree: &GameTree| reviewer().puzzles(&review(tree).moves, EFFORT, &NEVER).unwrap();
    assert_eq!(puzzles(&tree(SCHOLAR)), []);
    let mut tree = from("2r3k1/5ppp/8/8/8/8/5PPP/2R3K1 w - - 3 20", "20. Ra1");
    tree.set_tag("White", "A \"B\"; C");
    let lines: Vec<_> = puzzles(&tree).iter().map(|it| it.epd(&tree, 7)).collect();
    let line = "2r3k1/5ppp/8/8/8/8/5PPP/2R3K1 w - - bm Rxc8#; id \"A 'B'  C - ?, game 7, move 20\"; \
        c0 \"20.Ra1?? was played\"; hmvc 3; fmvn 20;";
    assert_eq!(lines, [line]);
}

#[test]
fn a_season_knows_its_player_however_the_name_is_written() {
    let game = |white: &str, black: &str| {
        tree(&format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{SCHOLAR}"))
    };
    let mut season = Season::new("judit POLGAR");
    let review = review(&tree(SCHOLAR));
    for (white, black) in
        [("Polgar, Judit", "X"), ("Polgar, Sofia", "Judit Polgar"), ("Polgar", "Y")]
    {
        season.add(&game(white, black), &review);
    }
    let results = season.results();
    assert_eq!([results.games, results.wins, results.losses, results.play.moves()], [2, 1, 1, 7]);
    assert_eq!(season.weakest_stage(), Some(Stage::Opening));
    assert_eq!(season.openings(Color::Black)[0].0, "Bishop's Opening");
}

#[test]
fn a_missed_mate_by_a_queen_sacrifice_and_a_quiet_move_is_seen() {
    let game = from("3r2k1/1p1q1pp1/p3b1p1/3p2B1/3Q1R2/P7/1PP3PP/6K1 w - - 0 1", "1. Bxd8").game();
    let review = reviewer().review(&game, Effort::default(), &NEVER, &mut |_| {}).unwrap();
    assert_eq!(review.moves[0].best.score, Mate(4));
}

#[test]
fn a_mate_that_the_fifty_move_rule_forestalls_is_not_claimed() {
    let best = |halfmoves: u8| {
        let game = from(&format!("kbK5/pp6/1P6/8/8/8/8/R7 w - - {halfmoves} 80"), "80. Rb1").game();
        let review = reviewer().review(&game, Effort::default(), &NEVER, &mut |_| {}).unwrap();
        review.moves[0].best.score
    };
    assert_eq!(best(0), Mate(2));
    assert_ne!(best(99), Mate(2));
}
