//! Java.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::job::StepRunner;
use super::jvm::{Jdk, create_coverage_build, find_main_class};
use super::{Build, BuildJob, Language, Runtime, Syntax, Toolchain, linking};
use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::executor::Instrumentation;
use crate::submission::SourceFile;

pub struct Java;

impl Toolchain for Java {
    fn language(&self) -> &'static Language {
        &Language {
            name: "Java",
            extensions: &["java"],
            header_extensions: &[],
            variables: &[],
            instrumentations: &[Instrumentation::Coverage],
            runtime: Runtime::VirtualMachine,
            syntax: Some(Syntax::Java),
            is_transcoded: true,
            polygon_type: "java21",
        }
    }

    fn list_references(&self, _: &Path, text: &str) -> Vec<PathBuf> {
        let code = linking::strip_comments_and_literals(text);
        let names: BTreeSet<&str> =
            super::list_identifiers(&code).filter(|name| name.starts_with(char::is_uppercase)).collect();
        let classes = &names - &linking::list_declared_names(&code);
        let imports = code.lines().filter_map(|line| line.trim().strip_prefix("import ")?.strip_suffix(';'));
        let names = classes.into_iter().chain(imports.map(str::trim));
        names.map(|name| format!("{}.java", name.replace('.', "/")).into()).collect()
    }

    fn find_linked_file(&self, program: &[SourceFile], candidates: &[&SourceFile]) -> Option<usize> {
        linking::find_declaring_file(program, candidates)
    }

    fn is_program(&self, text: &str) -> bool {
        super::has_main_function(text)
    }

    fn build(&self, job: &BuildJob) -> Result<Build, RunnerError> {
        if let (Instrumentation::Coverage, Some(plain)) = (job.instrumentation, job.plain) {
            return create_coverage_build(job, plain);
        }
        let jdk = Jdk::find(job)?;
        let steps = job.create_step_runner(&jdk.list_installation_paths(), &[])?;
        let classes = job.output_directory.join("classes");
        let file_class = compile(job, &steps, &jdk.create_javac_command(), &classes)?;
        let main_class = find_main_class(job, &classes, &file_class)?;
        let mut build = jdk.create_build(job, &steps, &classes, &main_class, None)?;
        build.info.compiled_file_name = Some(format!("{file_class}.java"));
        build.info.required_file_name = main_class.rsplit('.').next().map(|simple_name| format!("{simple_name}.java"));
        Ok(build)
    }
}

/// Judges accept a public class in a file of any name, and javac says which name it expects. Returns that name.
fn compile(job: &BuildJob, steps: &StepRunner, javac: &CommandLine, classes: &Path) -> Result<String, RunnerError> {
    let main_file = job.source.main_file();
    // A dependency with a main method may be an unrelated program, so javac reads it only if it must.
    let source_path = std::env::join_paths(job.list_copy_directories()).map_err(std::io::Error::other)?;
    let dependencies = job.source.files.iter().zip(job.list_copies()).skip(1).filter(|(file, _)| !file.is_program());
    let javac = javac.clone().with(["-Xmaxerrs", "1000", "-sourcepath"]).with([source_path]);
    let javac = javac.with(dependencies.map(|(_, copy)| copy));
    let compile_as = |class: &str| {
        let copy = job.write_file(&format!("{class}.java"), &main_file.decode_text())?;
        let message = steps.try_step(&javac.clone().with(["-d"]).with([classes, &copy]))?;
        Ok::<_, RunnerError>(message.map(|it| it.replace(&*copy.to_string_lossy(), &main_file.path.to_string_lossy())))
    };
    let create_error = |message| RunnerError::Compile { path: main_file.path.clone(), message };
    let known_name = job.plain.and_then(|plain| plain.info.compiled_file_name.as_ref());
    let stem = known_name.map_or(job.main_copy, Path::new).file_stem().unwrap_or_default().to_string_lossy();
    // A compact source file declares a class that is named as the file.
    let is_identifier =
        !stem.starts_with(char::is_numeric) && stem.chars().all(|it| it.is_alphanumeric() || "_$".contains(it));
    let own_name = if is_identifier { &stem } else { "Main" };
    let Some(message) = compile_as(own_name)? else { return Ok(own_name.to_owned()) };
    let pattern =
        Regex::new(r"should be declared in a file named ([^\s/\\]+)\.java").expect("the pattern is well formed");
    let Some((_, [class])) = pattern.captures(&message).map(|captures| captures.extract()) else {
        return Err(create_error(message));
    };
    compile_as(class)?.map_or(Ok(class.to_owned()), |message| Err(create_error(message)))
}
