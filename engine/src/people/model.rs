//! The model: a network, `inputs -> 64 -> 32 -> 1`, that gives each move its appeal, and a table of
//! popular opening positions that adds to it. The chances of the moves are the softmax of that.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::{Candidate, Scene};

/// The size of the first hidden layer.
pub const WIDE: usize = 64;
/// The size of the second.
pub const NARROW: usize = 32;

/// A number for each unit of the first hidden layer.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [f32; WIDE]);

impl Row {
    /// Adds a multiple of another.
    #[inline(always)]
    pub fn add(&mut self, other: &Self, times: f32) {
        for unit in 0..WIDE {
            self.0[unit] += other.0[unit] * times;
        }
    }
}

/// The weights that every move uses.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Head {
    /// Added to the first layer in proportion to the rating.
    pub by_rating: Row,
    pub hidden: [[f32; NARROW]; WIDE],
    pub biases: [f32; NARROW],
    pub output: [f32; NARROW],
    pub output_by_rating: [f32; NARROW],
}

/// All that gradient descent fits.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// One for each input.
    pub rows: Vec<Row>,
    /// The later layers.
    pub head: Box<Head>,
    /// For each opening position, its appeal and how that changes with the rating.
    pub openings: Vec<[f32; 2]>,
}

/// The network's units for one move.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Activity {
    pub wide: Row,
    pub narrow: [f32; NARROW],
    pub opening: Option<usize>,
    pub appeal: f32,
}

/// A move, and the log of its chance but for a constant.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Impression {
    pub candidate: Candidate,
    pub appeal: f32,
}

/// How people play.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The network's and the openings'.
    pub weights: Weights,
    /// The names of the opening positions, in rising order.
    pub openings: Vec<u32>,
    /// How much people of each of [`Self::CARE_RATINGS`] mind what a search finds.
    pub care: [f32; 3],
}

impl Weights {
    /// All zeros.
    pub fn new(inputs: usize, openings: usize) -> Self {
        let (rows, openings) = (vec![Row::zeroed(); inputs], vec![[0.0; 2]; openings]);
        Self { rows, head: bytemuck::zeroed_box(), openings }
    }

    /// The three fields as plain numbers.
    pub fn parts(&mut self) -> [&mut [f32]; 3] {
        [
            bytemuck::cast_slice_mut(&mut self.rows),
            bytemuck::cast_slice_mut(std::slice::from_mut(&mut *self.head)),
            self.openings.as_flattened_mut(),
        ]
    }
}

impl Model {
    /// The ratings at which the care is calibrated.
    pub const CARE_RATINGS: [u32; 3] = [1000, 1500, 2000];

    /// The model in the binary.
    #[allow(clippy::missing_panics_doc)] // A test has checked it.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Model> = LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../../networks/people.rsppl"))
                .expect("the embedded model of people is whole")
        });
        &BUILT_IN
    }

    /// A rating as the network takes it. There are too few games to go by above 2400.
    pub fn standing(elo: u32) -> f32 {
        (elo.min(2400) as f32 - 1500.0) / 400.0
    }

    /// How each legal move strikes a person of this rating.
    pub fn impressions(&self, scene: &Scene, elo: u32) -> Vec<Impression> {
        let mut activities = Vec::new();
        self.activate(scene, Self::standing(elo), &mut activities);
        let impression =
            |(&candidate, it): (&Candidate, &Activity)| Impression { candidate, appeal: it.appeal };
        scene.candidates.iter().zip(&activities).map(impression).collect()
    }

    /// Runs the network on each move.
    #[inline(always)]
    pub fn activate(&self, scene: &Scene, standing: f32, activities: &mut Vec<Activity>) {
        let Weights { rows, head, openings } = &self.weights;
        let mut shared = Row::zeroed();
        shared.add(&head.by_rating, standing);
        for &input in &scene.shared {
            shared.add(&rows[usize::from(input)], 1.0);
        }
        activities.clear();
        for (index, candidate) in scene.candidates.iter().enumerate() {
            let mut sum = shared;
            for &input in scene.own(index) {
                sum.add(&rows[usize::from(input)], 1.0);
            }
            let mut wide = Row::zeroed();
            for unit in 0..WIDE {
                wide.0[unit] = sum.0[unit].max(0.0);
            }
            let (narrow, mut appeal) = head.finish(&wide, standing);
            let opening = Some(candidate.opening)
                .filter(|&name| name != 0)
                .and_then(|name| self.openings.binary_search(&name).ok());
            if let Some(opening) = opening {
                appeal += openings[opening][0] + openings[opening][1] * standing;
            }
            activities.push(Activity { wide, narrow, opening, appeal });
        }
    }
}

impl Head {
    /// The second hidden layer and the output.
    #[inline(always)]
    fn finish(&self, wide: &Row, standing: f32) -> ([f32; NARROW], f32) {
        const LANES: usize = 8;
        let mut narrow = self.biases;
        for (weights, &input) in self.hidden.iter().zip(&wide.0) {
            for unit in 0..NARROW {
                narrow[unit] += weights[unit] * input;
            }
        }
        let mut terms = [0.0; NARROW];
        for unit in 0..NARROW {
            narrow[unit] = narrow[unit].max(0.0);
            terms[unit] =
                narrow[unit] * (self.output[unit] + self.output_by_rating[unit] * standing);
        }
        // Sums side by side, which the compiler may not arrange for itself with floats.
        let mut sums = [0.0; LANES];
        for chunk in terms.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                sums[lane] += chunk[lane];
            }
        }
        (narrow, sums.iter().sum())
    }
}

/// Turns appeals into chances.
pub fn softmax(appeals: &mut [f32]) {
    let most = appeals.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for appeal in &mut *appeals {
        *appeal = (*appeal - most).exp();
        total += *appeal;
    }
    for appeal in appeals {
        *appeal /= total;
    }
}
