//! A game of chess with someone.
