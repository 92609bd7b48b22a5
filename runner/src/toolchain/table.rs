//! Languages that are data: rows of compile and run commands, in the format of problemtools' `languages.yaml`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use saphyr_parser::{Event, Parser};

use super::{Build, BuildInfo, BuildJob, Language, Runtime, Toolchain, linking};
use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::sandbox::{find_installation, find_program};
use crate::submission::SourceFile;

const BUILT_IN_TABLE: &str = include_str!("../../assets/languages.yaml");

const KEYS: [&str; 6] = ["name", "files", "compile", "run", "priority", "shebang"];
const VARIABLES: [&str; 7] = ["{path}", "{files}", "{binary}", "{mainfile}", "{mainclass}", "{Mainclass}", "{memlim}"];

/// The values by key, for each language by its identifier.
type Table = BTreeMap<String, BTreeMap<String, String>>;

/// Why a table of languages is invalid.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant has its message")]
pub enum LanguageTableError {
    #[error("{0}")]
    Syntax(String),
    #[error("line {0}: expected a mapping from each language to its keys and their text values")]
    Structure(usize),
    #[error("{language} has the unknown key `{key}`; the keys are {}", KEYS.join(", "))]
    UnknownKey { language: String, key: String },
    #[error("{language} lacks the key `{key}`")]
    MissingKey { language: String, key: &'static str },
    #[error("`{key}` of {language} must be {expected}")]
    InvalidValue { language: String, key: &'static str, expected: String },
}

/// One language of a table.
pub struct TableToolchain {
    language: &'static Language,
    /// Empty if the language is not compiled.
    compile_template: Vec<String>,
    run_template: Vec<String>,
    priority: i64,
}

/// The languages that we ship as rows.
pub fn load_built_in_rows() -> Vec<TableToolchain> {
    parse_table(BUILT_IN_TABLE).and_then(create_toolchains).expect("the built-in table is valid")
}

/// The languages of `text`, by descending priority. A row with the identifier of a built-in one inherits its keys.
pub fn load_user_rows(text: &str) -> Result<Vec<TableToolchain>, LanguageTableError> {
    let (mut table, mut built_in) = (parse_table(text)?, parse_table(BUILT_IN_TABLE)?);
    for (identifier, row) in &mut table {
        let mut merged = built_in.remove(identifier).unwrap_or_default();
        merged.append(row);
        *row = merged;
    }
    // A language is chosen by extension alone, so a row that also needs a `#!` line never applies.
    table.retain(|_, row| !row.contains_key("shebang"));
    create_toolchains(table)
}

fn create_toolchains(table: Table) -> Result<Vec<TableToolchain>, LanguageTableError> {
    let toolchains = table.iter().map(|(identifier, row)| TableToolchain::new(identifier, row));
    let mut toolchains = toolchains.collect::<Result<Vec<_>, _>>()?;
    toolchains.sort_by_key(|toolchain| std::cmp::Reverse(toolchain.priority));
    Ok(toolchains)
}

fn parse_table(text: &str) -> Result<Table, LanguageTableError> {
    let (mut table, mut depth) = (Table::new(), 0);
    let (mut language, mut key) = (None::<String>, None::<String>);
    for item in Parser::new_from_str(text) {
        let (event, span) = item.map_err(|error| LanguageTableError::Syntax(error.to_string()))?;
        match (event, depth, &language) {
            (Event::MappingStart(..), 0, _) | (Event::MappingStart(..), 1, Some(_)) => depth += 1,
            (Event::MappingEnd, ..) => (depth, language) = (depth - 1, None),
            (Event::Scalar(value, ..), 1, None) => language = Some(value.into_owned()),
            (Event::Scalar(value, ..), 2, Some(language)) => match key.take() {
                Some(key) => _ = table.entry(language.clone()).or_default().insert(key, value.into_owned()),
                None if KEYS.contains(&&*value) => key = Some(value.into_owned()),
                None => return Err(LanguageTableError::UnknownKey { language: language.clone(), key: value.into() }),
            },
            (Event::StreamStart | Event::StreamEnd | Event::DocumentStart(_) | Event::DocumentEnd, ..) => {}
            _ => return Err(LanguageTableError::Structure(span.start.line())),
        }
    }
    Ok(table)
}

impl TableToolchain {
    fn new(identifier: &str, row: &BTreeMap<String, String>) -> Result<Self, LanguageTableError> {
        let require =
            |key| row.get(key).ok_or_else(|| LanguageTableError::MissingKey { language: identifier.into(), key });
        let create_error = |key, expected: &str| LanguageTableError::InvalidValue {
            language: identifier.into(),
            key,
            expected: expected.into(),
        };
        let parse_command = |key, text: &str| {
            let has_known_variables = |argument: &String| {
                !VARIABLES.iter().fold(argument.clone(), |rest, variable| rest.replace(variable, "")).contains('{')
            };
            let arguments =
                shlex::split(text).filter(|it| it.iter().all(has_known_variables) && (key != "run" || !it.is_empty()));
            arguments.ok_or_else(|| {
                create_error(key, &format!("a command whose variables are among {}", VARIABLES.join(" ")))
            })
        };
        // A table is read once, and is used until the process ends.
        let leak = |text: &str| &*text.to_owned().leak();
        let extensions = require("files")?.split_whitespace().map(|pattern| pattern.strip_prefix("*.").map(leak));
        let extensions: Vec<&str> =
            extensions.collect::<Option<_>>().ok_or_else(|| create_error("files", "patterns like *.go"))?;
        let compile_template = parse_command("compile", row.get("compile").map_or("", String::as_str))?;
        let run_template = parse_command("run", require("run")?)?;
        let priority =
            row.get("priority").map_or(Ok(0), |it| it.parse()).map_err(|_| create_error("priority", "an integer"))?;
        let runtime = match () {
            _ if run_template[0] == "{binary}" => Runtime::Native,
            _ if run_template.iter().any(|argument| argument.contains("{mainfile}")) => Runtime::Interpreter,
            _ => Runtime::VirtualMachine,
        };
        let language = Box::leak(Box::new(Language {
            name: leak(row.get("name").map_or(identifier, String::as_str)),
            extensions: extensions.leak(),
            header_extensions: &[],
            variables: &[],
            instrumentations: &[],
            runtime,
            syntax: None,
            is_transcoded: false,
            polygon_type: "",
        }));
        Ok(Self { language, compile_template, run_template, priority })
    }

    /// The toolchain that this row replaces, which still knows how the language's files refer to each other.
    fn find_replaced_toolchain(&self) -> Option<&'static dyn Toolchain> {
        let extensions = self.language.extensions;
        super::TOOLCHAINS.iter().copied().find(|it| it.language().extensions.iter().any(|own| extensions.contains(own)))
    }
}

impl Toolchain for TableToolchain {
    fn language(&self) -> &'static Language {
        self.language
    }

    fn header_extensions(&self) -> &'static [&'static str] {
        self.find_replaced_toolchain().map_or(&[], Toolchain::header_extensions)
    }

    fn list_references(&self, path: &Path, text: &str) -> Vec<PathBuf> {
        if let Some(toolchain) = self.find_replaced_toolchain() {
            return toolchain.list_references(path, text);
        }
        let lines =
            text.lines().filter(|line| ["require", "import", "from", "include"].iter().any(|it| line.contains(it)));
        let names = lines.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
        let extension = path.extension().unwrap_or_default().display();
        names
            .flat_map(|name| {
                [name.into(), format!("{name}.{extension}").into(), format!("{name}/index.{extension}").into()]
            })
            .collect()
    }

    fn find_linked_file(&self, program: &[SourceFile], candidates: &[&SourceFile]) -> Option<usize> {
        match self.find_replaced_toolchain() {
            Some(toolchain) => toolchain.find_linked_file(program, candidates),
            None if self.language.runtime == Runtime::Interpreter => None,
            None => linking::find_declaring_file(program, candidates),
        }
    }

    fn is_program(&self, text: &str) -> bool {
        match self.find_replaced_toolchain() {
            Some(toolchain) => toolchain.is_program(text),
            None if self.language.runtime == Runtime::Interpreter => {
                super::reads_stdin(text) && !text.contains("export")
            }
            None => super::has_main_function(&text.replace("Main", "main")),
        }
    }

    fn build(&self, job: &BuildJob) -> Result<Build, RunnerError> {
        let mut toolchain_paths = Vec::new();
        let programs = [&self.compile_template, &self.run_template].into_iter().filter_map(|template| template.first());
        for program in programs.filter(|program| !program.contains('{')) {
            find_program(program.as_ref()).ok_or_else(|| job.create_missing_program_error(program))?;
            toolchain_paths.extend(find_installation(program.as_ref()));
        }
        let steps = job.create_step_runner(&toolchain_paths, &[])?;
        if !self.compile_template.is_empty() {
            steps.run_step(&expand_template(&self.compile_template, job))?;
        }
        let binary = job.output_directory.join(BINARY_NAME);
        let shown_template = if self.compile_template.is_empty() { &self.run_template } else { &self.compile_template };
        if self.language.runtime == Runtime::Native
            && !binary.with_extension(std::env::consts::EXE_EXTENSION).exists()
            && !binary.exists()
        {
            return Err(job.create_compile_error("the compile command wrote no {binary}"));
        }
        let info = BuildInfo { toolchain: Some(shown_template.join(" ")), ..BuildInfo::default() };
        Ok(Build { info, ..steps.create_build(expand_template(&self.run_template, job)) })
    }
}

/// The file in the output directory that `{binary}` names.
const BINARY_NAME: &str = "solution";

/// Substitutes the variables of `template`. `{files}` as a whole argument becomes one argument for each file.
fn expand_template(template: &[String], job: &BuildJob) -> CommandLine {
    let class = job.main_copy.file_stem().unwrap_or_default().to_string_lossy();
    let capitalized_class =
        String::from_iter(class.chars().take(1).flat_map(char::to_uppercase).chain(class.chars().skip(1)));
    let copies = job.source.files.iter().zip(job.list_copies()).filter(|(file, _)| !file.is_header());
    let files: Vec<OsString> = copies.map(|(_, copy)| copy.into()).collect();
    let values: [OsString; VARIABLES.len()] = [
        job.output_directory.clone().into(),
        files.join(" ".as_ref()),
        job.output_directory.join(BINARY_NAME).into(),
        job.main_copy.into(),
        (*class).into(),
        capitalized_class.into(),
        job.host.limits.memory_mib.to_string().into(),
    ];
    // One pass, so that a variable in a submitted file's name stays as it is.
    let expand_argument = |argument: &String| {
        let mut expanded = OsString::new();
        for part in argument.split_inclusive('}') {
            match VARIABLES
                .iter()
                .zip(&values)
                .find_map(|(variable, value)| Some((part.strip_suffix(variable)?, value)))
            {
                Some((prefix, value)) => expanded.extend([prefix.as_ref(), value.as_os_str()]),
                None => expanded.push(part),
            }
        }
        if argument == "{files}" { files.clone() } else { vec![expanded] }
    };
    let mut command = CommandLine::new(template.iter().flat_map(expand_argument));
    // Steps do not run in the current directory.
    command.arguments[0] = find_program(&command.arguments[0]).map_or(command.arguments[0].clone(), OsString::from);
    // Node.js exits if OpenSSL's configuration exists and is unreadable, as it is in the sandbox.
    if job.host.sandbox.is_enabled() { command.with_variable("OPENSSL_CONF", "/dev/null") } else { command }
}
