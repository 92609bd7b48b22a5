//! Pairs of distinct code with the same hash or key, for solutions that identify code without comparing it.
//!
//! A solution may hash blocks, loops, bodies or programs. Every pair becomes the bodies of two loops, which covers the
//! first two. The pairs for the most common hashes also become whole bodies, and programs with the same start.

use std::sync::{LazyLock, OnceLock};

use karel_language::{Answer, Case, Name};

use super::Context;
use super::fragments::FragmentPacker;
use super::hashes::TextHash;
use super::packer::Packer;
use crate::boards;
use crate::choices::Choices;

pub const PART_COUNT: usize = 3;

/// The number of hashes for which [`generate_collision_case`] has room.
pub const MAX_HASHES_PER_CASE: usize = 4;

type Pair = [String; 2];

const FNV_1A: TextHash = TextHash::XorMultiply { basis: 2_166_136_261, multiplier: 16_777_619 };

/// The parameters of polynomial hashes, the most common first.
const BASES: [u64; 14] = [131, 31, 257, 1_000_003, 137, 13_331, 911_382_323, 33, 233, 10_007, 256, 53, 127, 19_260_817];
const MODULI: [u128; 6] = [1_000_000_007, 1 << 32, 998_244_353, 1_000_000_009, (1 << 31) - 1, 1_000_003];
const WIDE_HASHES: [(u64, u128); 6] =
    [(131, 1 << 64), (1_000_003, 1 << 64), (13_331, 1 << 64), (257, 1 << 64), (131, (1 << 61) - 1), (137, 1 << 64)];

/// Bases below the distance from `A` to `m`: Java's `hashCode`, djb2, and two small primes. With a call in one word,
/// two letters collide in the integers, and so under every modulus.
const SMALL_BASES: [&[u8]; PART_COUNT] = [&[31, 33], &[31, 37], &[33, 29]];

/// A collision that is searched for on first use.
struct Collision {
    hash: TextHash,
    prefix: &'static str,
    /// Whether the words are reversed, for a hash in which the first letter has the lowest power.
    is_reversed: bool,
    pair: OnceLock<Option<Pair>>,
}

impl Collision {
    fn new(hash: TextHash) -> Self {
        Self { hash, prefix: "", is_reversed: false, pair: OnceLock::new() }
    }

    fn from_polynomial(base: u64, modulus: u128) -> Self {
        Self::new(TextHash::Polynomial { base, modulus })
    }

    fn get_pair(&self) -> Option<Pair> {
        let pair = self.pair.get_or_init(|| self.hash.find_collision(self.prefix)).clone()?;
        Some(if self.is_reversed { pair.map(|word| word.chars().rev().collect()) } else { pair })
    }
}

/// The collisions in at most 32 bits, the most common first.
static NARROW_COLLISIONS: LazyLock<Vec<Collision>> = LazyLock::new(|| {
    let mut ranked = vec![
        (0, Collision::new(FNV_1A)),
        (2, Collision { prefix: LOOP_PREFIX, ..Collision::new(FNV_1A) }),
        (4, Collision::new(TextHash::from_multiply_xor(2_166_136_261, 16_777_619))),
        // The low half of 64-bit FNV-1a, and djb2 with XOR.
        (4, Collision::new(TextHash::XorMultiply { basis: 0x8422_2325, multiplier: 0x1b3 })),
        (4, Collision::new(TextHash::from_multiply_xor(5381, 33))),
    ];
    for (base, base_rank) in BASES.into_iter().zip(1..) {
        for (modulus, modulus_rank) in MODULI.into_iter().zip([1, 1, 2, 3, 5, 6]) {
            let rank = base_rank * modulus_rank;
            ranked.push((rank, Collision::from_polynomial(base, modulus)));
            ranked.push((5 * rank, Collision { is_reversed: true, ..Collision::from_polynomial(base, modulus) }));
        }
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, collision)| collision).collect()
});

static WIDE_COLLISIONS: LazyLock<[Collision; WIDE_HASHES.len()]> =
    LazyLock::new(|| WIDE_HASHES.map(|(base, modulus)| Collision::from_polynomial(base, modulus)));

const LOOP_PREFIX: &str = "un(";

/// Letter `index` of the Thue-Morse sequence is `letters[0]` or `letters[1]`. For 2^10 letters, the sequence and its
/// complement collide modulo 2^64 under every odd base.
fn format_thue_morse(letters: [char; 2], length: usize) -> Pair {
    [0, 1].map(|offset| (0..length).map(|index| letters[(index.count_ones() as usize + offset) % 2]).collect())
}

/// Words of `length` letters that a key of a prefix, a suffix, a sum, or undelimited run lengths cannot tell apart.
fn list_ambiguous_pairs(choices: &mut dyn Choices, length: usize) -> [Pair; PART_COUNT] {
    let mut filler: String = (0..length.saturating_sub(3)).map(|_| choices.choose_item(&['m', 'l'])).collect();
    filler.push(if filler.matches('l').count().is_multiple_of(2) { 'm' } else { 'l' });
    let (front, back) = filler.split_at(filler.len() / 2);
    [("", &filler[..]), (&filler[..], ""), (front, back)]
        .map(|(before, after)| ["ml", "lm"].map(|window| format!("{before}{window}{after}")))
}

pub fn generate_case(choices: &mut dyn Choices, context: Context) -> Case {
    let part = context.index % PART_COUNT;
    let mut builder = Builder::new(choices, context, SMALL_BASES[part]);
    let mut narrow_pairs = NARROW_COLLISIONS.iter().skip(part).step_by(PART_COUNT).filter_map(Collision::get_pair);
    let ambiguous_pair =
        list_ambiguous_pairs(builder.packer.choices, context.limits.length.saturating_sub(4))[part].clone();
    builder.add_programs(&ambiguous_pair);
    builder.add_long_loops(&ambiguous_pair);
    if let Some(pair) = narrow_pairs.next() {
        builder.add_everywhere(&pair);
    }
    for collision in WIDE_COLLISIONS.iter().skip(part).step_by(PART_COUNT) {
        // In a small case, the lines are worth more as short pairs.
        if builder.packer.free_names.len() > 2 * MIN_LINE_COUNT {
            collision.get_pair().inspect(|pair| builder.add_long_loops(pair));
        }
    }
    match part {
        0 => builder.add_loops(&["mlmmmmmmmmmmm", "mmmmmmmmmmmlm"].map(str::to_owned)),
        1 => builder.add_expanded_thue_morse(),
        _ => builder.add_loops(&format_thue_morse(['m', 'l'], 64).map(|word| word + "l")),
    }
    builder.finish_case(narrow_pairs)
}

/// Returns a case in which code collides under each of `hashes`, as loops, as bodies and as programs. The contest's
/// limits have room for [`MAX_HASHES_PER_CASE`].
pub fn generate_collision_case(choices: &mut dyn Choices, context: Context, hashes: &[TextHash]) -> Case {
    let mut builder = Builder::new(choices, context, &[]);
    let mut short_pairs = Vec::new();
    for hash in hashes {
        let Some(pair) = hash.find_collision("") else { continue };
        builder.add_programs(&pair);
        builder.add_bodies(pair.clone());
        if pair[0].len() > context.limits.length / 2 {
            builder.add_long_loops(&pair)
        } else {
            short_pairs.push(pair)
        }
        if let TextHash::XorMultiply { .. } = hash {
            short_pairs.extend(hash.find_collision(LOOP_PREFIX));
        }
    }
    builder.finish_case(short_pairs.into_iter())
}

/// The procedures that are kept for packed loops.
const MIN_LINE_COUNT: usize = 2;

struct Builder<'a> {
    packer: Packer<'a>,
    fragment_packer: FragmentPacker,
    fragments: Vec<String>,
}

impl<'a> Builder<'a> {
    /// Starts a case with the pairs for `small_bases`, which need particular names.
    fn new(choices: &'a mut dyn Choices, context: Context, small_bases: &[u8]) -> Self {
        let board = boards::generate_obstacles(choices, context.limits.rows, context.limits.columns, 8);
        let mut packer = Packer::new(choices, context, board);
        let small_bases = if context.limits.procedures > 4 * small_bases.len() { small_bases } else { &[] };
        let names: Vec<Name> = small_bases.iter().map(|base| Name::new(usize::from(b'm' - base - b'A'))).collect();
        packer.free_names.retain(|name| !names.contains(name));
        packer.free_names.splice(..0, names.iter().copied());
        packer.free_names.truncate(context.limits.procedures);
        let names = packer.define_procedures(vec!["mlm".to_owned(); names.len()]).unwrap_or_default();
        let mut builder = Self { fragment_packer: FragmentPacker::new(&mut packer), packer, fragments: Vec::new() };
        for (index, name) in names.into_iter().enumerate() {
            let pair = ["lm".to_owned(), format!("m{name}")];
            if index == 0 { builder.add_everywhere(&pair) } else { builder.add_loops(&pair) }
        }
        builder
    }

    fn add_everywhere(&mut self, pair: &Pair) {
        self.add_programs(pair);
        self.add_loops(pair);
        self.add_bodies(pair.clone());
    }

    fn add_loops(&mut self, pair: &Pair) {
        self.fragments.extend(format_loops(pair));
    }

    /// Adds loops that leave no room for other code in their line.
    fn add_long_loops(&mut self, pair: &Pair) {
        self.add_bodies(format_loops(pair));
    }

    /// Defines both words as procedures, and returns their names unless too few would be left.
    fn define_pair(&mut self, pair: Pair) -> Option<[char; 2]> {
        let has_room = self.packer.free_names.len() >= MIN_LINE_COUNT + pair.len();
        let names = has_room.then(|| self.packer.define_procedures(pair.into())).flatten()?;
        Some([names[0].letter(), names[1].letter()])
    }

    fn add_bodies(&mut self, pair: Pair) {
        let calls = self.define_pair(pair).into_iter().flatten().map(String::from);
        self.fragments.splice(..0, calls);
    }

    /// Adds procedures that expand to 2^10 letters of the Thue-Morse sequence and of its complement.
    fn add_expanded_thue_morse(&mut self) {
        if let Some(letters) = self.define_pair(format_thue_morse(['m', 'l'], 32)) {
            self.add_bodies(format_thue_morse(letters, 32));
        }
    }

    /// Adds both words as programs, from one start where their answers differ. A few runs are kept for the loops.
    fn add_programs(&mut self, pair: &Pair) {
        let starts: Vec<_> = (0..16).map(|_| self.packer.choose_pose()).collect();
        let [first, second]: [Vec<Answer>; 2] = pair.each_ref().map(|word| self.packer.solve_code(word, &starts));
        let index = (0..starts.len()).find(|&index| first[index] != second[index]).unwrap_or(0);
        if self.packer.count_free_runs() >= 2 * pair.len() {
            for word in pair {
                self.packer.add_run(starts[index], word.clone());
            }
        }
    }

    fn finish_case(mut self, short_pairs: impl Iterator<Item = Pair>) -> Case {
        let run_count = self.packer.count_free_runs().min(4);
        // Three loops fit in a line, and each pair costs a search.
        let pair_count = (self.packer.free_names.len() + run_count) * 3 / 2;
        self.fragments.extend(short_pairs.take(pair_count).flat_map(|pair| format_loops(&pair)));
        self.fragments.extend(self.packer.sample_fragments());
        self.fragment_packer.pack_fragments(&mut self.packer, self.fragments, run_count);
        self.packer.finish_case(0)
    }
}

fn format_loops(pair: &Pair) -> Pair {
    pair.each_ref().map(|word| format!("{LOOP_PREFIX}{word})"))
}
