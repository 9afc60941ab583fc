//! Means and shares with their 95 % intervals.
//!
//! The unit of each sample is a mission. Its runs share a route, so they are not independent: they
//! give one number together, and only the count of missions narrows an interval.

use distrs::{Normal, StudentsT};
use serde::Serialize;

/// The upper quantile of a two-sided interval of 95 %.
const QUANTILE: f64 = 0.975;

/// A mean or a share. Where a number is missing, `reason` says why.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean, or the share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    /// The ends of its 95 % interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// The count of missions in the sample.
    pub missions: usize,
    /// Why there is no mean, or no interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
}

impl Estimate {
    const NONE: Self =
        Self { mean: None, interval: None, missions: 0, reason: Some("no run gives a value") };

    /// The mean of one value for each mission, with Student's t interval.
    pub fn mean(values: &[f64]) -> Self {
        let (missions, count) = (values.len(), values.len() as f64);
        let Some(mean) = average(values.iter().copied()) else { return Self::NONE };
        if missions == 1 {
            let reason = Some("one mission gives no interval");
            return Self { mean: Some(mean), interval: None, missions, reason };
        }
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let half = StudentsT::ppf(QUANTILE, count - 1.0) * (squares / (count - 1.0) / count).sqrt();
        let interval = Some([mean - half, mean + half]);
        Self { mean: Some(mean), interval, missions, reason: None }
    }

    /// The share of hits among tries, from `[hits, tries]` of each mission, with Wilson's interval.
    ///
    /// A mission counts as one trial however many tries it has. That is exact if its tries all end
    /// alike, and errs on the wide side otherwise.
    pub fn share(counts: &[[u32; 2]]) -> Self {
        let missions = counts.iter().filter(|[_, tries]| *tries > 0).count();
        if missions == 0 {
            return Self::NONE;
        }
        let sum = |side: usize| counts.iter().map(|count| f64::from(count[side])).sum::<f64>();
        let (share, count, z) = (sum(0) / sum(1), missions as f64, Normal::ppf(QUANTILE, 0.0, 1.0));
        let pull = z * z / count;
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let half = z * ((share * (1.0 - share) + pull / 4.0) / count).sqrt() / (1.0 + pull);
        // At a share of 0 or 1, rounding would leave the end a hair off.
        let interval = [(centre - half).clamp(0.0, share), (centre + half).clamp(share, 1.0)];
        Self { mean: Some(share), interval: Some(interval), missions, reason: None }
    }

    /// This estimate with an increasing function applied to the mean and to both ends.
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        let interval = self.interval.map(|ends| ends.map(&rising));
        Self { mean: self.mean.map(&rising), interval, ..self }
    }

    /// Whether the whole interval is below 0.
    pub fn is_below_zero(&self) -> bool {
        self.interval.is_some_and(|[_, high]| high < 0.0)
    }
}

/// The plain mean, if there is a value.
pub(crate) fn average(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The middle value, or the mean of the middle two.
pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(values[last / 2].midpoint(values[values.len() / 2]))
}
