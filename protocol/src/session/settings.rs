//! The engine's options as a session sees them: the user's, over the front end's own defaults.

use std::sync::mpsc;

use reedswitch_engine::{Engine, OPTIONS, OptionSpec, Options, Setting};

use super::Session;
use crate::Host;

impl Session {
    pub(crate) fn options(&self) -> &Options {
        &self.host.options
    }

    /// The value in force of the option with this exact name.
    pub(crate) fn value(&self, name: &str) -> String {
        let mut settings = self.options().chosen().iter().chain(&self.presets);
        let setting = settings.find(|setting| setting.name() == name).cloned();
        let setting = setting.or_else(|| self.options().get(name));
        setting.map(|setting| setting.value().to_owned()).unwrap_or_default()
    }

    pub(crate) fn is_on(&self, name: &str) -> bool {
        self.value(name) == "true"
    }

    /// Changes an option, and returns what the user should be told. On an error nothing changes.
    pub(crate) fn set(&mut self, setting: &Setting) -> Result<Vec<String>, String> {
        let mut options = self.options().clone();
        options.apply(setting);
        self.host.output.log_to(options.debug_log_file())?;
        let notices = self.tell_engine(setting.clone())?;
        let pace = |options: &Options| (options.level(), options.time_control());
        if pace(&options) != pace(self.options()) {
            self.clocks.level = None;
        }
        self.host.options = options;
        Ok(setting.warning().into_iter().chain(notices).collect())
    }

    /// [`set`](Self::set), for a name and a value that have yet to be checked.
    pub(crate) fn set_named(&mut self, name: &str, value: &str) -> Result<Vec<String>, String> {
        self.set(&Setting::new(name, value).map_err(|error| error.to_string())?)
    }

    /// Switches a check option on for this session, unless the user says otherwise.
    pub(crate) fn preset(&mut self, name: &str) {
        if let Ok(setting) = Setting::new(name, "true")
            && (self.is_chosen(name) || self.tell_engine(setting.clone()).is_ok())
        {
            self.presets.push(setting);
        }
    }

    /// Puts every option back to its default.
    pub(crate) fn reset_options(&mut self) -> Result<(), String> {
        let defaults = OPTIONS.iter().map(OptionSpec::default_setting);
        for setting in defaults.chain(self.presets.clone()) {
            self.set(&setting)?;
        }
        self.host.options = Options::new();
        Ok(())
    }

    /// Gives the engine up, with the user's options and no others.
    pub(crate) fn into_host(mut self) -> Host {
        self.abandon_search();
        for preset in &self.presets {
            if let Some(setting) = self.options().get(preset.name()) {
                self.host.runner.queue(move |engine| drop(engine.set(&setting)));
            }
        }
        self.host
    }

    fn is_chosen(&self, name: &str) -> bool {
        self.options().chosen().iter().any(|setting| setting.name() == name)
    }

    pub(super) fn tell_engine(&mut self, setting: Setting) -> Result<Vec<String>, String> {
        let outcome = self.ask(move |engine| {
            let notices = engine.set(&setting).map_err(|error| error.to_string())?;
            engine.get_ready();
            Ok(notices)
        });
        outcome.unwrap_or_else(|| Err("the engine has stopped".to_owned()))
    }

    /// Abandons the search and waits for the engine's answer; none if its thread has died.
    pub(super) fn ask<T: Send + 'static>(
        &mut self,
        question: impl FnOnce(&mut Engine) -> T + Send + 'static,
    ) -> Option<T> {
        self.abandon_search();
        let (sender, answer) = mpsc::channel();
        self.host.runner.queue(move |engine| drop(sender.send(question(engine))));
        answer.recv().ok()
    }
}
