//! `set`: the engine's options and the person's preferences, under one command.

use reedswitch_chess::excerpt;
use reedswitch_engine::{OPTIONS, OptionKind, Options, Setting};

use super::preferences::{PREFERENCES, Preference};
use super::{Answer, Terminal, commands};
use crate::input::first_word;

/// The names that `set` takes.
pub(super) fn setting_names() -> impl Iterator<Item = &'static str> {
    let preferences = PREFERENCES.iter().map(|preference| preference.name);
    preferences.chain(OPTIONS.iter().map(|spec| spec.name))
}

/// Splits the arguments of `set` after a known name, which may have spaces or do without them.
pub(super) fn split_setting(text: &str) -> Option<(&'static str, &str)> {
    let squeezed = |text: &str| text.replace(' ', "").to_ascii_lowercase();
    let longest = setting_names().map(str::len).max().unwrap_or(0);
    let ends = text.match_indices([' ', '=']).map(|(end, _)| end).chain([text.len()]);
    ends.take_while(|&end| end <= longest).find_map(|end| {
        let name = setting_names().find(|name| squeezed(name) == squeezed(&text[..end]))?;
        Some((name, text[end..].trim_start().trim_start_matches('=').trim_start()))
    })
}

impl Terminal {
    pub(super) fn change(&mut self, settings: &[Setting]) -> Answer {
        let pace = |options: &Options| (options.level(), options.time_control());
        for setting in settings {
            let before = pace(self.session.options());
            self.view.say_all(self.session.set(setting)?);
            if pace(self.session.options()) != before {
                self.wind_clocks();
            }
        }
        Ok(())
    }

    pub(super) fn change_one(&mut self, name: &str, value: &str) -> Answer {
        self.change(&[Setting::new(name, value).map_err(|error| format!("{error}."))?])
    }

    pub(super) fn set(&mut self, arguments: &str) -> Answer {
        if arguments.is_empty() {
            self.list_settings();
            return Ok(());
        }
        let (name, value) = split_setting(arguments).ok_or_else(|| {
            let (word, _) = first_word(arguments);
            let guess = commands::suggestion(word, setting_names());
            format!("There is no setting '{}'; 'set' lists them.{guess}", excerpt(word))
        })?;
        let spec = OPTIONS.iter().find(|spec| spec.name == name);
        if spec.is_some_and(|spec| spec.kind == OptionKind::Button) {
            self.change_one(name, value)?;
            self.view.say(&format!("{name}: done."));
            return Ok(());
        }
        let preference = Preference::named(name).filter(|_| spec.is_none());
        let help = match preference {
            _ if value.is_empty() => spec.map(|spec| spec.help).or(preference.map(|p| p.help)),
            Some(preference) => self.prefer(preference, value).map(|()| None)?,
            None => self.change_one(name, value).map(|()| None)?,
        };
        let text = format!("{name} is {}. {}", self.setting_value(name), help.unwrap_or_default());
        self.view.say(text.trim_end());
        Ok(())
    }

    pub(super) fn prefer(&mut self, preference: &Preference, text: &str) -> Answer {
        let value = preference.read(text)?;
        if preference.name == "voice" && value != "off" {
            self.voice.wake()?;
        }
        self.preferences.set(preference.name, value);
        Ok(())
    }

    fn setting_value(&self, name: &str) -> String {
        let value = self.session.value(name) + self.preferences.get(name);
        if value.is_empty() { "<empty>".to_owned() } else { value }
    }

    fn list_settings(&mut self) {
        let has_value = |name: &&str| *name != "Clear Hash";
        let entry = |name| format!("{name:<19}{:<17}", self.setting_value(name));
        let entries: Vec<String> = setting_names().filter(has_value).map(entry).collect();
        let rows = entries.chunks(2).map(|pair| pair.join(" ").trim_end().to_owned());
        let advice = "'set NAME' explains a setting, and 'set NAME VALUE' changes it.".to_owned();
        self.view.list([advice].into_iter().chain(rows).collect());
    }
}
