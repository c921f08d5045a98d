//! What a page may ask for, as JSON: `{"look":"play"}`, `{"play":"hint"}`.

use serde::{Deserialize, Serialize};

use super::{analyse, play, review, solve};

/// What a page shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum View {
    Play,
    Analyse,
    Review,
    Solve,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Request {
    /// The page now shows this view, or none while a position is being edited.
    Look(Option<View>),
    /// Opens one view's game or position in another. A page steps through Play and Review by
    /// itself, so it tells at which `ply` it is.
    Carry {
        from: View,
        to: View,
        ply: Option<usize>,
    },
    /// Lists the earlier games and analyses.
    Earlier,
    /// Opens one of that list.
    Recall {
        key: usize,
        to: View,
    },
    Play(play::Request),
    Analyse(analyse::Request),
    Review(review::Request),
    Solve(solve::Request),
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) enum Download {
    #[serde(rename = "game.pgn")]
    Game,
    #[serde(rename = "analysis.pgn")]
    Analysis,
    #[serde(rename = "review.pgn")]
    Review,
    #[serde(rename = "review.html")]
    Report,
    #[serde(rename = "puzzles.epd")]
    Puzzles,
}
