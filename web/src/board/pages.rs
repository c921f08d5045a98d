//! The pages that are open, and what they have been told.
//!
//! The state is sent as named topics, each whole and only when it differs from the last time. So a
//! page that has just opened needs the latest of each, and nothing else.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::mpsc::Sender;

use super::Answer;
use super::request::View;

/// The view of a page that has gone counts for this long, so that a reload restarts no search.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PageId(pub(super) u64);

struct Page {
    outbox: Sender<String>,
    view: Option<View>,
    is_new: bool,
    answers: Vec<Value>,
}

#[derive(Default)]
pub(super) struct Pages {
    open: BTreeMap<PageId, Page>,
    lingering: Vec<(View, Instant)>,
    /// Each as JSON.
    topics: BTreeMap<&'static str, String>,
    changed: Vec<&'static str>,
    /// What is told once, and is no part of the state. It waits for a page if there is none.
    news: Vec<Value>,
}

impl Pages {
    pub(super) fn join(&mut self, id: PageId, outbox: Sender<String>) {
        self.open.insert(id, Page { outbox, view: None, is_new: true, answers: Vec::new() });
    }

    pub(super) fn leave(&mut self, id: PageId, now: Instant) {
        self.lingering.retain(|&(_, until)| until > now);
        let view = self.open.remove(&id).and_then(|page| page.view);
        self.lingering.extend(view.map(|view| (view, now + GRACE)));
    }

    pub(super) fn look(&mut self, id: PageId, view: Option<View>) {
        self.lingering.clear();
        self.open.entry(id).and_modify(|page| page.view = view);
    }

    pub(super) fn is_watched(&self, view: View, now: Instant) -> bool {
        self.open.values().any(|page| page.view == Some(view))
            || self.lingering.iter().any(|&(left, until)| left == view && until > now)
    }

    pub(super) fn set(&mut self, topic: &'static str, value: &Value) {
        let text = value.to_string();
        if self.topics.get(topic) != Some(&text) {
            self.topics.insert(topic, text);
            self.changed.push(topic);
        }
    }

    pub(super) fn tell(&mut self, news: Value) {
        self.news.push(news);
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.tell(json!({ "text": text.into() }));
    }

    pub(super) fn warn(&mut self, text: impl Into<String>) {
        self.tell(json!({ "text": text.into(), "isWarning": true }));
    }

    /// A page's requests are answered in order, each with the state that it led to.
    pub(super) fn answer(&mut self, id: PageId, answer: Answer<Value>) {
        let answer = answer.map_or_else(|it| json!({ "refusal": it }), |it| json!({ "value": it }));
        self.open.entry(id).and_modify(|page| page.answers.push(answer));
    }

    /// Sends each page one message with all that it lacks.
    pub(super) fn flush(&mut self) {
        let changed = std::mem::take(&mut self.changed);
        if self.open.is_empty() {
            return self.news.retain(|news| news["isWarning"] == true);
        }
        let news = std::mem::take(&mut self.news);
        self.open.retain(|_, page| {
            let is_new = std::mem::take(&mut page.is_new);
            let topics = self.topics.iter().filter(|(topic, _)| is_new || changed.contains(topic));
            let topics: Vec<String> = topics.map(|(name, it)| format!("\"{name}\":{it}")).collect();
            if topics.is_empty() && news.is_empty() && page.answers.is_empty() {
                return true;
            }
            let (news, answers) = (json!(news), json!(std::mem::take(&mut page.answers)));
            let state = topics.join(",");
            let message = format!(r#"{{"state":{{{state}}},"news":{news},"answers":{answers}}}"#);
            page.outbox.try_send(message).is_ok()
        });
    }
}
