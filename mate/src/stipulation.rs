//! What a problem asks for, such as `h#2`.

use std::fmt;
use std::str::FromStr;

use reedswitch_chess::{Color, excerpt};
use thiserror::Error;

use crate::query::MAX_LENGTH;

/// The longest series that can be asked for. Records of orthodox series play pass 150 moves.
const MAX_SERIES: u8 = 250;

/// Who wants what, and who moves when. "White" is the side whose moves the problem is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Genre {
    /// `#N`: White forces it against every defence.
    #[doc(alias = "directmate")]
    Direct,
    /// `s#N`: White forces Black to deliver it.
    Selfmate,
    /// `r#N`: the same, but either side must deliver it in one move if it can.
    Reflexmate,
    /// `h#N`: Black helps White to deliver it.
    Helpmate,
    /// `ser-h#N`: Black makes all its moves, and then White delivers it in one.
    SeriesHelpmate,
    /// `ser-#N`: White alone moves.
    #[doc(alias = "seriesmover")]
    Series,
}

impl Genre {
    /// Whether a solution is a whole line, as nobody resists. Otherwise it is a key.
    pub fn is_cooperative(self) -> bool {
        matches!(self, Self::Helpmate | Self::SeriesHelpmate | Self::Series)
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::Direct => "",
            Self::Selfmate => "s",
            Self::Reflexmate => "r",
            Self::Helpmate => "h",
            Self::SeriesHelpmate => "ser-h",
            Self::Series => "ser-",
        }
    }

    fn longest(self) -> u8 {
        if matches!(self, Self::Series | Self::SeriesHelpmate) { MAX_SERIES } else { MAX_LENGTH }
    }
}

/// How the play must end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// `#`
    Mate,
    /// `=`
    Stalemate,
}

/// Why a stipulation was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum StipulationError {
    #[error(
        "the stipulation '{0}' is not supported; there are #N, s#N, r#N, h#N, h#N.5, ser-h#N and \
         ser-#N, each also with = for #"
    )]
    Unknown(String),
    #[error("the length of '{text}' is outside 1 to {longest}")]
    Length { text: String, longest: u8 },
}

/// A genre, an aim and a length. It is read and displayed as problemists write it.
///
/// ```
/// use reedswitch_mate::{Genre, Stipulation};
///
/// let stipulation: Stipulation = "H#2.5".parse()?;
/// assert_eq!((stipulation.genre(), stipulation.moves()), (Genre::Helpmate, 3));
/// assert_eq!(stipulation.with_moves(2).to_string(), "h#1.5");
/// # Ok::<(), reedswitch_mate::StipulationError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stipulation {
    genre: Genre,
    aim: Aim,
    moves: u8,
    /// A helpmate without its first move.
    is_half: bool,
}

impl Stipulation {
    /// A direct mate in this many moves, at least 1 and at most [`MAX_LENGTH`].
    pub fn mate_in(moves: u8) -> Self {
        Self { genre: Genre::Direct, aim: Aim::Mate, moves: 1, is_half: false }.with_moves(moves)
    }

    /// The same in another number of [`moves`](Self::moves), kept within the genre's limits.
    pub fn with_moves(self, moves: u8) -> Self {
        Self { moves: moves.clamp(1, self.genre.longest()), ..self }
    }

    /// Its genre.
    pub fn genre(self) -> Genre {
        self.genre
    }

    /// Its aim.
    pub fn aim(self) -> Aim {
        self.aim
    }

    /// The number of moves of the side that begins: 3 in `h#2.5`.
    pub fn moves(self) -> u8 {
        self.moves
    }

    /// Whether it is `#N`.
    pub fn is_direct_mate(self) -> bool {
        (self.genre, self.aim) == (Genre::Direct, Aim::Mate)
    }

    /// The side that begins by convention.
    pub fn first_mover(self) -> Color {
        let helps = matches!(self.genre, Genre::Helpmate | Genre::SeriesHelpmate);
        if helps && !self.is_half { Color::Black } else { Color::White }
    }

    /// The side that makes the last move, if `first` makes the first.
    pub fn last_mover(self, first: Color) -> Color {
        match self.genre {
            Genre::Direct | Genre::Series => first,
            Genre::Helpmate if self.is_half => first,
            _ => !first,
        }
    }

    /// What is left of help or series play after some plies, if anything. It matters in a series
    /// whether its side `keeps_turn`.
    pub(crate) fn after(self, plies: usize, keeps_turn: bool) -> Option<Self> {
        let moves = usize::from(self.moves);
        let left = |all: usize| all.checked_sub(plies).filter(|&left| left > 0);
        match self.genre {
            Genre::Helpmate => {
                let left = left(2 * moves - usize::from(self.is_half))?;
                Some(Self { moves: left.div_ceil(2) as u8, is_half: left % 2 == 1, ..self })
            }
            _ if keeps_turn => Some(Self { moves: left(moves)? as u8, ..self }),
            Genre::SeriesHelpmate => Some(Self { genre: Genre::Series, moves: 1, ..self }),
            _ => None,
        }
    }

    /// What is left if the helping side does not begin.
    pub(crate) fn set_play(self) -> Option<Self> {
        let last_move = Self { genre: Genre::Helpmate, moves: 1, is_half: true, ..self };
        self.without_first_move().or((self.genre == Genre::SeriesHelpmate).then_some(last_move))
    }

    /// A helpmate of whole moves without its first: `h#1.5` for `h#2`.
    pub(crate) fn without_first_move(self) -> Option<Self> {
        (self.genre == Genre::Helpmate && !self.is_half).then_some(Self { is_half: true, ..self })
    }
}

impl FromStr for Stipulation {
    type Err = StipulationError;

    fn from_str(text: &str) -> Result<Self, StipulationError> {
        let unknown = || StipulationError::Unknown(excerpt(text));
        // Magazines print a dagger for the mate sign, and many a comma in a half move.
        let plain = text.trim().to_lowercase().replace(['‡', '≠'], "#").replace(',', ".");
        let (prefix, length) = plain.split_once(['#', '=']).ok_or_else(unknown)?;
        let aim = if plain.contains('#') { Aim::Mate } else { Aim::Stalemate };
        let genre = match prefix.replace(['-', '.', '–'], "").trim() {
            "" => Genre::Direct,
            "s" => Genre::Selfmate,
            "r" => Genre::Reflexmate,
            "h" => Genre::Helpmate,
            "serh" | "sh" => Genre::SeriesHelpmate,
            "ser" => Genre::Series,
            _ => return Err(unknown()),
        };
        let half = length.strip_suffix(".5").filter(|_| genre == Genre::Helpmate);
        let digits = half.unwrap_or(length).trim_start();
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(unknown());
        }
        let (is_half, longest) = (half.is_some(), genre.longest());
        let moves = digits.parse().ok().and_then(|whole: u8| whole.checked_add(is_half.into()));
        match moves.filter(|moves| (1..=longest).contains(moves)) {
            Some(moves) => Ok(Self { genre, aim, moves, is_half }),
            None => Err(StipulationError::Length { text: excerpt(text), longest }),
        }
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.aim == Aim::Mate { '#' } else { '=' };
        let half = if self.is_half { ".5" } else { "" };
        write!(f, "{}{sign}{}{half}", self.genre.prefix(), self.moves - u8::from(self.is_half))
    }
}
