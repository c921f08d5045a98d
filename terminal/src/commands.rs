//! The table of commands, which drives `help`, completion and the guess at a mistyped word.

pub(crate) struct Command {
    pub(crate) name: &'static str,
    pub(crate) arguments: &'static str,
    pub(crate) summary: &'static str,
}

const fn command(name: &'static str, arguments: &'static str, summary: &'static str) -> Command {
    Command { name, arguments, summary }
}

pub(crate) const COMMANDS: [Command; 31] = [
    command("new", "[white|black]", "a new game, with you on that side"),
    command("reset", "", "a new game, with all settings as at first"),
    command("level", "[LEVEL]", "sets the level, or lists the levels"),
    command(
        "clock",
        "[10+5|off]",
        "minutes and seconds a move, or periods as in 40/90:30+30; a second value is the computer's",
    ),
    command("record", "", "your results by level, and your rating"),
    command("go", "", "the computer takes the side to move"),
    command("computer", "white|black|both|none", "the sides that it plays"),
    command("next", "", "it plays its next best move instead"),
    command("hint", "", "a good move for you"),
    command("line", "", "the play that it expects"),
    command("eval", "", "the score of this position"),
    command("review", "[white|black]", "judges the game, and lets you try each mistake again"),
    command("goto", "N|start|end", "goes to your move N; 'N.' is White's and 'N...' Black's"),
    command("undo", "[N]", "takes back your last move, or N of them"),
    command("redo", "[N]", "replays what you took back"),
    command("pass", "", "gives the move to the other side"),
    command("pause", "", "stops the clocks, or starts them again"),
    command("draw", "", "offers a draw, or accepts one"),
    command("resign", "", "gives up"),
    command("book", "", "the book's moves and the opening's name"),
    command("practice", "on|off|NAME", "keeps to the book, or to a named opening"),
    command("board", "", "shows the board"),
    command("flip", "", "turns the board round"),
    command("blindfold", "all|white|black|off", "hides these pieces"),
    command("fen", "", "the position as FEN"),
    command("history", "", "all moves so far"),
    command("setup", "[FEN]", "sets up a position"),
    command("save", "FILE", "writes the game as PGN; with --add or --force it asks nothing"),
    command("load", "FILE [GAME]", "reads a PGN game; 'load last' is the one before this"),
    command("resume", "", "goes back to the game that you left last time"),
    command("set", "[NAME [VALUE]]", "changes a setting, or shows the settings"),
];

/// Commands that need no line of their own in the help.
const PLAIN: [&str; 2] = ["help", "quit"];
/// What people type who know other programs.
const ALIASES: [(&str, &str); 8] = [
    ("?", "help"),
    ("exit", "quit"),
    ("q", "quit"),
    ("back", "undo"),
    ("takeback", "undo"),
    ("moves", "history"),
    ("levels", "level"),
    ("options", "set"),
];
/// The rows of the help. Commands that share a row share its text.
const HELP: [(&[&str], &str); 20] = [
    (&["new", "reset"], "a new game; reset also resets the settings"),
    (&["level", "record"], "sets or lists the levels; your results"),
    (&["clock"], "a clock for both: minutes + seconds a move"),
    (&["go", "next"], "it takes your side; it tries another move"),
    (&["computer"], ""),
    (&["hint", "line", "eval"], "a good move; the expected play; the score"),
    (&["undo", "redo"], "takes back your last moves; replays them"),
    (&["review"], "judges the game; you try your mistakes again"),
    (&["goto"], "goes to a move"),
    (&["pass", "pause"], "skips your move; stops the clocks"),
    (&["draw", "resign"], "offers a draw; gives up"),
    (&["book", "practice"], "the book's moves; keeps you to an opening"),
    (&["board", "flip"], "shows the board; turns it round"),
    (&["blindfold"], ""),
    (&["fen", "history"], "the position as FEN; all moves so far"),
    (&["setup"], ""),
    (&["save", "load"], "the game as PGN"),
    (&["resume"], ""),
    (&["set"], ""),
    (&["help", "quit"], "'help undo' explains one; quit keeps the game"),
];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|command| command.name).chain(PLAIN)
}

/// The command that a word names, in any letter case.
pub(crate) fn identify(word: &str) -> Option<&'static str> {
    let mut known = names().map(|name| (name, name)).chain(ALIASES);
    known.find(|(spelling, _)| spelling.eq_ignore_ascii_case(word)).map(|(_, name)| name)
}

pub(crate) fn find(name: &str) -> Option<&'static Command> {
    COMMANDS.iter().find(|command| command.name == name)
}

pub(crate) fn usage(name: &str) -> String {
    let arguments = find(name).map_or("", |command| command.arguments);
    format!("{name} {arguments}").trim_end().to_owned()
}

pub(crate) fn help() -> Vec<String> {
    let moves = "Moves: e4, Nf3, g1f3, O-O, a8=N. Enter makes the computer move now.".to_owned();
    let rows = HELP.iter().map(|&(names, text)| {
        let usages: Vec<String> = names.iter().map(|name| usage(name)).collect();
        let text = find(names[0]).filter(|_| text.is_empty()).map_or(text, |found| found.summary);
        format!("{:<32}{text}", usages.join(", "))
    });
    [moves].into_iter().chain(rows).collect()
}

#[test]
fn the_help_names_every_command_and_fits_a_small_screen() {
    let listed: Vec<&str> = HELP.iter().flat_map(|row| row.0.iter().copied()).collect();
    assert_eq!(names().find(|name| !listed.contains(name)), None);
    assert_eq!(help().into_iter().find(|line| line.len() > 78), None);
}
