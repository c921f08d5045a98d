//! The levels, options and preferences that a page can offer, and their present values.

use reedswitch_engine::{OPTIONS, OptionKind, OptionSpec, Setting};
use reedswitch_session::{LEVELS, LevelEntry, PREFERENCES, Preference, Session};
use serde_json::{Map, Value, json};

use crate::board::Answer;

/// Any other text may be the name of a file, which a page must not be able to give.
const TEXTS_OFFERED: [&str; 1] = ["B3_TimeControl"];
/// These preferences concern a terminal's board, or have a button of their own.
const NOT_LISTED: [&str; 3] = ["autoboard", "pieces", "bottom"];

fn is_offered(spec: &OptionSpec) -> bool {
    !matches!(spec.kind, OptionKind::Text { .. }) || TEXTS_OFFERED.contains(&spec.name)
}

fn offered() -> impl Iterator<Item = &'static OptionSpec> {
    OPTIONS.iter().filter(|spec| is_offered(spec))
}

pub(super) fn read(name: &str, value: &str) -> Answer<Setting> {
    let setting = Setting::new(name, value).map_err(|error| format!("{error}."))?;
    let name = setting.name();
    if offered().any(|spec| spec.name == name) {
        Ok(setting)
    } else {
        Err(format!("{name} is set only on the command line: reedswitch board --option {name}=..."))
    }
}

pub(super) fn catalogue() -> Value {
    let option = |spec: &OptionSpec| {
        let mut entry = match spec.kind {
            OptionKind::Button => json!({ "kind": "button" }),
            OptionKind::Check { .. } => json!({ "kind": "check" }),
            OptionKind::Spin { min, max, .. } => {
                json!({ "kind": "number", "min": min, "max": max })
            }
            OptionKind::Combo { values } => json!({ "kind": "choice", "values": values }),
            OptionKind::Text { .. } => json!({ "kind": "text" }),
        };
        (entry["name"], entry["help"]) = (spec.name.into(), spec.help.into());
        entry
    };
    let preference = |it: &Preference| json!({ "name": it.name, "kind": "choice", "values": it.values, "help": it.help });
    let level = |it: &LevelEntry| json!({ "word": it.word, "argument": it.argument, "meaning": it.meaning });
    let preferences = PREFERENCES.iter().filter(|it| !NOT_LISTED.contains(&it.name));
    json!({
        "levels": LEVELS.iter().map(level).collect::<Vec<_>>(),
        "preferences": preferences.map(preference).collect::<Vec<_>>(),
        "options": offered().map(option).collect::<Vec<_>>(),
    })
}

pub(super) fn values(session: &Session) -> Value {
    let options = offered().filter_map(|spec| session.options().get(spec.name));
    let mut values: Map<_, _> = options.map(|it| (it.name().into(), it.value().into())).collect();
    let preferences = session.preferences();
    values.extend(PREFERENCES.iter().map(|it| (it.name.into(), preferences.get(it.name).into())));
    // A terminal's bell is a nuisance, but a board is expected to click.
    values.insert("bell".into(), preferences.chosen("bell").unwrap_or("on").into());
    values.into()
}

#[test]
fn a_page_cannot_name_a_file_in_any_spelling() {
    let texts = OPTIONS.iter().filter(|spec| matches!(spec.kind, OptionKind::Text { .. }));
    for spec in texts.filter(|spec| spec.name != "B3_TimeControl") {
        for name in [spec.name.to_owned(), spec.name.replace(' ', "").to_lowercase()] {
            assert!(read(&name, "some/file").unwrap_err().contains("command line"), "{name}");
        }
    }
    assert_eq!(read("b3_timecontrol", "40/60").unwrap().value(), "40/60");
}
