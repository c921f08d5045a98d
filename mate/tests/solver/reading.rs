//! Problems as people write them.

use std::time::Duration;

use reedswitch_mate::{Problem, Reader, Refusal};

const FORSBERG: &str = "8/8/q7/8/1R4K1/k2N4/8/8 b - - h#2";

/// A problem as its EPD and its stipulation, or the cause of its refusal.
fn summary(entry: Result<Problem, Refusal>) -> String {
    match entry {
        Ok(problem) => format!("{} {}", problem.position.epd(), problem.stipulation),
        Err(refusal) => refusal.to_string(),
    }
}

fn read(text: impl AsRef<[u8]>) -> Vec<String> {
    Reader::default().read(text.as_ref()).into_iter().map(summary).collect()
}

fn only(text: &str) -> Problem {
    let [entry] = Reader::default().read(text.as_bytes()).try_into().unwrap();
    entry.unwrap()
}

#[test]
fn every_spelling_gives_the_same_problem() {
    for text in [
        FORSBERG,
        "8/8/q7/8/1R4K1/k2N4/8/8 b - - 0 1 H#2",
        "8/8/q7/8/1R4K1/k2S4/8/8 h‡2",
        "8/8/q7/8/1R4K1/k2S4/8/8 (h#2)",
        "8/8/q7/8/1R4K1/k2S4/8/8\nh#2",
        "\"8/8/q7/8/1R4K1/k2N4/8/8 b - - h#2\"",
        "FEN: 8/8/q7/8/1R4K1/k2N4/8/8 b h# 2",
        "8/8/q7/8/1R4K1/k2N4/8/8 b - - id \"Forsberg\"; stip h#2;",
        "8/8/q7/8/1R4K1/k2N4/8/8 b - - c0 \"h#2\";",
        "White Kg4 Rb4 Sd3 Black Ka3 Qa6 h#2",
        "White: Kg4, Rb4, Nd3\nBlack: Ka3, Qa6\nh#2",
        "[FEN \"8/8/q7/8/1R4K1/k2N4/8/8 b - - 0 1\"]\n[Stipulation \"h#2\"]\n\n*",
        "beg stip h#2 fors 16q15 pie whi kg4 rb4 sd3 bla ka3 end",
        "My problems\n\nStipulation h#2\nForsyth 8/8/q7/8/1R4K1/k2S4",
        "AnfangProblem\nForderung h#2\nSteine Weiss Kg4 Tb4 Sd3 Schwarz Ka3 Da6\nEndeProblem",
        "DebutProbleme\nEnonce h#2\nPieces Blanc Rg4 Tb4 Cd3 Noir Ra3 Da6\nFinProbleme",
    ] {
        assert_eq!(read(text), [FORSBERG], "{text}");
    }
}

#[test]
fn every_encoding_and_line_ending_reads_alike() {
    let text = "BeginProblem\nAuthor Árpád Földeák\nStip h#2\nPieces White Kg4 Rb4 Sd3\n\
                \u{a0}\tBlack Ka3 Qa6\nEndProblem\n";
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 6] = [
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").replace('\n', "\r\n").into(),
        text.chars().map(|c| c as u8).collect(),
        wide(&format!("\u{feff}{text}")),
        wide(text),
        format!("{text}\u{1a}").into(),
    ];
    for bytes in forms {
        assert_eq!(Reader::default().read(&bytes[..]), [Ok(only(text))], "{bytes:?}");
    }
}

#[test]
fn castling_follows_convention_only_where_the_position_is_silent() {
    let board = "8/5R2/8/8/8/6P1/6k1/4K2R";
    for (text, rights, is_assumed) in [
        (format!("{board} w"), "K", true),
        (format!("{board} w - -"), "-", false),
        (format!("{board} w K"), "K", false),
        (format!("stip #3 fors {board}"), "K", true),
        (format!("stip #3 fors {board} opti nocastling h1"), "-", false),
    ] {
        let problem = only(&text);
        assert_eq!(problem.position.epd(), format!("{board} w {rights} -"));
        assert_eq!(problem.assumes_castling, is_assumed, "{text}");
    }
}

#[test]
fn twins_change_the_diagram_or_the_twin_before() {
    for (twin, expected) in [
        ("move a6 b6", "8/8/1q6/8/1R4K1/k2N4/8/8 b - - h#2"),
        ("exchange b4 d3", "8/8/q7/8/1N4K1/k2R4/8/8 b - - h#2"),
        ("rem a6 add white ph2 stip s#3", "8/8/8/8/1R4K1/k2N4/7P/8 w - - s#3"),
        ("substitute r b", "8/8/q7/8/1B4K1/k2N4/8/8 b - - h#2"),
        ("rotate 90", "8/4K3/8/8/5N2/8/4R3/2q2k2 b - - h#2"),
        ("mirror a1<-->h1", "8/8/7q/8/1K4R1/4N2k/8/8 b - - h#2"),
        ("mirror a8<-->h1", "8/3K4/8/8/2N5/8/3R4/2k2q2 b - - h#2"),
        ("shift a1 b2", "8/1q6/8/2R4K/1k2N3/8/8/8 b - - h#2"),
        ("polish", "8/8/Q7/8/1r4k1/K2n4/8/8 w - - #1"),
        ("rem a6 twin cont rem d3", "8/8/8/8/1R4K1/k7/8/8 b - - h#2"),
        ("rem a6 twin rem d3", "8/8/q7/8/1R4K1/k7/8/8 b - - h#2"),
        ("move a1 a2", "line 2: a1 is empty"),
        ("shift b1 a1", "line 2: the man on a3 would leave the board"),
    ] {
        let stipulation = if twin == "polish" { "stip #1" } else { "" };
        let twins = read(format!("stip h#2 fors 8/8/q7/8/1R4K1/k2S4\ntwin {twin} {stipulation}"));
        assert_eq!([&twins[0], twins.last().unwrap()], [FORSBERG, expected], "{twin}");
    }
}

#[test]
fn options_change_what_is_asked() {
    let with = |options| format!("stip h#2 pieces white kg1 pb4 black ka8 pc4 option {options}");
    let board = "k7/8/8/8/1Pp5/8/8/6K1";
    assert_eq!(read(with("duplex")), ["b", "w"].map(|turn| format!("{board} {turn} - - h#2")));
    assert_eq!(read(with("whitetoplay")), [format!("{board} w - - h#1.5")]);
    assert_eq!(read(with("enpassant b2b3b4")), [format!("{board} b - b3 h#2")]);
    let problem = only(&with("intelligent maxsolutions 3 maxtime 9 set"));
    assert_eq!((problem.most_solutions, problem.time), (3, Some(Duration::from_secs(9))));
    assert!(problem.phases.set_play && !problem.phases.tries);
}

#[test]
fn what_is_not_understood_is_refused_by_name_and_the_rest_is_read() {
    for (addition, name) in [
        ("condition Madrasi", "Madrasi"),
        ("pieces white Ga1", "Ga1"),
        ("pieces white Na1", "nightrider"),
        ("pieces neutral Qa1", "neutral"),
        ("pieces white royal Qa1", "royal"),
        ("option Quodlibet", "Quodlibet"),
        ("option maxflightsquares 2", "maxflightsquares"),
        ("stip hs#3", "hs#3"),
        ("stip h#999", "h#999"),
        ("sstipulation white 5s[#]", "sstipulation"),
    ] {
        let problem = "stip h#2 fors 8/8/q7/8/1R4K1/k2S4";
        let entries = read(format!("{problem}\n{addition}\nnext\n{problem}"));
        assert!(entries[0].starts_with("line 2: ") && entries[0].contains(name), "{entries:?}");
        assert_eq!(entries[1..], [FORSBERG]);
    }
    for word in ["Circe", "hs#2", "h#2 duplex", "condition \"Circe\";", "#2 Madrasi"] {
        let cause = read(format!("8/8/q7/8/1R4K1/k2N4/8/8 b - - {word}")).concat();
        let name = word.rsplit(' ').next().unwrap().trim_matches(['"', ';']);
        assert!(cause.starts_with("line 1: ") && cause.contains(name), "{cause}");
    }
    assert!(read("8/8/g7/8/1R4K1/k2N4/8/8 h#2")[0].contains("'g' is not a piece"));
}
