"""Loads a package with DMOJ's own loader, and compares what it reads with the manifest.

Usage: dmoj_check.py PACKAGE
"""

import json
import sys
from pathlib import Path

from dmoj import judgeenv
from dmoj.problem import Problem, TestCase


def main(package: Path) -> None:
    judgeenv.problem_globs = [str(package)]
    problem = Problem(package.name, time_limit=10, memory_limit=2048 << 10, meta={})
    batches = list(problem.config.test_cases)
    points: list[int] = [batch.points for batch in batches]
    assert points[0] == 0 and min(points[1:]) > 0 and sum(points) == 100, points

    cases = [TestCase(0, number, config, problem) for number, batch in enumerate(batches) for config in batch.batched]
    tests: list[dict[str, str]] = json.loads((package / "manifest.json").read_text())["tests"]
    for case, test in zip(cases, tests, strict=True):
        answer = (package / test["answer"]).read_bytes()
        assert case.input_data() == (package / test["input"]).read_bytes() and case.output_data() == answer, test
        check = case.checker()
        assert check(answer.upper().replace(b"\n", b" "), answer, judge_input=case.input_data()), test
        assert not check(answer + b"inf\n", answer, judge_input=case.input_data()), test
    print(f"{len(cases)} tests in {len(batches)} batches, worth {points}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
