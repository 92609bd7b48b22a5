//! The entry point of every target.

/// Defines the entry point as a call of `karel_oracle::fuzz_targets::$name`. Outside `cargo fuzz`, the binary calls it
/// once for each file in its arguments.
macro_rules! target {
    ($name:ident) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| karel_oracle::fuzz_targets::$name(bytes));

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            std::env::args_os()
                .skip(1)
                .try_for_each(|path| std::fs::read(path).map(|bytes| karel_oracle::fuzz_targets::$name(&bytes)))
        }
    };
}
pub(crate) use target;
