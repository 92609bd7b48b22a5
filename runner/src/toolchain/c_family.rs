//! C and C++, with GCC or Clang.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use karel_model::ToolchainFallback;

use super::job::{Standard, find_first_option, read_tool_variable, split_variable};
use super::{Build, BuildInfo, BuildJob, Language, Runtime, Syntax, Toolchain, linking, native, warnings};
use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::executor::Instrumentation;
use crate::sandbox::{find_installation, split_path_variable};
use crate::submission::SourceFile;

const SANITIZERS: &str = "-fsanitize=address,undefined";

/// The variables through which a user adds directories to a compiler's search.
const SEARCH_VARIABLES: &[&str] = &["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];

/// The options that may have a path attached.
const PATH_OPTIONS: &[&str] = &["-I", "-L", "-B", "-isystem", "-iquote", "-idirafter", "--sysroot=", ""];

pub struct Dialect {
    language: &'static Language,
    default_compiler: &'static str,
    /// As `-x` names it.
    compiler_name: &'static str,
    /// The judges' standard, and then those that other solutions need.
    standards: &'static [Standard],
}

const C_LANGUAGE: Language = Language {
    name: "C",
    extensions: &["c"],
    header_extensions: &["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tpp", "tcc", "def"],
    variables: &["CC", "CFLAGS"],
    instrumentations: &[Instrumentation::Coverage, Instrumentation::Sanitizers],
    runtime: Runtime::Native,
    syntax: Some(Syntax::C),
    is_transcoded: false,
    polygon_type: "c.gcc",
};

pub static C: Dialect = Dialect {
    language: &C_LANGUAGE,
    default_compiler: if cfg!(windows) { "gcc" } else { "cc" },
    compiler_name: "c",
    standards: &[
        Standard { options: &["-std=gnu17"], fallback: None },
        // Every compiler that has C23 knows its draft's name. GCC before 13 lacks the keyword `bool`.
        Standard {
            options: &["-std=gnu2x", "-include", "stdbool.h"],
            fallback: Some(ToolchainFallback::NewerStandard),
        },
    ],
};

pub static CPP: Dialect = Dialect {
    language: &Language {
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        variables: &["CXX", "CXXFLAGS"],
        syntax: Some(Syntax::Cpp),
        polygon_type: "cpp.g++17",
        ..C_LANGUAGE
    },
    default_compiler: if cfg!(windows) { "g++" } else { "c++" },
    compiler_name: "c++",
    standards: &[
        Standard { options: &["-std=gnu++20"], fallback: None },
        Standard { options: &["-std=gnu++17"], fallback: Some(ToolchainFallback::OlderStandard) },
        Standard { options: &["-std=gnu++2b"], fallback: Some(ToolchainFallback::NewerStandard) },
    ],
};

/// The compiler as the user has set it up.
struct Compiler {
    command: CommandLine,
    /// The user's options. They come after ours, so that they win.
    flags: Vec<OsString>,
    /// The files and directories that those options and the search variables name.
    library_paths: Vec<PathBuf>,
}

impl Dialect {
    fn find_compiler(&self) -> Result<Compiler, RunnerError> {
        let &[compiler_variable, flags_variable] = self.language.variables else { unreachable!("both are listed") };
        let mut command =
            read_tool_variable(compiler_variable)?.unwrap_or_else(|| CommandLine::new([self.default_compiler]));
        let mut flags = command.arguments.split_off(find_first_option(&command));
        flags.extend(split_variable(flags_variable)?);
        let mut library_paths: Vec<PathBuf> =
            SEARCH_VARIABLES.iter().flat_map(|name| split_path_variable(name)).collect();
        for flag in &mut flags {
            // Steps do not run in the current directory, so a path is made absolute.
            if let Some((option, path)) = flag.to_str().and_then(split_path_option) {
                *flag = OsString::from_iter([option.as_ref(), path.as_os_str()]);
                library_paths.push(path);
            }
        }
        Ok(Compiler { command: command.with_inherited(SEARCH_VARIABLES), flags, library_paths })
    }
}

fn split_path_option(flag: &str) -> Option<(&'static str, PathBuf)> {
    PATH_OPTIONS.iter().find_map(|&option| {
        let path = std::path::absolute(flag.strip_prefix(option)?).ok()?;
        path.exists().then_some((option, path))
    })
}

impl Toolchain for Dialect {
    fn language(&self) -> &'static Language {
        self.language
    }

    fn list_references(&self, _: &Path, text: &str) -> Vec<PathBuf> {
        linking::list_included_paths(text)
    }

    fn find_linked_file(&self, program: &[SourceFile], candidates: &[&SourceFile]) -> Option<usize> {
        linking::find_c_dependency(program, candidates)
    }

    fn is_program(&self, text: &str) -> bool {
        super::has_main_function(text)
    }

    fn build(&self, job: &BuildJob) -> Result<Build, RunnerError> {
        let Compiler { command: compiler, flags, library_paths } = self.find_compiler()?;
        let installations: Vec<PathBuf> = compiler.arguments.iter().flat_map(|name| find_installation(name)).collect();
        let steps = job.create_step_runner(&installations, &library_paths)?;
        let (copies, executable) = (job.list_copies(), native::get_executable_path(job));
        let unit_indexes: Vec<usize> = [&[0], &job.source.linked_indexes[..]].concat();
        let objects: Vec<PathBuf> =
            unit_indexes.iter().map(|index| job.output_directory.join(format!("unit-{index}.o"))).collect();
        // Apple's library lacks this header of GCC's. A compiler that has its own finds that first.
        job.write_file("include/bits/stdc++.h", include_str!("../../assets/stdc++.h"))?;
        let (options, link_options) = select_options(job, &compiler)?;
        let online_judge = job.host.defines_online_judge.then_some("-DONLINE_JUDGE");
        let create_command =
            |standard: &[&str]| compiler.clone().with(["-O2"]).with(standard).with(online_judge).with(&flags);
        let compile = |standard: &[&str], extra_options: &[&str]| {
            let mut command = create_command(standard).with(&options).with(extra_options);
            for directory in job.list_copy_directories() {
                command = command.with(["-iquote"]).with([directory]);
            }
            let command = command.with(["-idirafter"]).with([job.output_directory.join("include")]);
            let command = command.with(if job.is_variant { &["-O0", "-w"][..] } else { &[] });
            let command = command.with(["-c", "-x", self.compiler_name]);
            let compile_unit = |(&index, object): (&usize, &PathBuf)| {
                Ok(steps.run_step(&command.clone().with([&copies[index]]).with(["-o"]).with([object]))?.stderr)
            };
            unit_indexes.iter().zip(&objects).map(compile_unit).collect::<Result<String, RunnerError>>()
        };
        // Without exceptions there are no blocks for unwinding, which would count as never reached.
        let has_coverage = job.instrumentation == Instrumentation::Coverage;
        let (standard, stderr) = steps.try_standards(self.standards, |standard| {
            match compile(standard, if has_coverage { &["-fno-exceptions"] } else { &[] }) {
                Err(RunnerError::Compile { .. }) if has_coverage => compile(standard, &[]),
                result => result,
            }
        })?;

        let runtime = native::compile_runtime(job, &steps, &compiler.clone().with(["-x", self.compiler_name]), "")?;
        let link = compiler.clone().with(&objects).with(&runtime).with(native::get_stack_option());
        let link = link.with(&flags).with(link_options).with(["-lm", "-pthread", "-o"]).with([&executable]);
        // Not every system has static libraries. A link error that is the solution's own shows again.
        if job.instrumentation == Instrumentation::Sanitizers
            || steps.try_step(&link.clone().with(["-static"]))?.is_some()
        {
            steps.run_step(&link)?;
        }
        let info = BuildInfo {
            toolchain: Some(create_command(standard.options).to_display_string()),
            warnings: warnings::parse_warnings(&job.source.restore_paths(&stderr, job.main_copy)),
            fallback: standard.fallback,
            ..BuildInfo::default()
        };
        Ok(Build { info, ..native::create_build(job, &steps, runtime.is_some())? })
    }
}

/// The options for compiling, and those for linking. `-Og` keeps lines apart and compiles quickly.
fn select_options(
    job: &BuildJob,
    compiler: &CommandLine,
) -> Result<(Vec<&'static str>, Vec<&'static str>), RunnerError> {
    Ok(match job.instrumentation {
        Instrumentation::Plain => (vec!["-Wall", "-Wextra", "-Wno-sign-compare", "-Wno-error"], Vec::new()),
        Instrumentation::Coverage => {
            let mut options = vec!["-Og", "-g1", "-fsanitize-coverage=trace-pc,trace-cmp"];
            // Clang otherwise leaves blocks without a probe, and their lines would count as never reached.
            if job.query_tool(&compiler.clone().with(["--version"]))?.contains("clang") {
                options.extend(["-fsanitize-coverage=no-prune", "-fno-inline"]);
            }
            (options, vec!["-no-pie", native::COVERAGE_LINK_OPTION])
        }
        // At a random address, an executable can collide with the sanitizer's own memory.
        Instrumentation::Sanitizers => (
            vec!["-Og", "-g1", SANITIZERS, "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"],
            vec!["-no-pie", SANITIZERS],
        ),
    })
}
