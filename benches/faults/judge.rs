//! A minimal judge with a cache of builds and verdicts.
//!
//! It shares no code with `karel judge`, so every version of `karel` is scored by the same rules.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use karel_language::print_answers;

use crate::dataset::{Language, Source};

const SANITIZER_OPTIONS: [&str; 4] =
    ["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"];

/// The stack may grow to the contest's memory limit.
const STACK_LIMIT_KIB: u64 = 2 << 20;

/// Twice the memory limit, since address space also counts reserved stacks and unused capacity.
const ADDRESS_SPACE_LIMIT_KIB: u64 = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Build {
    Plain,
    /// With ASan and UBSan in C and C++. The same as `Plain` in other languages.
    Sanitized,
}

pub struct Test {
    pub name: String,
    path: PathBuf,
    input: String,
    expected_output: String,
}

impl Test {
    /// Loads the input at `path`, which must be valid, and computes its answers.
    pub fn load(path: &Path) -> Result<Self> {
        let input = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let case = karel_language::validate(input.as_bytes()).with_context(|| format!("in {}", path.display()))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            name,
            path: path.to_owned(),
            input,
            expected_output: print_answers(&karel_interpreter::solve(&case)),
        })
    }
}

pub struct Judge {
    pub cache_directory: PathBuf,
    /// The limit on processor time.
    pub time_limit_seconds: u64,
}

impl Judge {
    /// Whether `source` exits normally with the expected output of `test`, within the limits.
    pub fn passes_test(&self, source: &Source, build: Build, test: &Test) -> Result<bool> {
        let directory = self.compile_source(source, build)?;
        let input_key = compute_key(&test.input);
        let get_verdict_path = |passes: bool, seconds: u64| directory.join(format!("{input_key}-{seconds}-{passes}"));
        // A pass under a lower time limit is also one under this limit.
        if (1..=self.time_limit_seconds).any(|seconds| get_verdict_path(true, seconds).exists()) {
            return Ok(true);
        }
        if get_verdict_path(false, self.time_limit_seconds).exists() {
            return Ok(false);
        }
        let has_memory_limit = build == Build::Plain && source.language != Language::Java;
        let script = format!(
            "ulimit -c 0; ulimit -t {}; {} exec {}",
            self.time_limit_seconds,
            if has_memory_limit {
                format!("ulimit -s {STACK_LIMIT_KIB}; ulimit -v {ADDRESS_SPACE_LIMIT_KIB};")
            } else {
                String::new()
            },
            match source.language {
                Language::Java => "java -XX:+UseSerialGC -Xss64m -Xmx1792m Main",
                Language::Python => "python3 solution.py",
                _ => "./solution",
            }
        );
        let output = Command::new("sh")
            .args(["-c", &script])
            .current_dir(&directory)
            .env("ASAN_OPTIONS", "detect_leaks=0")
            .stdin(File::open(&test.path)?)
            .stderr(Stdio::null())
            .output()?;
        let passes = output.status.success()
            && String::from_utf8_lossy(&output.stdout).split_whitespace().eq(test.expected_output.split_whitespace());
        fs::write(get_verdict_path(passes, self.time_limit_seconds), "")?;
        Ok(passes)
    }

    /// Returns the directory that has the build of `source`, and compiles it unless it is cached.
    fn compile_source(&self, source: &Source, build: Build) -> Result<PathBuf> {
        let directory = self.cache_directory.join(compute_key(&(&source.text, build)));
        if directory.exists() {
            return Ok(directory);
        }
        fs::create_dir_all(&self.cache_directory)?;
        let staging = tempfile::tempdir_in(&self.cache_directory)?;
        let path = source.write_to(staging.path())?;
        let options = if build == Build::Sanitized { &SANITIZER_OPTIONS[..] } else { &["-O2"] };
        let command_line = match source.language {
            Language::C => [&["cc", "-std=gnu17", "-o", "solution"], options].concat(),
            Language::Cpp => [&["c++", "-std=gnu++20", "-pthread", "-o", "solution"], options].concat(),
            Language::Java => vec!["javac"],
            Language::Python => vec!["python3", "-m", "py_compile"],
            Language::Rust => vec!["rustc", "--edition=2021", "-O", "-Cstrip=symbols"],
        };
        let output = Command::new(command_line[0])
            .args(&command_line[1..])
            .arg(path)
            .current_dir(staging.path())
            .output()
            .with_context(|| format!("cannot start {}", command_line[0]))?;
        ensure!(output.status.success(), "{} failed: {}", command_line[0], String::from_utf8_lossy(&output.stderr));
        // Another process may have stored the same build in the meantime.
        if let Err(error) = fs::rename(staging.path(), &directory) {
            ensure!(directory.exists(), "cannot create {}: {error}", directory.display());
        }
        Ok(directory)
    }
}

fn compute_key(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
