//! Arithmetic and formatting of step counts.

use karel_language::Steps;

#[test]
fn step_counts_are_approximate_beyond_63_bits() {
    let shift_left = |from: u64, times| (0..times).fold(Steps::from(from), |steps, _| steps + steps);
    assert_eq!(shift_left(1, 62).exact(), Some(1 << 62));
    assert_eq!(shift_left(1, 63).exact(), None);
    assert_eq!(shift_left(1, 63), Steps::from(1 << 63));
    assert_eq!(shift_left(1, 1600).to_string(), "about 4.4 × 10^481");
    assert_eq!((shift_left(1, 70) + shift_left(1, 69)).to_string(), "about 1.8 × 10^21");
    assert_eq!(shift_left(1, 70) + shift_left(1, 69), shift_left(3, 69));
    assert_eq!(shift_left(1, 200) + 1.into(), shift_left(1, 200));
    assert_eq!(shift_left(12_490_000_000_000_000_000, 3).to_string(), "about 1.0 × 10^20");
    assert!(shift_left(3, 69) > shift_left(1, 70) && shift_left(1, 64) > u64::MAX.into());
    assert_eq!((Steps::from(1000).log10(), Steps::default().log10()), (3.0, 0.0));
}
