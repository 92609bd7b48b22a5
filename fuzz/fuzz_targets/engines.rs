#![cfg_attr(fuzzing, no_main)]
mod target;
target::target!(fuzz_engines);
