//! Test discovery in common layouts, and the problems that a grade reports.

mod common;

use std::assert_matches;
use std::collections::HashSet;
use std::fs;
use std::num::NonZeroUsize;

use common::{MINIMAL_INPUT, TestDirectory};
use karel_model::SkipReason;
use karel_runner::Quiet;
use karel_testdata::{Error, TestSet};
use serde_json::{Value, json};

const TURN_INPUT: &str = "1 1 0 1\n.\n1 1 n\nl\n";

/// Writes a zip file at `path` with `files`, each an entry's name and contents.
fn write_zip(directory: &TestDirectory, path: &str, files: &[(&str, &str)]) {
    let mut zip = zip::ZipWriter::new(fs::File::create(directory.join(path)).unwrap());
    for (name, contents) in files {
        let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
        zip.start_file(name, options).unwrap();
        std::io::Write::write_all(&mut zip, contents.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

/// For each object in `list`, joins the fields with `names` by a colon.
fn join_fields(list: &Value, names: &[&str]) -> Vec<String> {
    let join_object =
        |object: &Value| names.iter().map(|&name| object[name].as_str().unwrap()).collect::<Vec<_>>().join(": ");
    list.as_array().unwrap().iter().map(join_object).collect()
}

/// `judge` reads data as `grade` does, and is quicker.
#[cfg(target_os = "linux")]
fn judge_with_karel(directory: &TestDirectory, data: &str) -> Value {
    directory.run_karel(&format!("judge {data} --json -- {} solve", common::KAREL)).assert_status(0).parse_json()
}

#[cfg(target_os = "linux")]
#[test]
fn common_layouts_are_paired() {
    let layouts = [
        ["2.in", "2.ans", "10.in", "10.out"],
        ["tests/01", "tests/01.a", "tests/02", "tests/02.a"],
        ["input1.txt", "output1.txt", "input2.txt", "output2.txt"],
        ["input/input0.txt", "output/output0.txt", "input/input1.txt", "output/output1.txt"],
        ["in/a.txt", "out/a.txt", "in/b.in", "out/b.out"],
        ["Cap.In", "cap.Ans", "DOS.IN", "DOS.OUT"],
        ["A.in", "A.ans", "a.in", "a.ans"],
        ["1.dat", "1.ans", "2.in.txt", "2.out.txt"],
        ["karel.in.1", "karel.out.1", "karel.in.2", "karel.out.2"],
        ["in-1.in", "in-1.ans", "out-1.in", "out-1.ans"],
        ["1/in", "1/out", "2/input.txt", "2/expected_output.txt"],
        ["tests/é 1.in", "answers/é 1.ans", "tests/é 2.in", "answers/é 2.sol"],
    ];
    for layout in layouts {
        let directory = TestDirectory::new();
        for (name, text) in layout.iter().zip([MINIMAL_INPUT, "1 1 n\n", TURN_INPUT, "1 1 w\n"]) {
            directory.write(&format!("data/{name}"), text);
        }
        let judging = judge_with_karel(&directory, "data");
        assert_eq!((&judging["problems"], &judging["skipped"]), (&json!([]), &json!([])), "{layout:?}");
        let names = join_fields(&judging["solutions"][0]["tests"], &["name"]);
        assert!(names.len() == 2 && layout[0].starts_with(&names[0]) && layout[2].starts_with(&names[1]), "{names:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn every_file_is_used_or_reported() {
    use std::os::unix::fs::symlink;
    let directory = TestDirectory::with_files(&[
        ("data/a.in", MINIMAL_INPUT),
        ("data/a.ans", "1 1 n\n"),
        ("data/a.out", "inf\n"),
        ("data/.git/b.in", TURN_INPUT),
        ("data/notes-in-progress.txt", "To do\n"),
        ("data/input_validator.cpp", ""),
        ("data/build/a.out", "\x7fELF\0"),
        ("data/orphan.ans", "inf\n"),
        ("elsewhere/c.in", TURN_INPUT),
        ("elsewhere/c.ans", "inf\n"),
    ]);
    let links = [
        ("../elsewhere", "linked"),
        ("..", "up"),
        ("nowhere", "gone.in"),
        ("nowhere", "gone"),
        ("a.in", "0.in"),
        ("a.ans", "0.ans"),
    ];
    for (target, link) in links {
        symlink(target, directory.join("data").join(link)).unwrap();
    }
    let judging = judge_with_karel(&directory, "data");
    assert_eq!(join_fields(&judging["solutions"][0]["tests"], &["name"]), ["a", "linked/c"]);
    let problems = ["gone: unreadable", "linked/c: wrong answer", "orphan.ans: no input"];
    assert_eq!(join_fields(&judging["problems"], &["test", "kind"]), problems);
    let skipped =
        [".git", "0.ans", "0.in", "a.out", "build/a.out", "gone", "input_validator.cpp", "notes-in-progress.txt", "up"];
    assert_eq!(join_fields(&judging["skipped"], &["path"]), skipped);
    let text = directory.run_karel("grade data").assert_status(1).stdout;
    assert!(skipped.iter().all(|name| text.contains(name)), "{text}");
}

#[test]
fn package_reads_the_same_as_directory_and_zip() {
    let files = [
        ("karel/problem.yaml", ""),
        ("karel/data/sample/1.in", MINIMAL_INPUT),
        ("karel/data/secret/deep/2.in", "1 1\n"),
        ("karel/data/invalid_input/3.in", ""),
        ("karel/.DS_Store", ""),
    ];
    let directory = TestDirectory::with_files(&files);
    let names = files.map(|(name, _)| name.replace("/deep/", "\\deep\\"));
    let entries: Vec<_> = names.iter().zip(files).map(|(name, (_, contents))| (name.as_str(), contents)).collect();
    write_zip(&directory, "karel.zip", &entries);
    for (data, root, skipped) in
        [("karel", "karel", 3), ("karel.zip", "karel.zip/karel", 3), ("karel/data", "karel", 1)]
    {
        let validation = directory.run_karel(&format!("validate {data} --json")).assert_status(1).parse_json();
        let names = ["sample/1.in", "secret/deep/2.in"].map(|name| format!("{root}/data/{name}"));
        assert_eq!(join_fields(&validation["files"], &["name"]), names);
        assert_eq!([&validation["files"][0]["valid"], &validation["files"][1]["line"]], [&json!(true), &json!(1)]);
        assert_eq!(validation["skipped"].as_array().unwrap().len(), skipped);
    }
    directory.run_karel("validate karel/data/sample").assert_status(0).assert_output_contains("karel/data/sample/1.in");
    assert_eq!(directory.run_karel("validate missing.in --json").assert_status(2).parse_json()["valid"], false);
    directory.run_karel("grade karel/problem.yaml").assert_status(2);
    let error = TestSet::read(&directory.join("karel/problem.yaml"), NonZeroUsize::MIN, &Quiet).err();
    assert_matches!(error, Some(Error::NoTests { .. }));
}

#[test]
fn grade_reports_each_problem_and_every_wrong_run() {
    let directory = TestDirectory::with_files(&[
        ("data/a.in", MINIMAL_INPUT),
        ("data/a.ans", "\u{feff}1 1 N"),
        ("data/copy/b.in", &MINIMAL_INPUT.replace('\n', "\r\n")),
        ("data/copy/b.out", "1 1 n\n"),
        ("data/c.in", "1 1 0 3\n.\n1 1 n\nl\n1 1 n\nm\n1 1 n\nll\n"),
        ("data/c.ans", "1 1 e\n1 1 n\ninf\ninf\n"),
        ("data/d.in", "1 1 0 1\n"),
        ("data/e.in", &TURN_INPUT.replace('l', "ll")),
    ]);
    let grade = directory.run_karel("grade data --json").assert_status(1).parse_json();
    let problems =
        ["c: wrong answer", "copy/b: invalid input", "d: invalid input", "e: no answer", "copy/b: duplicate"];
    assert_eq!(join_fields(&grade["problems"], &["test", "kind"]), problems);
    insta::assert_snapshot!(grade["problems"][0]["detail"].as_str().unwrap(), @"run 1 has 1 1 e, and its answer is 1 1 w; run 3 has inf, and its answer is 1 1 s; 1 answer too many");
    directory.run_karel("grade data/copy/nowhere").assert_status(2);
}

#[test]
fn suggested_tests_count_only_after_being_added() {
    let directory = TestDirectory::with_files(&[("a.in", MINIMAL_INPUT), ("a.ans", "1 1 n\n")]);
    let first =
        directory.run_karel("grade . --json --out results --html pages/grade.html").assert_status(1).parse_json();
    let second = directory.run_karel("grade . --json").assert_status(1).parse_json();
    assert_eq!(second["tests"], json!(["a"]));
    assert!(second["skipped"].as_array().unwrap().iter().any(|file| file["reason"] == json!(SkipReason::OwnResults)));
    assert_eq!(directory.run_karel("validate . --json").parse_json()["files"].as_array().unwrap().len(), 1);

    let mut suggested_inputs = HashSet::new();
    for survivor in first["survivors"].as_array().unwrap() {
        let (name, input) = (survivor["name"].as_str().unwrap(), survivor["input"].as_str().unwrap());
        assert!(directory.read("pages/grade.html").contains(&format!("download=\"{name}.ans\"")));
        assert!(suggested_inputs.insert(directory.read(input)), "{name}");
        directory.write(&format!("offer-{name}/input.in"), directory.read(input));
        directory.write(&format!("offer-{name}/input.ans"), directory.read(input.replace(".in", ".ans")));
    }
    assert!(suggested_inputs.len() > 50);
    directory.run_karel("grade .").assert_status(0);
    directory
        .run_karel("grade results --out results")
        .assert_status(2)
        .assert_output_contains(Error::OutputDirectoryInData { data_path: "results".into() });
}

#[test]
fn invalid_html_path_is_rejected_before_any_work() {
    let directory = TestDirectory::with_files(&[("a.in", MINIMAL_INPUT), ("mine.html", "<p>Mine</p>")]);
    directory.run_karel("explain a.in --html found/page.html").assert_status(0);
    directory.run_karel("explain a.in --html found/page.html").assert_status(0);
    directory.write("found/finding.json", "{}");
    let page = directory.read("found/page.html");
    for path in ["found/page.html", "mine.html", "found", "new/", "a.in/page.html", &"x".repeat(300)] {
        for command in ["grade missing", "judge missing missing.cpp", "explain a.in"] {
            let output =
                directory.run_karel(&format!("{command} --html {path}")).assert_status(2).assert_output_contains(path);
            assert!(output.stdout.is_empty() && !output.stderr.contains("missing"), "{}", output.stderr);
        }
    }
    assert_eq!((directory.read("found/page.html"), directory.read("mine.html")), (page, "<p>Mine</p>".to_owned()));
}

#[test]
fn repeated_zip_entry_is_reported_by_name() {
    let directory = TestDirectory::new();
    let files = [
        ("1.in", "first"),
        ("X.in", MINIMAL_INPUT),
        ("a/2.in", "first"),
        ("a\\2.in", TURN_INPUT),
        ("3.in", TURN_INPUT),
    ];
    write_zip(&directory, "data.zip", &files);
    // `ZipWriter` rejects a repeated name, so the second entry is renamed in the bytes.
    let mut bytes = fs::read(directory.join("data.zip")).unwrap();
    while let Some(index) = bytes.array_windows().position(|window| window == b"X.in") {
        bytes[index] = b'1';
    }
    directory.write("data.zip", bytes);

    let validation = directory.run_karel("validate data.zip --json").assert_status(0).parse_json();
    let to_full_path = |name| std::path::Path::new("data.zip").join(name).display().to_string();
    assert_eq!(join_fields(&validation["files"], &["name"]), ["1.in", "3.in", "a/2.in"].map(to_full_path));
    let expected =
        ["1.in", "a/2.in"].map(|name| json!({ "path": to_full_path(name), "reason": SkipReason::RepeatedZipEntry }));
    assert_eq!(validation["skipped"], json!(expected));
}

#[test]
fn format_controls_in_file_names_do_not_reach_the_terminal() {
    let name = "a\u{202e}b\u{e0041}.in";
    let directory = TestDirectory::with_files(&[(name, MINIMAL_INPUT), ("c\u{202e}.md", "")]);
    for (arguments, status) in
        [("validate .", 0), ("validate . --json", 0), ("solve d\u{202e}", 2), ("merge d\u{202e} --json", 2)]
    {
        let output = directory.run_karel(arguments).assert_status(status);
        let text = output.stdout + &output.stderr;
        assert!(!text.contains(['\u{202e}', '\u{e0041}']), "{arguments}: {text:?}");
    }
    let listed_name = directory.run_karel("validate . --json").parse_json()["files"][0]["name"].take();
    assert!(listed_name.as_str().unwrap().ends_with(name), "JSON escapes keep the value: {listed_name}");
}
