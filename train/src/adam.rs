//! Gradient descent with Adam's step sizes.

const MOMENTUM_DECAY: f32 = 0.9;
const SCALE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;

pub(crate) struct Adam {
    /// The running mean of each parameter's slope, and after all those the same of its square.
    pub(crate) means: Vec<f32>,
    pub(crate) steps: i32,
}

impl Adam {
    pub(crate) fn new(parameters: usize) -> Self {
        Self { means: vec![0.0; 2 * parameters], steps: 0 }
    }

    /// Moves each parameter downhill by about `rate` at most.
    #[inline(always)]
    pub(crate) fn step(&mut self, parameters: &mut [f32], gradient: &[f32], rate: f32) {
        self.steps = self.steps.saturating_add(1);
        // Both means start at zero, and would be too small for a while.
        let rate = rate * (1.0 - SCALE_DECAY.powi(self.steps)).sqrt()
            / (1.0 - MOMENTUM_DECAY.powi(self.steps));
        let (momenta, scales) = self.means.split_at_mut(parameters.len());
        for ((parameter, &slope), (momentum, scale)) in
            parameters.iter_mut().zip(gradient).zip(momenta.iter_mut().zip(scales))
        {
            *momentum += (1.0 - MOMENTUM_DECAY) * (slope - *momentum);
            *scale += (1.0 - SCALE_DECAY) * (slope * slope - *scale);
            *parameter -= rate * *momentum / (scale.sqrt() + EPSILON);
        }
    }
}

/// Falls smoothly from 1 to 0 as `progress` runs from 0 to 1.
pub(crate) fn cosine_decay(progress: f32) -> f32 {
    f32::midpoint(1.0, (std::f32::consts::PI * progress).cos())
}
