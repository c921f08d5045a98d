//! `set`: the engine's options and the person's preferences, under one command.

use reedswitch_base::dialogue::{first_word, suggestion};
use reedswitch_chess::excerpt;
use reedswitch_engine::{OPTIONS, OptionKind, Setting};
use reedswitch_session::{Command, PREFERENCES, Preference};

use crate::{Answer, Terminal};

/// The names that `set` takes.
pub(crate) fn setting_names() -> impl Iterator<Item = &'static str> {
    let preferences = PREFERENCES.iter().map(|preference| preference.name);
    preferences.chain(OPTIONS.iter().map(|spec| spec.name))
}

/// Splits the arguments of `set` after a known name, which may have spaces or do without them.
pub(crate) fn split_setting(text: &str) -> Option<(&'static str, &str)> {
    let squeezed = |text: &str| text.replace(' ', "").to_ascii_lowercase();
    let longest = setting_names().map(str::len).max().unwrap_or(0);
    let ends = text.match_indices([' ', '=']).map(|(end, _)| end).chain([text.len()]);
    ends.take_while(|&end| end <= longest).find_map(|end| {
        let name = setting_names().find(|name| squeezed(name) == squeezed(&text[..end]))?;
        Some((name, text[end..].trim_start().trim_start_matches('=').trim_start()))
    })
}

impl Terminal {
    fn change(&mut self, name: &str, value: &str) -> Answer {
        self.order(Command::Set(Setting::new(name, value).map_err(|error| format!("{error}."))?))
    }

    pub(crate) fn set(&mut self, arguments: &str) -> Answer {
        if arguments.is_empty() {
            self.list_settings();
            return Ok(());
        }
        let (name, value) = split_setting(arguments).ok_or_else(|| {
            let (word, _) = first_word(arguments);
            let guess = suggestion(word, setting_names());
            format!("There is no setting '{}'; 'set' lists them.{guess}", excerpt(word))
        })?;
        let spec = OPTIONS.iter().find(|spec| spec.name == name);
        if spec.is_some_and(|spec| spec.kind == OptionKind::Button) {
            self.change(name, value)?;
            self.view.say(&format!("{name}: done."));
            return Ok(());
        }
        let preference = Preference::named(name).filter(|_| spec.is_none());
        let help = match preference {
            _ if value.is_empty() => spec.map(|spec| spec.help).or(preference.map(|p| p.help)),
            Some(_) => self.prefer(name, value).map(|()| None)?,
            None => self.change(name, value).map(|()| None)?,
        };
        let text = format!("{name} is {}. {}", self.setting_value(name), help.unwrap_or_default());
        self.view.say(text.trim_end());
        Ok(())
    }

    pub(crate) fn prefer(&mut self, name: &str, text: &str) -> Answer {
        let preference =
            Preference::named(name).ok_or_else(|| format!("There is no setting '{name}'."))?;
        let value = preference.read(text)?;
        if preference.name == "voice" && value != "off" {
            self.voice.wake()?;
        }
        self.order(Command::Prefer(preference, value.to_owned()))
    }

    pub(crate) fn preference(&self, name: &str) -> &'static str {
        let preferences = self.session.preferences();
        // On a screen each thought replaces the last, but a pipe would be flooded.
        if name == "thinking" && !self.view.is_screen() {
            return preferences.chosen(name).unwrap_or("off");
        }
        preferences.get(name)
    }

    pub(crate) fn prefers(&self, name: &str, value: &str) -> bool {
        self.preference(name) == value
    }

    fn setting_value(&self, name: &str) -> String {
        let option = self.session.options().get(name);
        let value = option.as_ref().map_or_else(|| self.preference(name), Setting::value);
        if value.is_empty() { "<empty>" } else { value }.to_owned()
    }

    fn list_settings(&mut self) {
        let has_value = |name: &&str| {
            !OPTIONS.iter().any(|spec| spec.name == *name && spec.kind == OptionKind::Button)
        };
        let entry = |name| format!("{name:<19}{:<17}", self.setting_value(name));
        let entries: Vec<String> = setting_names().filter(has_value).map(entry).collect();
        let rows = entries.chunks(2).map(|pair| pair.join(" ").trim_end().to_owned());
        let advice = "'set NAME' explains a setting, and 'set NAME VALUE' changes it.".to_owned();
        self.view.list([advice].into_iter().chain(rows).collect());
    }
}
