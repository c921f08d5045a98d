//! Gradient descent with Adam's step sizes.

const MOMENTUM_DECAY: f32 = 0.9;
const SCALE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Keeps the means of a parameter with no slope from fading into the subnormal numbers, on which
/// some processors are a hundred times slower. It is far below `EPSILON`, so it moves nothing.
const FAINT_SLOPE: f32 = 1e-14;

/// Takes a slope into a parameter's running means of it and of its square, and returns the
/// direction uphill: about 1 at most.
#[inline(always)]
pub(crate) fn uphill(slope: f32, momentum: &mut f32, scale: &mut f32) -> f32 {
    let slope = slope + FAINT_SLOPE;
    *momentum += (1.0 - MOMENTUM_DECAY) * (slope - *momentum);
    *scale += (1.0 - SCALE_DECAY) * (slope * slope - *scale);
    *momentum / (scale.sqrt() + EPSILON)
}

/// The rate for the step with this number, from 1: both means start at zero, and would be too
/// small for a while.
pub(crate) fn corrected(rate: f32, step: i32) -> f32 {
    rate * (1.0 - SCALE_DECAY.powi(step)).sqrt() / (1.0 - MOMENTUM_DECAY.powi(step))
}

/// For parameters that need nothing more.
pub(crate) struct Adam {
    means: Vec<[f32; 2]>,
    pub(crate) steps: i32,
}

impl Adam {
    pub(crate) fn new(parameters: usize) -> Self {
        Self { means: vec![[0.0; 2]; parameters], steps: 0 }
    }

    /// Moves each parameter downhill by about `rate` at most.
    pub(crate) fn step(&mut self, parameters: &mut [f32], gradient: &[f32], rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let rate = corrected(rate, self.steps);
        for ((parameter, &slope), [momentum, scale]) in
            parameters.iter_mut().zip(gradient).zip(&mut self.means)
        {
            *parameter -= rate * uphill(slope, momentum, scale);
        }
    }
}

/// Falls smoothly from 1 to 0 as `progress` runs from 0 to 1.
pub(crate) fn cosine_decay(progress: f32) -> f32 {
    f32::midpoint(1.0, (std::f32::consts::PI * progress).cos())
}
