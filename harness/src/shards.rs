//! Saving a shard's result, and merging the results of all shards.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use karel_model::{Completion, FindingRecord, Settings, Shard, Summary};
use karel_oracle::explain::explain_finding;
use karel_report::{relocate_record, render_json};
use serde::Deserialize;

use crate::atomic_fs::{self, compute_digest};
use crate::error::{Error, MergeError};

/// The values that all shards of one search have in common, by name.
type Identity = BTreeMap<String, String>;

fn get_identity(summary: &Summary, settings: &Settings) -> Identity {
    let mut identity: Identity =
        serde_json::to_value(settings).and_then(serde_json::from_value).expect("settings are strings by name");
    identity.insert("command".to_owned(), summary.command.to_string());
    identity.insert("seed".to_owned(), summary.seed.to_string());
    identity.insert("shards".to_owned(), summary.shard.count.to_string());
    identity
}

/// The identity without the solution's contents and toolchain, so that a second try counts as the same search.
fn get_search_identity(summary: &Summary) -> Identity {
    get_identity(summary, &Settings { source: None, toolchain: None, ..summary.settings.clone() })
}

/// Saves a shard's result, or while it is unfinished, a marker that keeps `merge` from taking an earlier
/// result for it. Both are named for the search and the shard, so they replace nothing else.
pub fn save_shard(summary: &Summary, output_directory: &Path) -> Result<(), Error> {
    let digest = compute_digest(format!("{:?}", get_search_identity(summary)).as_bytes());
    let stem = format!("shard-{}-of-{}-{}", summary.shard.number, summary.shard.count, &digest[..8]);
    let marker = output_directory.join(format!("{stem}-unfinished.json"));
    if summary.completion == Completion::Interrupted {
        return atomic_fs::replace_file(&marker, render_json(summary).as_bytes());
    }
    atomic_fs::replace_file(&output_directory.join(format!("{stem}.json")), render_json(summary).as_bytes())?;
    fs::remove_file(&marker)
        .or_else(|error| if marker.exists() { Err(Error::for_path(&marker)(error)) } else { Ok(()) })
}

struct ShardFile {
    path: PathBuf,
    summary: Summary,
}

/// Merges the shard results in the directories or files at `paths`. Every shard must be there once.
pub fn merge_shards(paths: &[PathBuf]) -> Result<Summary, Error> {
    let mut files = Vec::new();
    for path in paths {
        for path in list_result_files(path)? {
            files.push(ShardFile { summary: load_summary(&path)?, path });
        }
    }
    files.sort_by_key(|file| file.summary.shard);
    let (markers, results): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.summary.completion == Completion::Interrupted);
    check_finished(&markers, &results)?;
    if results.is_empty() {
        return Err(MergeError::NoResults(paths.to_vec()).into());
    }
    check_same_search(&results)?;
    check_each_shard_once(&results)?;
    Ok(merge_summaries(results.into_iter().map(|file| file.summary)))
}

/// A marker of another search does not concern these `results`.
fn check_finished(markers: &[ShardFile], results: &[ShardFile]) -> Result<(), MergeError> {
    let is_relevant = |marker: &&ShardFile| {
        let marked = get_search_identity(&marker.summary);
        // The markers of release 0.2.0 can lack the solution's name and limits.
        let is_of_search = |result: &ShardFile| {
            let identity = get_search_identity(&result.summary);
            marked == identity
                || (!marked.contains_key("subject")
                    && marked.iter().all(|(key, value)| identity.get(key) == Some(value)))
        };
        results.is_empty() || results.iter().any(is_of_search)
    };
    let Some(ShardFile { path, summary }) = markers.iter().find(is_relevant) else { return Ok(()) };
    Err(MergeError::Unfinished { path: path.clone(), shard: summary.shard })
}

fn check_same_search(results: &[ShardFile]) -> Result<(), MergeError> {
    for other in results {
        let files = [&results[0], other];
        let identities = files.map(|file| get_identity(&file.summary, &file.summary.settings));
        let mut keys = identities.iter().flat_map(Identity::keys);
        if let Some(key) = keys.find(|&key| identities[0].get(key) != identities[1].get(key)) {
            let values = [0, 1].map(|index| {
                (identities[index].get(key).cloned(), files[index].summary.shard, files[index].path.clone())
            });
            return Err(MergeError::Mismatch { key: key.clone(), values: values.into() });
        }
    }
    Ok(())
}

/// `results` are sorted by shard.
fn check_each_shard_once(results: &[ShardFile]) -> Result<(), MergeError> {
    if let Some([first, second]) =
        results.array_windows().find(|[first, second]| first.summary.shard == second.summary.shard)
    {
        return Err(MergeError::Repeated {
            shard: first.summary.shard,
            first: first.path.clone(),
            second: second.path.clone(),
        });
    }
    let count = results[0].summary.shard.count;
    let present: HashSet<u64> = results.iter().map(|file| file.summary.shard.number).collect();
    let missing: Vec<Shard> =
        (1..=count).filter(|number| !present.contains(number)).map(|number| Shard { number, count }).collect();
    if missing.is_empty() { Ok(()) } else { Err(MergeError::Missing(missing)) }
}

fn list_result_files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let is_result = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("shard-") && name.ends_with(".json")
    };
    Ok(atomic_fs::list_entries(path)?.into_iter().filter(is_result).collect())
}

fn load_summary(path: &Path) -> Result<Summary, Error> {
    #[derive(Deserialize)]
    struct Header {
        format: String,
        version: u32,
    }
    let bytes = fs::read(path).map_err(Error::for_path(path))?;
    let text = karel_language::decode(&bytes);
    let to_error = |error| MergeError::Malformed { path: path.to_owned(), error };
    let Header { format, version } = serde_json::from_str(&text).map_err(to_error)?;
    if format != Summary::FORMAT || version != Summary::VERSION {
        return Err(MergeError::UnknownFormat { path: path.to_owned(), format, version }.into());
    }
    let mut summary: Summary = serde_json::from_str(&text).map_err(to_error)?;
    // A finding lies beside its shard's result, wherever the directory has been copied to since.
    let relocate = |record: FindingRecord| {
        let directory = path.with_file_name(record.directory().file_name().unwrap_or_default());
        if directory.is_dir() { relocate_record(record, &directory, explain_finding) } else { record }
    };
    summary.findings = summary.findings.into_iter().map(relocate).collect();
    Ok(summary)
}

fn merge_summaries(summaries: impl Iterator<Item = Summary>) -> Summary {
    let add_shard = |mut total: Summary, shard: Summary| {
        total.statistics += shard.statistics;
        for (family, count) in shard.families {
            *total.families.entry(family).or_default() += count;
        }
        total.full_pass &= shard.full_pass;
        total.completion = total.completion.max(shard.completion);
        total.seconds += shard.seconds;
        total.solutions.iter_mut().zip(shard.solutions).for_each(|(merged, other)| merged.merge(other));
        total.findings.extend(shard.findings);
        total
    };
    let mut total = summaries.reduce(add_shard).expect("there is a shard");
    total.shard = Shard::WHOLE;
    total.findings.sort_by_key(|finding| finding.case);
    // A finding's directory is named for its contents.
    let mut seen = HashSet::new();
    total.findings.retain(|finding| seen.insert(finding.directory().file_name().map(ToOwned::to_owned)));
    total
}
