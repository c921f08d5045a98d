//! What Reedswitch needs that knows no chess.
