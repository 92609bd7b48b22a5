//! Generated inputs that may show a mutant to be wrong.

use karel_generator::{Family, FamilyKind, SeededChoices, Variant};
use karel_language::Case;

/// Of this many cases, one is constructed and the others are random.
const CONSTRUCTED_PERIOD: u64 = 4;

/// An endless sequence of valid cases from every family that is cheap for a correct solution.
pub fn generate_pool(seed: u64) -> impl Iterator<Item = Case> {
    let cheap_families = Family::ALL.iter().copied().filter(|family| family.kind() != FamilyKind::Heavy);
    let (random, constructed): (Vec<_>, Vec<_>) =
        cheap_families.partition(|family| family.kind() == FamilyKind::Random);
    let (mut random, mut constructed) = (random.into_iter().cycle(), constructed.into_iter().cycle());
    (1..).map_while(move |index| {
        let family = if index % CONSTRUCTED_PERIOD == 0 { constructed.next()? } else { random.next()? };
        Some(family.generate(&mut SeededChoices::new(seed, index), Variant::default()))
    })
}
