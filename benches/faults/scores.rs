//! Totals by kind of fault and by language.

use std::collections::BTreeMap;

use crate::dataset::Fault;

/// The result of one part of the benchmark on one fault.
pub struct Outcome {
    /// For each column of the part, whether the fault counts in it.
    pub columns: Vec<bool>,
    /// The text of the fault's own line.
    pub detail: String,
}

/// Prints, for each kind and each language, how many faults there are and how many count in each column.
pub fn print_scores(column_names: &[&str], outcomes: &[(&Fault, Outcome)]) {
    let mut rows: BTreeMap<(usize, String), Vec<usize>> = BTreeMap::new();
    for (fault, outcome) in outcomes {
        let labels = [fault.kind.clone(), fault.correct.language.to_string(), "all".to_owned()];
        for key in labels.into_iter().enumerate() {
            let counts = rows.entry(key).or_insert_with(|| vec![0; 1 + column_names.len()]);
            for (count, &is_counted) in counts.iter_mut().zip([&true].into_iter().chain(&outcome.columns)) {
                *count += usize::from(is_counted);
            }
        }
    }
    let header: String = ["faults"].iter().chain(column_names).map(|name| format!("{name:>14}")).collect();
    println!("{:<14}{header}", "");
    for ((_, label), counts) in rows {
        println!("{label:<14}{}", counts.iter().map(|count| format!("{count:>14}")).collect::<String>());
    }
}
