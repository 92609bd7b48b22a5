//! A solution's files as syntax trees, and the builds of its mutants.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use karel_model::{SourceLocation, parse_locations};
use karel_runner::{Control, Deadline, RunnerError, Runtime, Solution, Source, Syntax, VariantProfile};

use crate::grammar::{self, Grammar};
use crate::mutant::{Mutant, apply_mutants, limit_mutants};
use crate::operators::generate_mutants;
use crate::schema::{Schema, blank_line_directives};
use crate::tree::SyntaxTree;

/// Compilations of a schema, each without the mutants that broke the one before.
const MAX_SCHEMA_ATTEMPTS: usize = 6;

/// A solution whose source has been parsed.
pub struct Program<'a> {
    /// The solution as it was submitted.
    pub solution: &'a Solution,
    /// Its files.
    pub source: &'a Source,
    /// One for each file.
    pub trees: Vec<SyntaxTree>,
}

/// A schema that has been built.
pub struct SchemaBuild<'a> {
    /// What it was made from.
    pub program: &'a Program<'a>,
    /// The mutants that compiled.
    pub mutants: Vec<Mutant>,
    /// Its sites.
    pub schema: Schema,
    /// For each mutant, the number of its site.
    pub site_numbers: Vec<usize>,
    pub(crate) solution: Solution,
}

fn get_grammar(syntax: Syntax) -> &'static Grammar {
    match syntax {
        Syntax::C => &grammar::C,
        Syntax::Cpp => &grammar::CPP,
        Syntax::Java => &grammar::JAVA,
        Syntax::Kotlin => &grammar::KOTLIN,
        Syntax::Python => &grammar::PYTHON,
        Syntax::Rust => &grammar::RUST,
    }
}

impl<'a> Program<'a> {
    /// Returns `None` if `solution` has no source or no grammar, or at the `deadline`.
    pub fn parse(solution: &'a Solution, deadline: Deadline) -> Option<Self> {
        let source = solution.source()?;
        let grammar = get_grammar(source.language().syntax?);
        let trees =
            source.files.iter().map(|file| SyntaxTree::parse(&file.decode_text(), grammar, &|| deadline.should_stop()));
        Some(Self { solution, source, trees: trees.collect::<Option<_>>()? })
    }

    /// The mutants of all files, or those found by the `deadline`.
    pub fn generate_mutants(&self, deadline: Deadline) -> Vec<Mutant> {
        let trees = self.trees.iter().enumerate();
        trees.flat_map(|(file, tree)| generate_mutants(tree, file, &|| deadline.should_stop())).collect()
    }

    /// Whether an execution costs a millisecond, and not ten or more.
    pub fn is_native(&self) -> bool {
        self.source.language().runtime == Runtime::Native
    }

    /// The fuel that lasts some tens of milliseconds.
    pub fn get_fuel_unit(&self) -> u64 {
        if self.source.language().runtime == Runtime::Interpreter { 100_000 } else { 1_000_000 }
    }

    /// The index of the file that a compiler's or a runtime's `location` names, if it is the solution's own.
    pub fn find_file(&self, location: &SourceLocation) -> Option<usize> {
        let own = self.solution.find_own_location(location)?;
        self.source.files.iter().position(|file| file.path.display().to_string() == own.file)
    }

    /// Builds the solution with all of `mutants` applied.
    pub fn build_edited(
        &self,
        mutants: &[&Mutant],
        profile: VariantProfile,
        deadline: Deadline,
    ) -> Result<Solution, RunnerError> {
        let edit = |(file, tree)| {
            blank_line_directives(&apply_mutants(tree, mutants.iter().copied().filter(|it| it.file == file)))
        };
        self.build_texts(&self.trees.iter().enumerate().map(edit).collect::<Vec<_>>(), profile, deadline)
    }

    fn build_texts(
        &self,
        texts: &[String],
        profile: VariantProfile,
        deadline: Deadline,
    ) -> Result<Solution, RunnerError> {
        self.solution.build_variant(texts, profile, &|_| Control::cancel_if(deadline.should_stop()))
    }

    /// Builds a schema of those `mutants` that have a site, without any that do not compile.
    pub fn build_schema(
        &self,
        mut mutants: Vec<Mutant>,
        profile: VariantProfile,
        deadline: Deadline,
    ) -> Result<SchemaBuild<'_>, RunnerError> {
        mutants.retain(|mutant| mutant.site.is_some());
        let mut attempt_count = 0;
        loop {
            let schema = Schema::new(&self.trees, &mutants);
            attempt_count += 1;
            match self.build_texts(&schema.texts, profile, deadline) {
                Err(RunnerError::Compile { message, .. }) if attempt_count < MAX_SCHEMA_ATTEMPTS => {
                    self.remove_broken_mutants(&mut mutants, &schema, &message);
                }
                result => return Ok(SchemaBuild::new(self, mutants, schema, result?)),
            }
        }
    }

    /// Removes the mutants on the lines that the compiler's `message` names. If there are none, it removes
    /// half of all, starting with the operators that are likeliest to break a build.
    fn remove_broken_mutants(&self, mutants: &mut Vec<Mutant>, schema: &Schema, message: &str) {
        let locations = message.lines().filter(|line| !line.contains(" note: ")).flat_map(parse_locations);
        let find_mutants =
            |location: SourceLocation| Some(schema.find_mutants_at(self.find_file(&location)?, location.line));
        let broken: BTreeSet<usize> = locations.filter_map(find_mutants).flatten().collect();
        if broken.is_empty() {
            return limit_mutants(mutants, mutants.len() / 2);
        }
        let mut indices = 0..;
        mutants.retain(|_| indices.next().is_some_and(|index| !broken.contains(&index)));
    }
}

impl<'a> SchemaBuild<'a> {
    fn new(program: &'a Program<'a>, mutants: Vec<Mutant>, schema: Schema, solution: Solution) -> Self {
        let mut site_numbers = vec![0; mutants.len()];
        for (number, indices) in schema.mutants_by_site.iter().enumerate() {
            indices.iter().for_each(|&index| site_numbers[index] = number);
        }
        Self { program, mutants, schema, site_numbers, solution }
    }
}

/// Maps `items` in order on `job_count` threads, each with its own state from `create_state`.
/// An item whose state or result is `None` is left out, and ends its thread.
pub fn map_with_state<T: Sync, S, U: Send>(
    items: &[T],
    job_count: NonZeroUsize,
    create_state: impl Fn() -> Option<S> + Sync,
    map: impl Fn(&mut S, &T) -> Option<U> + Sync,
) -> Vec<U> {
    let next_index = AtomicUsize::new(0);
    let work = || {
        let Some(mut state) = create_state() else { return Vec::new() };
        let indices = std::iter::repeat_with(|| next_index.fetch_add(1, Relaxed));
        indices.map_while(|index| Some((index, map(&mut state, items.get(index)?)?))).collect()
    };
    let mut results: Vec<(usize, U)> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..job_count.get().min(items.len())).map(|_| scope.spawn(work)).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
