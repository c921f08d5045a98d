//! The numbers of the selective search. Margins are in the evaluation's units, exchange
//! thresholds in centipawns, depths in plies and reductions in [`PLY`]ths of a ply.

/// One ply of reduction.
pub(super) const PLY: i32 = 1024;

#[cfg(not(feature = "tune"))]
macro_rules! params {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)+) => {
        /// None: they are constants.
        pub(crate) const TUNABLE: &[(&str, i32)] = &[];

        pub(crate) fn use_on_this_thread(_: impl Iterator<Item = (usize, i32)>) {}

        pub(super) fn begin_search() {}

        $(
            $(#[$doc])*
            #[inline(always)]
            pub(super) const fn $name() -> i32 {
                $value
            }
        )+
    };
}

/// The options' values belong to the process, not to one engine. A thread may have its own instead.
#[cfg(feature = "tune")]
macro_rules! params {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)+) => {
        use std::cell::Cell;
        use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

        /// Each parameter's name and default.
        pub(crate) const TUNABLE: &[(&str, i32)] = &[$((stringify!($name), $value)),+];
        static VALUES: [AtomicI32; TUNABLE.len()] = [$(AtomicI32::new($value)),+];

        thread_local! {
            static IN_USE: [Cell<i32>; TUNABLE.len()] = const { [$(Cell::new($value)),+] };
            static HAS_OWN: Cell<bool> = const { Cell::new(false) };
        }

        /// Gives this thread the defaults with some changes, each at its place in `TUNABLE`.
        pub(crate) fn use_on_this_thread(changes: impl Iterator<Item = (usize, i32)>) {
            HAS_OWN.set(true);
            let defaults = TUNABLE.iter().map(|parameter| parameter.1).enumerate();
            IN_USE.with(|values| defaults.chain(changes).for_each(|(at, value)| values[at].set(value)));
        }

        pub(super) fn begin_search() {
            if !HAS_OWN.get() {
                IN_USE.with(|own| own.iter().zip(&VALUES).for_each(|(own, it)| own.set(it.load(Relaxed))));
            }
        }

        #[allow(non_camel_case_types)]
        enum Index { $($name),+ }

        /// Changes the parameter that a setting names, if it names one.
        pub(crate) fn tune(setting: &crate::Setting) {
            let index = TUNABLE.iter().position(|&(name, _)| name == setting.name());
            if let (Some(index), Ok(value)) = (index, setting.value().parse()) {
                VALUES[index].store(value, Relaxed);
            }
        }

        $(
            $(#[$doc])*
            #[inline(always)]
            pub(super) fn $name() -> i32 {
                IN_USE.with(|values| values[Index::$name as usize].get())
            }
        )+
    };
}

params! {
    aspiration_depth = 4;
    aspiration_window = 16;
    /// In percent, after each miss.
    aspiration_growth = 145;
    /// A large value moves more between iterations: its square over this widens the window.
    aspiration_value_divisor = 12_000;

    /// Near the fifty-move limit a stored value may ignore the draw.
    hash_cutoff_halfmove_limit = 90;
    /// Networks are trained for the default.
    fading_halfmoves = crate::network::FADING_HALFMOVES;

    hindsight_extension_reduction = 3;
    hindsight_reduction_margin = 100;

    reverse_futility_depth = 9;
    reverse_futility_margin = 54;
    /// Added to the margin for each ply.
    reverse_futility_growth = 6;
    reverse_futility_improving = 58;
    reverse_futility_floor = 18;

    /// From these depths a king hunt is searched whatever the evaluation says.
    hunted_depth = 2;
    hunting_depth = 4;
    /// A side that is sure of this much may as well look for a mate.
    hunting_lead = 400;

    /// Once a mate is known, a quicker one that needs a quiet move is looked for only with more
    /// depth left than this.
    quicker_mate_depth = 6;

    razoring_depth = 1;
    razoring_margin = 360;

    null_move_depth = 3;
    /// The lead over beta that the evaluation needs, less the next two.
    null_move_margin = 130;
    null_move_margin_per_ply = 14;
    null_move_improving = 30;
    null_move_reduction = 5;
    null_move_depth_divisor = 3;
    null_move_lead_divisor = 175;
    null_move_lead_limit = 3;
    /// From this depth a cut-off is confirmed by a search without passes, against zugzwang.
    null_move_verify_depth = 14;

    probcut_depth = 5;
    probcut_reduction = 4;
    probcut_margin = 190;
    probcut_improving = 45;
    hash_probcut_margin = 280;
    hash_probcut_depth_margin = 3;

    internal_reduction_depth = 4;

    unpruned_pv_plies = 2;
    /// A node this far above beta counts as improving when its moves are pruned and reduced.
    improving_lead = 30;
    late_move_base = 4;
    /// In sixteenths, times the square of the depth.
    late_move_growth = 17;
    likely_depth_for_cut_node = 500;
    likely_depth_for_improving = 400;
    futility_depth = 8;
    futility_base = 80;
    futility_margin = 76;
    futility_history_divisor = 200;
    noisy_futility_depth = 5;
    noisy_futility_base = 120;
    noisy_futility_margin = 110;
    history_pruning_depth = 5;
    history_pruning_margin = 4500;
    quiet_exchange_margin = 22;
    noisy_exchange_margin = 103;
    noisy_exchange_history_divisor = 64;
    /// A capture is tried early if its exchange loses no more than its history over this.
    good_capture_history_divisor = 80;

    singular_depth = 5;
    singular_hash_depth_margin = 3;
    /// In sixteenths for each ply of depth.
    singular_margin = 15;
    double_extension_margin = 17;
    triple_extension_margin = 85;
    shallow_singular_margin = 25;

    reduction_base = 860;
    /// Times the logarithms of the depth and of the move's number.
    reduction_slope = 440;
    reduction_for_noisy = 1150;
    reduction_for_check = 1600;
    reduction_for_pv = 850;
    reduction_for_root = 1000;
    reduction_for_former_pv = 700;
    reduction_for_cut_node = 1600;
    reduction_for_worsening = 650;
    reduction_for_noisy_hash_move = 750;
    reduction_for_easy_cutoffs = 750;
    /// A child that has failed high more often than this is easy to refute.
    easy_cutoff_count = 2;
    reduction_for_killer = 760;
    reduction_for_low_hash_value = 600;
    reduction_for_deep_hash_entry = 600;
    /// For each unit that the node is below alpha, up to the next.
    reduction_per_shortfall = 4;
    reduction_for_shortfall = 600;
    reduction_history_divisor = 12;
    reduction_per_correction = 7;
    /// Without a hash move, a first move loses a ply if a later one would lose more than this.
    first_move_reduction = 2600;
    deeper_margin = 36;
    shallower_margin = 9;

    quiescence_futility_margin = 160;
    quiescence_exchange_margin = 33;
    quiescence_move_limit = 2;
    /// After this many plies only one recapture is tried.
    quiescence_plies = 4;

    bonus_per_ply = 300;
    bonus_offset = 110;
    bonus_limit = 2300;
    malus_per_ply = 290;
    malus_offset = 99;
    malus_limit = 2050;
    /// A quiet move's malus has fallen to about half after this many others.
    malus_fading = 5;
    /// A move that beats beta by this much gets the bonus of one more ply.
    surprise_margin = 70;
    /// From this depth even an expected failure to refute a move earns that move a bonus.
    expected_failure_depth = 4;
    /// How strongly a change in the evaluation teaches the history of the move that made it.
    eval_swing_factor = 6;
    eval_swing_limit = 650;
    /// What a move loses merely by handing over the turn.
    eval_swing_tempo = 25;
    /// Added to the order of a quiet check that loses nothing.
    check_order_bonus = 16_000;
    /// Added for each pawn's worth that a quiet move takes out of the reach of a lesser man.
    escape_order_bonus = 2200;

    /// Out of 128, as are the next four.
    pawn_correction_weight = 57;
    piece_correction_weight = 44;
    minor_correction_weight = 34;
    major_correction_weight = 28;
    sequence_correction_weight = 56;
}
