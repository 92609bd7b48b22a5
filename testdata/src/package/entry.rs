//! A test that has been selected for a package.

use karel_generator::FamilyKind;
use karel_harness::Error;
use karel_interpreter::{Profile, profile};
use karel_language::{Answer, Case, print_answers};
use karel_model::{Recipe, TestGroup, TestPurpose};
use karel_oracle::{certified_answers, get_stack_depth};

use super::contents::PackagedTest;
use crate::test_set::Test;

/// A test with its certified answers and its provenance.
pub struct Entry {
    pub group: TestGroup,
    pub purpose: TestPurpose,
    /// How to regenerate the input, if it was generated.
    pub recipe: Option<Recipe>,
    pub case: Case,
    pub answers: Vec<Answer>,
    pub profile: Profile,
}

impl Entry {
    pub fn new(group: TestGroup, purpose: TestPurpose, recipe: Option<Recipe>, case: Case) -> Result<Self, Error> {
        assert!(case.is_valid(), "`case` exceeds the contest's limits");
        Ok(Self { group, purpose, recipe, answers: certified_answers(&case)?, profile: profile(&case), case })
    }

    pub fn get_call_depth(&self) -> u32 {
        get_stack_depth(&self.profile)
    }

    fn format_name(&self) -> String {
        match (&self.purpose, self.recipe) {
            (TestPurpose::Sample(_), _) => "sample".to_owned(),
            (TestPurpose::KillsMutants(_), _) => "mutants".to_owned(),
            (TestPurpose::Found(_), _) | (_, None) => "found".to_owned(),
            (_, Some(Recipe { family, .. })) if family.kind() == FamilyKind::Random => family.to_string(),
            (_, Some(Recipe { family, ending, .. })) => format!("{family}-{ending}"),
        }
    }

    pub fn to_test(&self) -> Test {
        Test { name: self.format_name(), case: self.case.clone(), answers: self.answers.clone() }
    }

    /// Converts it to test `number` of `test_count`, counted from 1.
    pub fn to_packaged_test(&self, number: usize, test_count: usize) -> PackagedTest {
        let width = test_count.to_string().len().max(2);
        PackagedTest {
            group: self.group,
            name: format!("{number:0width$}-{}", self.format_name()),
            description: karel_report::format_test_purpose(&self.purpose),
            input: self.case.to_string(),
            answer: print_answers(&self.answers),
        }
    }
}
