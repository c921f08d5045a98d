//! Writing a review into its game, and taking an earlier one out.
//!
//! A move's `[%eval]` is ours if a tag says that we have reviewed the game. All else that we add to a
//! move is listed in a receipt, such as `[%reedswitch 4,g1f3/7]`: the glyph, the first move and
//! length of the variation, and `kept` where the move had an evaluation already. Our words follow
//! it. So they are known again after another program has joined or wrapped the comments.

use std::iter::successors;

use reedswitch_chess::{GameTree, NodeId};
use reedswitch_engine::{NAME, Score};

use crate::{MoveReview, Review, Verdict};

const EVAL: &str = "[%eval";
const RECEIPT: &str = "[%reedswitch";
const KEPT: &str = "kept";
/// We sign the first of these that nobody else has.
const SIGNATURES: [&str; 2] = ["Annotator", "Reviewer"];

impl Review {
    /// Adds evaluations, glyphs, comments, better lines and tags to the game that was judged, in
    /// place of those of an earlier review. All else stays.
    pub fn annotate(&self, tree: &mut GameTree) {
        erase_notes(tree);
        let nodes: Vec<NodeId> = tree.main_line().collect();
        for (node, judged) in nodes.into_iter().zip(&self.moves) {
            if tree[node].mv() != judged.mv {
                break;
            }
            write_note(tree, node, judged);
        }
        let is_free = |tree: &GameTree, tag| matches!(tree.tag(tag), None | Some("" | "?"));
        if let Some(opening) = &self.opening {
            for (tag, value) in [("ECO", &opening.eco), ("Opening", &opening.name)] {
                if is_free(tree, tag) {
                    tree.set_tag(tag, value);
                }
            }
        }
        let is_available = |tag: &&'static str| is_free(tree, tag) || is_signed(tree, tag);
        if let Some(tag) = SIGNATURES.into_iter().find(is_available) {
            tree.set_tag(tag, NAME);
        }
    }
}

fn is_signed(tree: &GameTree, tag: &str) -> bool {
    tree.tag(tag).is_some_and(|value| value.split(' ').next() == NAME.split(' ').next())
}

fn write_note(tree: &mut GameTree, node: NodeId, judged: &MoveReview) {
    let (mut parts, mut receipt) = (Vec::new(), Vec::new());
    if tree[node].comments.iter().any(|comment| comment.contains(EVAL)) {
        receipt.push(KEPT.to_owned());
    } else {
        parts.push(match judged.eval() {
            Score::Centipawns(score) => format!("{EVAL} {:.2}]", f64::from(score) / 100.0),
            Score::Mate(moves) => format!("{EVAL} #{moves}]"),
        });
    }
    if let Some(glyph) = judged.verdict.map(Verdict::glyph)
        && !tree[node].glyphs.contains(&glyph)
    {
        tree[node].glyphs.push(glyph);
        receipt.push(glyph.to_string());
    }
    let line = judged.better_line();
    if let (Some(parent), Some(&best)) = (tree[node].parent(), line.first())
        && tree[parent].children().iter().all(|&known| tree[known].mv() != best)
    {
        tree.add_line(parent, line);
        receipt.push(format!("{}/{}", best.uci(true), line.len()));
    }
    let words = judged.comment();
    if words.is_some() || !receipt.is_empty() {
        parts.push(format!("{}]", format!("{RECEIPT} {}", receipt.join(",")).trim_end()));
    }
    parts.extend(words);
    tree[node].comments.push(parts.join(" "));
}

/// Takes out what [`Review::annotate`] wrote into the moves. A variation of ours stays if someone has
/// changed it since.
pub fn erase_notes(tree: &mut GameTree) {
    let was_reviewed = SIGNATURES.iter().any(|tag| is_signed(tree, tag));
    for node in tree.main_line().collect::<Vec<_>>() {
        let receipt = cut_command(&mut tree[node].comments, RECEIPT, after_our_words);
        let items: Vec<&str> = receipt.iter().flat_map(|it| it.split(',')).map(str::trim).collect();
        if (was_reviewed || receipt.is_some()) && !items.contains(&KEPT) {
            cut_command(&mut tree[node].comments, EVAL, |rest| rest);
        }
        for item in items {
            if let Ok(ours) = item.parse::<u8>() {
                tree[node].glyphs.retain(|&glyph| glyph != ours);
            } else if let Some(variation) = untouched_variation(tree, node, item) {
                tree.remove(variation);
            }
        }
    }
}

/// Removes the last such command and as much of what follows it as `skip` passes over, and returns
/// the command's operand.
fn cut_command(comments: &mut Vec<String>, name: &str, skip: fn(&str) -> &str) -> Option<String> {
    let index = comments.iter().rposition(|comment| comment.contains(name))?;
    let (before, command) = comments[index].rsplit_once(name)?;
    let (operand, after) = command.split_once(']')?;
    let operand = operand.to_owned();
    match format!("{} {}", before.trim_end(), skip(after).trim_start()).trim() {
        "" => drop(comments.remove(index)),
        rest => rest.clone_into(&mut comments[index]),
    }
    Some(operand)
}

/// Passes over a [`MoveReview::comment`], however it is wrapped.
fn after_our_words(text: &str) -> &str {
    let (sentences, ending) = match text.split_whitespace().next().unwrap_or_default() {
        "The" => (1, "move."),
        "This" => (2, "best."),
        word if Verdict::ALL.iter().any(|it| word.starts_with(&it.to_string())) => (2, "best."),
        _ => return text,
    };
    let end = text.match_indices('.').nth(sentences - 1).map(|(at, _)| text.split_at(at + 1));
    end.filter(|(ours, _)| ours.ends_with(ending)).map_or(text, |(_, rest)| rest)
}

/// The alternative to `node` that a receipt's item describes, if it is still bare and of that length.
fn untouched_variation(tree: &GameTree, node: NodeId, item: &str) -> Option<NodeId> {
    let (first, length) = item.split_once('/')?;
    let mut others = tree[tree[node].parent()?].children().iter().skip(1).copied();
    let start = others.rfind(|&other| tree[other].mv().uci(true) == first)?;
    let line: Vec<_> =
        successors(Some(&tree[start]), |it| Some(&tree[*it.children().first()?])).collect();
    let is_bare = line.iter().all(|it| {
        let has_notes = it.introduction.len() + it.comments.len() + it.glyphs.len() > 0;
        !has_notes && it.children().len() <= 1
    });
    (is_bare && length.parse() == Ok(line.len())).then_some(start)
}
