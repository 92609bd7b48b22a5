//! Python, on PyPy as judges run it, or on CPython.

use std::path::{Path, PathBuf};

use karel_model::{Note, ToolchainFallback};
use serde::Deserialize;

use super::job::{find_first_option, read_tool_variable};
use super::{Build, BuildInfo, BuildJob, Language, Runtime, Syntax, Toolchain};
use crate::command_line::{CommandLine, ServerCommand};
use crate::coverage::{Site, SiteKind};
use crate::error::RunnerError;
use crate::executor::Instrumentation;
use crate::os;
use crate::sandbox::{find_installation, find_program};

const MAX_SERVER_EXECUTIONS: u32 = 1024;

const PYPY: &str = "pypy3";
const CPYTHON: &str = if cfg!(windows) { "py" } else { "python3" };

/// Prints an [`Interpreter`]. It imports nothing from the current directory, which may hold submissions.
const DESCRIBE_INTERPRETER: &str = "import sys; sys.path = [path for path in sys.path if path]; import json, site; \
    print(json.dumps(dict(executable=sys.executable, is_pypy=hasattr(sys, 'pypy_version_info'), \
    version=list(sys.version_info[:3]), prefixes=[sys.prefix, getattr(sys, 'base_prefix', sys.prefix)], \
    module_paths=sys.path, user_base=site.getuserbase())))";

#[derive(Deserialize)]
struct Interpreter {
    executable: PathBuf,
    is_pypy: bool,
    version: [u32; 3],
    prefixes: Vec<PathBuf>,
    module_paths: Vec<PathBuf>,
    /// Where `pip install --user` puts libraries.
    user_base: PathBuf,
}

/// What `karel_prepare.py` prints.
#[derive(Deserialize)]
struct Preparation {
    has_missing_library: bool,
    /// For each probe, whether it is a block's, and its lines.
    probes: Vec<(bool, Vec<u32>)>,
}

pub struct Python;

impl Toolchain for Python {
    fn language(&self) -> &'static Language {
        &Language {
            name: "Python",
            extensions: &["py", "py3"],
            header_extensions: &[],
            variables: &["PYTHON"],
            instrumentations: &[Instrumentation::Coverage],
            runtime: Runtime::Interpreter,
            syntax: Some(Syntax::Python),
            is_transcoded: false,
            polygon_type: "python.3",
        }
    }

    fn list_references(&self, _: &Path, text: &str) -> Vec<PathBuf> {
        let mut modules = Vec::new();
        for statement in list_import_statements(text) {
            let is_separator = |character: char| !character.is_alphanumeric() && !"_.".contains(character);
            let words: Vec<&str> = statement.split(is_separator).filter(|word| !word.is_empty()).collect();
            let package =
                words.array_windows().find(|[keyword, _]| *keyword == "from").map(|[_, name]| to_module_path(name));
            for path in words.iter().map(|word| to_module_path(word)) {
                modules.extend(package.iter().map(|package| package.join(&path)).chain([path.clone()]));
            }
        }
        // The directories that a solution adds to `sys.path`.
        let added_lines = text.lines().filter(|line| line.contains("sys.path"));
        let directories: Vec<&str> =
            added_lines.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2)).chain([""]).collect();
        let packages = modules.iter().flat_map(|module| module.ancestors());
        let files = packages.flat_map(|path| [path.with_extension("py"), path.join("__init__.py")]);
        files.flat_map(|file| directories.iter().map(move |directory| Path::new(directory).join(&file))).collect()
    }

    fn is_program(&self, text: &str) -> bool {
        let is_top_level_code = |line: &str| {
            let is_call = line.split_once('(').is_some_and(|(callee, _)| !callee.contains([' ', '=', '@']));
            ["if __name__", "for ", "while "].iter().any(|start| line.starts_with(start))
                || (is_call && !line.starts_with(char::is_whitespace) && !line.starts_with("sys.set"))
        };
        ["input(", "stdin", "open(0", "read(0"].iter().any(|read| text.contains(read))
            && text.lines().any(is_top_level_code)
    }

    fn build(&self, job: &BuildJob) -> Result<Build, RunnerError> {
        let build_on = |program: &str| build_with(job, &CommandLine::new([program]));
        if let Some(command) = read_tool_variable("PYTHON")? {
            return Ok(build_with(job, &command)?.0);
        }
        // The path on a `#!` line is the author's, and may not be ours.
        let text = job.source.main_file().decode_text();
        let is_pypy_requested = text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("pypy"));
        match job.plain {
            Some(plain) if plain.info.toolchain.as_ref().is_some_and(|name| name.starts_with("PyPy")) => {
                return Ok(build_on(PYPY)?.0);
            }
            None if is_pypy_requested => return Ok(build_on(PYPY)?.0),
            None if find_program(PYPY.as_ref()).is_some() => {}
            _ => return Ok(build_on(CPYTHON)?.0),
        }
        // PyPy lags behind CPython's syntax and libraries.
        match build_on(PYPY) {
            on_pypy @ (Ok((_, true)) | Err(RunnerError::Compile { .. })) => match build_on(CPYTHON) {
                Ok((mut build, false)) => {
                    build.info.fallback = Some(ToolchainFallback::CPython);
                    Ok(build)
                }
                _ => Ok(on_pypy?.0),
            },
            on_pypy => Ok(on_pypy?.0),
        }
    }
}

/// Each line that imports, with its continuation in parentheses.
fn list_import_statements(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices("import").map(|(index, _)| {
        let start = text[..index].rfind('\n').map_or(0, |newline| newline + 1);
        let rest = &text[index..];
        let is_parenthesized = rest["import".len()..].trim_start().starts_with('(');
        &text[start..index + rest.find(if is_parenthesized { ')' } else { '\n' }).unwrap_or(rest.len())]
    })
}

/// `a.b` is `a/b`, and `..a` is `../a`.
fn to_module_path(name: &str) -> PathBuf {
    let absolute_name = name.trim_start_matches('.');
    let parent_count = (name.len() - absolute_name.len()).saturating_sub(1);
    std::iter::repeat_n("..", parent_count).chain(absolute_name.split('.')).collect()
}

/// Returns the build for the interpreter that `command` starts, and whether that lacks a library that the source imports.
fn build_with(job: &BuildJob, command: &CommandLine) -> Result<(Build, bool), RunnerError> {
    let description = job.query_tool(&command.clone().with(["-c", DESCRIBE_INTERPRETER]))?;
    let interpreter = serde_json::from_str::<Interpreter>(description.lines().next().unwrap_or_default()).ok();
    let Some(interpreter) = interpreter.filter(|interpreter| interpreter.version[0] == 3) else {
        let error = std::io::Error::other("it is not Python 3");
        return Err(RunnerError::Start { program: command.to_display_string(), error });
    };
    let toolchain_paths = [interpreter.prefixes.clone(), find_installation(interpreter.executable.as_ref())].concat();
    let steps = job.create_step_runner(&toolchain_paths, &interpreter.module_paths)?;
    // A version manager's wrapper can take longer to start than Python does. No bytecode is cached.
    let python =
        CommandLine::new([&interpreter.executable]).with(&command.arguments[find_first_option(command)..]).with(["-B"]);
    let python = python.with_variable("PYTHONUSERBASE", &interpreter.user_base).with_inherited(&["PYTHONPATH"]);

    let has_coverage = job.instrumentation == Instrumentation::Coverage;
    let prepare = job.write_file("karel_prepare.py", include_str!("../../assets/karel_prepare.py"))?;
    let server = job.write_file("karel_server.py", include_str!("../../assets/karel_server.py"))?;
    let code = job.output_directory.join("code");
    let mode = if has_coverage { "coverage" } else { "plain" };
    let printed = steps.run_step(&python.clone().with([&prepare, job.main_copy, &code]).with([mode]))?;
    let Preparation { has_missing_library, probes } =
        serde_json::from_str(&printed.stdout).map_err(std::io::Error::from)?;

    let descriptors = [os::REQUEST_DESCRIPTOR, os::REPLY_DESCRIPTOR].map(|descriptor| descriptor.to_string());
    let server = python.clone().with([server]).with(descriptors).with([&code, job.main_copy]);
    let server = if has_coverage {
        let command = server.with([os::COVERAGE_DESCRIPTOR.to_string()]).with_variable("PYTHONHASHSEED", "0");
        ServerCommand { command: CommandLine { has_fixed_addresses: true, ..command }, max_executions: None }
    } else {
        ServerCommand { command: server, max_executions: Some(MAX_SERVER_EXECUTIONS) }
    };
    let create_site = |(cell, (is_block, lines)): (usize, (bool, Vec<u32>))| Site {
        kind: if is_block { SiteKind::Block } else { SiteKind::Comparison },
        location: lines.first().and_then(|&line| job.find_own_location(job.main_copy, line)),
        is_inlined: false,
        lines,
        cell,
    };
    let build = Build {
        server: os::HAS_FORK_SERVER.then_some(server),
        sites: probes.into_iter().enumerate().map(create_site).collect(),
        info: describe_build(&interpreter, &job.source.main_file().decode_text()),
        ..steps.create_build(python.with([job.main_copy]))
    };
    Ok((build, has_missing_library))
}

fn describe_build(&Interpreter { is_pypy, version: [major, minor, patch], .. }: &Interpreter, text: &str) -> BuildInfo {
    // These versions count a call through C code, as `lru_cache` makes, against a fixed limit.
    let is_capped =
        !is_pypy && (12..=13).contains(&minor) && text.contains("functools") && text.contains("setrecursionlimit");
    BuildInfo {
        toolchain: Some(format!("{} {major}.{minor}.{patch}", if is_pypy { "PyPy" } else { "CPython" })),
        timeout_note: (!is_pypy).then_some(Note::CPythonTimeout),
        recursion_note: Some(if is_capped { Note::RecursionCapped } else { Note::RecursionLimitTooLow }),
        ..BuildInfo::default()
    }
}
