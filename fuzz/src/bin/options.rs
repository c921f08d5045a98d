//! Options, time controls, the levels of `play` and the arguments of `genfens`.
#![no_main]

use libfuzzer_sys::fuzz_target;
use reedswitch_bench::Genfens;
use reedswitch_engine::{OPTIONS, Options, Setting, TimeControl};
use reedswitch_protocol::LevelChoice;

fuzz_target!(|text: &str| {
    let _ = (text.parse::<LevelChoice>(), text.parse::<Genfens>());
    if let Ok(control) = text.parse::<TimeControl>() {
        assert!((0..4).all(|index| control.period(index).moves_to_go != Some(0)));
    }
    let as_value = OPTIONS.iter().map(|spec| Setting::new(spec.name, text));
    let mut options = Options::default();
    for setting in as_value.chain([text.parse()]).flatten() {
        options.apply(&setting);
        // A saved game keeps its settings in this form.
        let again: Setting = setting.to_string().parse().unwrap();
        assert_eq!((again.name(), again.warning()), (setting.name(), None));
    }
});
