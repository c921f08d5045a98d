//! A review as one HTML file that needs no network. It is written a game at a time: [`begin`],
//! [`add_game`] for each, and [`end`].
//!
//! The page is built by its scripts from blocks of JSON, so users' text is never parsed as markup.

mod data;

use std::io::{self, Write};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use reedswitch_base::FileKind;
use reedswitch_chess::GameTree;
use reedswitch_review::{Review, Season};
use serde_json::{Map, Value, json};

pub use data::game_json;

/// A report, for a command that is about to replace it. Anyone else's HTML is not one.
pub const REPORT: FileKind = FileKind::new("a Reedswitch report", |start| {
    String::from_utf8_lossy(start).contains(r#"<meta name="generator" content="Reedswitch"#)
});

macro_rules! page {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../page/", $name)))),*] };
}

const STYLES: &[(&str, &str)] =
    &page!["theme.css", "board.css", "graph.css", "review.css", "report.css"];
const MODULES: &[(&str, &str)] = &page![
    "dom.js",
    "placement.js",
    "pieces.js",
    "board.js",
    "graph.js",
    "reviewed.js",
    "review-panels.js",
    "review.js",
    "report-index.js",
    "report.js"
];

/// Writes all that comes before the games.
pub fn begin(out: &mut dyn Write) -> io::Result<()> {
    let styles: String = STYLES.iter().map(|&(_, text)| text).collect();
    let head = include_str!("../../page/report.html")
        .replace("/* styles */", &styles)
        .replace(r#"{ "imports": {} }"#, &import_map().to_string());
    out.write_all(head.as_bytes())
}

/// Each module becomes a `data:` address. Nothing can be relative to one, so they import each other
/// by bare names.
fn import_map() -> Value {
    const RESERVED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'<').add(b'?');
    let imports = MODULES.iter().map(|&(name, source)| {
        let source = source.replace(r#" from "./"#, r#" from ""#);
        let encoded = utf8_percent_encode(&source, RESERVED);
        (name.to_owned(), json!(format!("data:text/javascript;charset=utf-8,{encoded}")))
    });
    json!({ "imports": imports.collect::<Map<_, _>>() })
}

/// Writes a game, which has this `number` in its file. `season` tells which side is the reader's.
pub fn add_game(
    out: &mut dyn Write,
    number: usize,
    tree: &GameTree,
    review: &Review,
    season: Option<&Season>,
) -> io::Result<()> {
    let mut heading = game_json(tree, review);
    heading["number"] = json!(number);
    heading["player"] = json!(season.and_then(|it| it.side_in(tree)).map(data::side));
    // On a line of their own, which is not parsed until the game is opened.
    let moves = heading["moves"].take();
    block(out, "game", &format!("{heading}\n{moves}"))
}

/// Writes what follows the last game.
pub fn end(out: &mut dyn Write, season: Option<&Season>) -> io::Result<()> {
    if let Some(season) = season {
        block(out, "season", &data::season_json(season).to_string())?;
    }
    writeln!(out, "</body>\n</html>")
}

/// Only a `<` could end the block, and JSON has those only in strings, where they can be escaped.
fn block(out: &mut dyn Write, kind: &str, json: &str) -> io::Result<()> {
    let json = json.replace('<', r"\u003c");
    writeln!(out, r#"<script type="application/json" data-kind="{kind}">{json}</script>"#)
}
