//! Step counts, which can have thousands of digits.

use std::fmt;
use std::ops::{Add, AddAssign};

/// A number of steps: exact below 2^63, and beyond that a float with a very wide exponent.
///
/// A step is one `m`, one `l`, one call, or one test of an `i` or a `u`.
///
/// ```
/// use karel_language::Steps;
///
/// let many = Steps::from(u64::MAX) + Steps::from(u64::MAX);
/// assert_eq!(Steps::from(1234).to_string(), "1,234");
/// assert_eq!((many.exact(), many.saturating()), (None, u64::MAX));
/// assert_eq!(many.to_string(), "about 3.7 × 10^19");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Steps(u64);

/// Without this bit, a `Steps` is the count itself. With it, a shift and a mantissa whose top bit
/// is set follow. So the derived order is the numeric one.
const LARGE: u64 = 1 << 63;
const MANTISSA_BITS: u32 = 36;

impl Steps {
    /// The count, if it is known exactly.
    #[inline]
    pub fn exact(self) -> Option<u64> {
        (self.0 < LARGE).then_some(self.0)
    }

    /// The count, or `u64::MAX` if it is not known exactly.
    #[inline]
    pub fn saturating(self) -> u64 {
        self.exact().unwrap_or(u64::MAX)
    }

    /// The decimal logarithm, and 0 for no steps.
    pub fn log10(self) -> f64 {
        let (mantissa, shift) = self.parts();
        (mantissa.max(1) as f64).log10() + f64::from(shift) * std::f64::consts::LOG10_2
    }

    /// The count is about `mantissa << shift`.
    fn parts(self) -> (u64, u32) {
        match self.0.checked_sub(LARGE) {
            Some(bits) => (bits % (1 << MANTISSA_BITS), (bits >> MANTISSA_BITS) as u32),
            None => (self.0, 0),
        }
    }

    /// `mantissa << shift`, which is at least 2^63, from a mantissa of at least `MANTISSA_BITS` bits.
    fn large(mantissa: u64, shift: u32) -> Self {
        let surplus = mantissa.ilog2() + 1 - MANTISSA_BITS;
        Self(LARGE + (u64::from(shift + surplus) << MANTISSA_BITS) + (mantissa >> surplus))
    }

    fn add_large(self, other: Self) -> Self {
        let ((small, small_shift), (large, shift)) = (self.min(other).parts(), self.max(other).parts());
        Self::large(large + small.unbounded_shr(shift - small_shift), shift)
    }
}

impl From<u64> for Steps {
    #[inline]
    fn from(count: u64) -> Self {
        if count < LARGE { Self(count) } else { Self::large(count, 0) }
    }
}

impl Add for Steps {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        match self.0.saturating_add(other.0) {
            sum @ ..LARGE => Self(sum),
            _ => self.add_large(other),
        }
    }
}

impl AddAssign for Steps {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(count) = self.exact() {
            return f.write_str(&crate::grouped(count));
        }
        // Formatting the fraction as a float carries 9.97 over into the next power of ten.
        let log = self.log10();
        let leading = format!("{:.1e}", 10f64.powf(log.fract()));
        let (digits, carry) = leading.split_once('e').expect("the format has an exponent");
        write!(f, "about {digits} × 10^{}", log as u64 + u64::from(carry == "1"))
    }
}
