//! The keywords of Popeye's input language in English, German and French. Each may be cut short as
//! long as it stays unique.

use reedswitch_chess::{Color, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::read) enum Language {
    English,
    German,
    French,
}

/// A meaning, and its keyword in each language.
type Keyword<T> = (T, [&'static str; 3]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Begin,
    Next,
    End,
    /// A line for the heading.
    Credit,
    Remark,
    /// A file for Popeye to write.
    Output,
    Stipulation,
    StructuredStipulation,
    Condition,
    Option,
    Pieces,
    Forsyth,
    Twin,
    ZeroPosition,
}

const COMMANDS: &[Keyword<Command>] = &[
    (Command::Begin, ["beginproblem", "anfangproblem", "debutprobleme"]),
    (Command::Next, ["nextproblem", "weiteresproblem", "asuivre"]),
    (Command::End, ["endproblem", "endeproblem", "finprobleme"]),
    (Command::Credit, ["author", "autor", "auteur"]),
    (Command::Credit, ["origin", "quelle", "source"]),
    (Command::Credit, ["title", "titel", "titre"]),
    (Command::Credit, ["award", "auszeichnung", "prix"]),
    (Command::Remark, ["remark", "bemerkung", "remarque"]),
    (Command::Output, ["protocol", "protokoll", "protocole"]),
    (Command::Output, ["latex"; 3]),
    (Command::Stipulation, ["stipulation", "forderung", "enonce"]),
    (Command::StructuredStipulation, ["sstipulation", "sforderung", "senonce"]),
    (Command::Condition, ["condition", "bedingung", "condition"]),
    (Command::Option, ["option"; 3]),
    (Command::Pieces, ["pieces", "steine", "pieces"]),
    (Command::Forsyth, ["forsyth"; 3]),
    (Command::Twin, ["twin", "zwilling", "jumeau"]),
    (Command::ZeroPosition, ["zeroposition", "nullstellung", "zeroposition"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Tries,
    Defences,
    SetPlay,
    Variations,
    WhiteToPlay,
    Duplex,
    HalfDuplex,
    EnPassant,
    NoCastling,
    MaxSolutions,
    MaxTime,
    StopOnShortSolutions,
    Beep,
    /// It changes how Popeye prints or how fast it solves, and no solution.
    Harmless,
    /// It changes the rules, or leaves part of the search out.
    Unsupported,
}

const SETTINGS: &[Keyword<Setting>] = &[
    (Setting::Tries, ["try", "verfuehrungen", "essais"]),
    (Setting::Defences, ["defence", "widerlegung", "defense"]),
    (Setting::SetPlay, ["setplay", "satzspiel", "apparent"]),
    (Setting::Variations, ["variations", "varianten", "variantes"]),
    (Setting::WhiteToPlay, ["whitetoplay", "weissbeginnt", "apparentseul"]),
    (Setting::Duplex, ["duplex"; 3]),
    (Setting::HalfDuplex, ["halfduplex", "halbduplex", "demiduplex"]),
    (Setting::EnPassant, ["enpassant"; 3]),
    (Setting::NoCastling, ["nocastling", "keinerochade", "sansroquer"]),
    (Setting::MaxSolutions, ["maxsolutions", "maxloesungen", "maxsolutions"]),
    (Setting::MaxTime, ["maxtime", "maxzeit", "maxtemps"]),
    (
        Setting::StopOnShortSolutions,
        ["stoponshortsolutions", "stopnachkurzloesungen", "finapressolutioncourtes"],
    ),
    (Setting::Beep, ["beep", "pieps", "bip"]),
    (Setting::Harmless, ["intelligent"; 3]),
    (Setting::Harmless, ["movenumbers", "zugnummern", "trace"]),
    (Setting::Harmless, ["noboard", "ohnebrett", "sansechiquier"]),
    (Setting::Harmless, ["nothreat", "ohnedrohung", "sansmenace"]),
    (Setting::Harmless, ["noshortvariations", "ohnekurzvarianten", "sansvariantescourtes"]),
    (
        Setting::Harmless,
        ["trivialtriesavoid", "trivialefehlversucheunterdruecken", "trivialessaisupprimer"],
    ),
    (Setting::Harmless, ["keepmatingpiece", "haltemattsetzendenstein", "retienspiecematante"]),
    (Setting::Harmless, ["matesin1", "mattsin1", "matsen1"]),
    // Listed so that their short forms are not taken for other words.
    (Setting::Unsupported, ["threat", "drohung", "menace"]),
    (Setting::Unsupported, ["nullmoves", "nullzuege", "coupsvides"]),
    (Setting::Unsupported, ["startmovenumber", "startzugnummer", "enroute"]),
    (Setting::Unsupported, ["maxflightsquares", "maxfluchtfelder", "maxcasesfuites"]),
    (Setting::Unsupported, ["nontrivial", "nichttrivial", "nontrivial"]),
    (Setting::Unsupported, ["nowk", "ohnewk", "sansrb"]),
    (Setting::Unsupported, ["nobk", "ohnesk", "sansrn"]),
];

/// What a twin does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Continued,
    Move,
    Exchange,
    Remove,
    Add,
    Substitute,
    Rotate,
    Mirror,
    Shift,
    SwapColors,
}

const CHANGES: &[Keyword<Change>] = &[
    (Change::Continued, ["continued", "ferner", "enplus"]),
    (Change::Move, ["move", "versetze", "deplacement"]),
    (Change::Exchange, ["exchange", "tausche", "echange"]),
    (Change::Remove, ["remove", "entferne", "ote"]),
    (Change::Add, ["add", "hinzufuegen", "ajoute"]),
    (Change::Substitute, ["substitute", "ersetze", "remplace"]),
    (Change::Rotate, ["rotate", "drehung", "rotation"]),
    (Change::Mirror, ["mirror", "spiegelung", "miroir"]),
    (Change::Shift, ["shift", "verschiebung", "translation"]),
    (Change::SwapColors, ["polishtype", "farbwechsel", "couleurechange"]),
];

const COLORS: &[Keyword<Color>] =
    &[(Color::White, ["white", "weiss", "blanc"]), (Color::Black, ["black", "schwarz", "noir"])];

/// In the order of [`Kind::ALL`].
const LETTERS: [&str; 3] = ["psbrqk", "bsltdk", "pcftdr"];

impl Language {
    pub(super) const ALL: [Self; 3] = [Self::English, Self::German, Self::French];

    /// The language of the first line that begins a problem or gives a stipulation.
    pub(in crate::read) fn of(lines: &[String]) -> Self {
        let mut words = lines.iter().filter_map(|line| line.split_whitespace().next());
        let found = words.find_map(|word| {
            let tells =
                |it: &Self| matches!(it.command(word), Some(Command::Begin | Command::Stipulation));
            Self::ALL.into_iter().find(tells)
        });
        found.unwrap_or(Self::English)
    }

    /// The meaning of a word of at least `fewest` letters that is a keyword or begins only one.
    fn find<T: Copy>(self, keywords: &[Keyword<T>], word: &str, fewest: usize) -> Option<T> {
        if word.len() < fewest {
            return None;
        }
        let name = |keyword: &Keyword<T>| keyword.1[self as usize];
        let begins =
            |name: &str| name.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
        let mut matches = keywords.iter().filter(|keyword| begins(name(keyword)));
        let whole = matches.clone().find(|keyword| name(keyword).len() == word.len());
        whole.or(matches.next().filter(|_| matches.next().is_none())).map(|keyword| keyword.0)
    }

    pub(super) fn command(self, word: &str) -> Option<Command> {
        self.find(COMMANDS, word, 3)
    }

    pub(super) fn setting(self, word: &str) -> Option<Setting> {
        self.find(SETTINGS, word, 2)
    }

    pub(super) fn change(self, word: &str) -> Option<Change> {
        self.find(CHANGES, word, 2)
    }

    pub(super) fn color(self, word: &str) -> Option<Color> {
        self.find(COLORS, word, 2)
    }

    pub(super) fn kind(self, letters: &str) -> Option<Kind> {
        let index = LETTERS[self as usize].find(&letters.to_ascii_lowercase())?;
        (letters.len() == 1).then_some(Kind::ALL[index])
    }
}
