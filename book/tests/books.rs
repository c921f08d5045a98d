//! Polyglot and text books: reading, choosing and building.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use fastrand::Rng;
use reedswitch_book::{Books, Builder, Opening, Output, Report, polyglot_key};
use reedswitch_chess::{Game, Pgn, Position};
use tempfile::{TempDir, tempdir};

fn after(line: &str) -> Game {
    let mut game = Game::default();
    game.play_line(line).unwrap();
    game
}

fn listing(books: &Books, position: &Position) -> String {
    let moves = books.moves(position).into_iter();
    moves.map(|m| format!("{} {}", position.san(m.mv), m.weight)).collect::<Vec<_>>().join(", ")
}

fn choices(books: &Books, line: &str) -> Vec<String> {
    let (position, mut rng) = (*after(line).position(), Rng::with_seed(1));
    let chosen = (0..2000).filter_map(|_| books.choose(&position, |_| true, &mut rng));
    chosen.map(|mv| position.san(mv)).collect()
}

fn save(folder: &TempDir, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, contents).unwrap();
    path
}

/// The Polyglot entry for a move given by its squares.
fn entry(position: &Position, squares: &str, weight: u16) -> Vec<u8> {
    let index = |at: usize| {
        let name = &squares.as_bytes()[at..];
        u16::from(name[0] - b'a') + 8 * u16::from(name[1] - b'1')
    };
    let code = (index(0) << 6 | index(2)).to_be_bytes();
    [&polyglot_key(position).to_be_bytes()[..], &code, &weight.to_be_bytes(), &[0; 4]].concat()
}

/// The book, its games and skipped games, and the warnings.
fn build(inputs: &[&Path], max_ply: usize, min_games: u16) -> (Books, [u64; 2], Vec<String>) {
    let (mut builder, warnings) = (Builder::new(max_ply), Mutex::new(Vec::new()));
    let report = |report| {
        if let Report::Warning(warning) = report {
            warnings.lock().unwrap().push(warning.to_string());
        }
    };
    for input in inputs {
        builder.add(input, &report).unwrap();
    }
    let totals = [builder.games(), builder.skipped()];
    let path = inputs[0].with_extension(format!("{max_ply}.{min_games}.bin"));
    builder.write(&Output::new(&path).unwrap(), min_games).unwrap();
    (Books::only(&path).unwrap().0, totals, warnings.into_inner().unwrap())
}

#[test]
fn a_pinned_pawn_beside_a_double_step_still_changes_the_key() {
    let key = |fen: &str| polyglot_key(&Position::from_fen(fen).unwrap());
    assert_eq!(polyglot_key(&Position::default()), 0x463B_9618_1691_FC9C);
    assert_ne!(key("4r2k/8/8/3pP3/8/8/8/4K3 w - d6"), key("4r2k/8/8/3pP3/8/8/8/4K3 w - -"));
    assert_eq!(key("4r2k/8/8/2p1P3/8/8/8/4K3 w - c6"), key("4r2k/8/8/2p1P3/8/8/8/4K3 w - -"));
}

#[test]
fn only_legal_moves_come_out_of_a_book_and_only_a_king_castles() {
    let folder = tempdir().unwrap();
    for (fen, expected) in [
        ("7k/8/8/8/8/8/7P/R3K2R w KQ", "O-O 3, O-O-O 2"),
        ("1k6/8/8/8/8/8/3K3P/4R3 w -", "Rh1 3, Rc1 2"),
    ] {
        let position = Position::from_fen(fen).unwrap();
        let moves = [("h2h5", 9), ("a1a1", 9), ("e1c1", 2), ("e1h1", 3)];
        let bytes = moves.map(|(squares, weight)| entry(&position, squares, weight)).concat();
        let (books, _) = Books::only(&save(&folder, "odd.bin", bytes)).unwrap();
        assert_eq!(listing(&books, &position), expected);
    }
}

#[test]
fn the_choice_follows_weights_practice_depth_and_the_order_of_books() {
    let (folder, start) = (tempdir().unwrap(), Position::default());
    let moves =
        [("e2e4", 3), ("d2d4", 1), ("a2a3", 0)].map(|(mv, weight)| entry(&start, mv, weight));
    let mut books = Books::default();
    books.set_book_file(Some(&save(&folder, "a.bin", moves.concat()))).unwrap();
    let share =
        |books: &Books, san| choices(books, "").iter().filter(|mv| *mv == san).count() / 100;
    assert!(matches!(share(&books, "e4"), 14 | 15));
    assert!(!choices(&books, "").contains(&"a3".to_owned()));
    assert!(choices(&books, "e4").is_empty(), "the file replaces the built-in book");
    books.practice = true;
    assert_eq!(share(&books, "a3"), 6);

    books.set_user_book(Some(&save(&folder, "mine.txt", "b3 e5"))).unwrap();
    assert_eq!(share(&books, "b3"), 20);
    let fallback = books.choose(&start, |mv| start.san(mv) == "d4", &mut Rng::new());
    assert_eq!(fallback, start.parse_move("d4").ok());
    books.depth = 1;
    assert_eq!((choices(&books, "").len(), choices(&books, "b3").len()), (2000, 0));
}

#[test]
fn a_row_counts_up_to_its_first_bad_move() {
    let folder = tempdir().unwrap();
    let rows = "\u{FEFF}# mine\r\rE2E4 G8F6\r1.e4 e5 2.Ke3 d5\r1. Nf3 d5 2. d4 Bf5 # early\r";
    let mut books = Books::default();
    let warnings = books.set_user_book(Some(&save(&folder, "mine.txt", rows))).unwrap();
    assert!(matches!(&warnings[..], [only] if only.to_string().contains("mine.txt: line 4: Ke3")));
    assert_eq!(listing(&books, &Position::default()), "e4 2, Nf3 1");
    assert_eq!(listing(&books, after("e4").position()), "e5 1, Nf6 1");
    assert_eq!(listing(&books, after("d4 d5 Nf3").position()), "Bf5 1");
}

#[test]
fn a_row_goes_on_from_the_last_where_its_numbers_say_so() {
    let folder = tempdir().unwrap();
    let read = |rows: &str| {
        let (books, warnings) = Books::only(&save(&folder, "mine.txt", rows)).unwrap();
        let lines = books.lines().map(|game| Position::default().san_line(game.moves()));
        (lines.collect::<Vec<_>>(), warnings.iter().map(ToString::to_string).collect::<String>())
    };
    for rows in [
        "1. e4 e5 2. Nf3 Nc6\n3. d4 exd4",
        "My openings\n\n1.e4 e5 2.Nf3\n2...Nc6 3.\nd4\nexd4",
        "1. e4 e5 2. Nf3\r\n\r\nNc6 3. d4 exd4\r\n",
    ] {
        assert_eq!(
            read(rows),
            (vec!["1.e4 e5 2.Nf3 Nc6 3.d4 exd4".into()], String::new()),
            "{rows}"
        );
    }
    let (lines, warning) = read("1. e4 e5\n3. d4 d5");
    assert!(lines == ["1.e4 e5"] && warning.contains("line 2: the row begins at move 3"));
}

#[test]
fn a_bad_file_is_named_and_left_alone_and_play_goes_on() {
    let folder = tempdir().unwrap();
    let whole = entry(&Position::default(), "e2e4", 1);
    let mut rng = Rng::with_seed(1);
    let noise: Vec<u8> = (0..1 << 16).map(|_| rng.u8(..)).collect();
    for contents in [&[][..], &whole[..15], &noise, &[0; 64], &b"A 16-byte text.\n".repeat(4)] {
        let (path, mut books) = (save(&folder, "bad book", contents), Books::default());
        let errors =
            [books.set_book_file(Some(&path)).err(), books.set_user_book(Some(&path)).err()];
        assert!(errors.iter().all(|e| e.as_ref().unwrap().to_string().contains("bad book: ")));
        assert_eq!(fs::read(&path).unwrap(), contents);
        assert!(!choices(&books, "").is_empty());
    }
    assert!(Books::only(&folder.path().join("missing")).is_err());
    assert!(Books::only(folder.path()).is_err());

    let (books, _) = Books::only(&save(&folder, "shrinks.bin", &whole)).unwrap();
    save(&folder, "shrinks.bin", "");
    assert_eq!(books.moves(&Position::default()), []);
}

#[test]
fn weights_follow_results_and_a_bad_game_counts_for_nothing() {
    let (folder, start) = (tempdir().unwrap(), Position::default());
    let games = "e4 e5 1-0\ne4 c5 0-1\nd4 d5 1/2-1/2\nc4 0-1\nb3 e5 Ke2 1-0\nd4 -- c4 0-1";
    let pgn = save(&folder, "games.pgn", games);
    let (books, totals, warnings) = build(&[&pgn], 60, 1);
    assert_eq!((listing(&books, &start), totals), ("e4 4, d4 2, c4 1".to_owned(), [5, 1]));
    assert_eq!(listing(&books, after("e4").position()), "c5 4, e5 1");
    assert_eq!(listing(&books, after("d4 --").position()), "");
    assert!(warnings[0].contains("games.pgn: line 5: Ke2 is illegal"), "{warnings:?}");
    assert_eq!(listing(&build(&[&pgn], 1, 1).0, after("e4").position()), "");

    let rows = save(&folder, "rows.txt", "c4 e5");
    let other =
        save(&folder, "other", [entry(&start, "a2a3", 0), entry(&start, "e2e4", 65535)].concat());
    let (merged, ..) = build(&[&pgn, &rows, &other], 60, 2);
    assert_eq!(listing(&merged, &start), "e4 65535, c4 1, d4 1, a3 0");
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_no_litter() {
    let folder = tempdir().unwrap();
    let path = save(&folder, "book.bin", "old");
    let output = Output::new(&path).unwrap();
    let outcome = output
        .replace(|out| out.write_all(&vec![1; 3 << 20]).and(Err(std::io::Error::other("full"))));
    assert!(outcome.unwrap_err().to_string().ends_with("book.bin: full"));
    assert!(Builder::new(60).write(&output, 1).is_err());
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// Each position's key with the move made in it.
fn steps(games: impl Iterator<Item = Game>) -> HashSet<(u64, u16)> {
    let mut steps = HashSet::new();
    for game in games {
        let plies = game.positions().iter().zip(game.moves());
        steps.extend(plies.map(|(position, mv)| (polyglot_key(position), mv.to_bits())));
    }
    steps
}

#[test]
fn the_lines_of_a_built_book_are_the_games_that_went_in() {
    let mut rng = Rng::with_seed(1);
    let random_game = |_| {
        let mut game = Game::default();
        while game.moves().len() < 150
            && let Some(mv) = rng.choice(game.position().legal_moves())
        {
            game.play(mv);
        }
        game
    };
    let games: Vec<Game> = (0..200).map(random_game).collect();
    let text: String = games.iter().map(|game| Pgn::new(game.clone()).to_string()).collect();
    let (folder, half) =
        (tempdir().unwrap(), text.split_at(text[..text.len() / 2].rfind("[Event").unwrap()).0);
    // Enough repeats that the second half is merged into a table that holds the first.
    let (books, ..) = build(&[&save(&folder, "games.pgn", half.repeat(80) + &text)], 150, 1);
    assert!(steps(books.lines()) == steps(games.into_iter()));
}

#[test]
fn the_built_in_book_is_large_broad_and_deep() {
    let books = Books::default();
    assert!(include_bytes!("../data/builtin.book").len() < 1_000_000);
    let positions: HashSet<u64> = steps(books.lines()).into_iter().map(|step| step.0).collect();
    assert!(positions.len() >= 50_000, "{}", positions.len());
    assert!(books.moves(after("d4").position()).len() >= 11);

    let mut rng = Rng::with_seed(1);
    let walk = |_| {
        let mut game = Game::default();
        while let Some(mv) = books.choose(game.position(), |_| true, &mut rng) {
            game.play(mv);
        }
        game.moves().len()
    };
    assert!((0..1000).map(walk).filter(|&plies| plies >= 30).count() >= 50);
}

#[test]
fn the_built_in_book_answers_every_move_that_it_shuns() {
    let books = Books::default();
    assert!(listing(&books, &Position::default()).contains("a3 0"));
    for game in books.lines() {
        for (position, mv) in game.positions().iter().zip(game.moves()) {
            let is_shunned = books.moves(position).iter().any(|m| m.mv == *mv && m.weight == 0);
            let next = position.play(*mv);
            if is_shunned && next.count_moves() > 0 {
                assert!(books.moves(&next).iter().any(|known| known.weight > 0), "{next:?}");
            }
        }
    }
}

#[test]
fn transpositions_share_moves_and_names() {
    let (books, one, other) = (Books::default(), after("Nf3 d5 d4"), after("d4 d5 Nf3"));
    assert!(listing(&books, one.position()).starts_with("Nf6"));
    assert_eq!(books.moves(one.position()), books.moves(other.position()));
    assert_eq!(Opening::of(&one).unwrap().eco, "D02");
    assert_eq!(Opening::of(&after("e4 e5 Nf3 Nc6 Bb5 h5")).unwrap().to_string(), "C60 Ruy Lopez");
    assert_eq!(Opening::of(&Game::default()), None);
}
