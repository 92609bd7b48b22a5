"""Checks that every relative link in the tracked Markdown files leads to a file, and to a heading if it names one."""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path


def read_prose(path: Path) -> str:
    """Returns the text of `path` without its fenced code blocks."""
    return re.sub(r"^```.*?^```", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def list_anchors(path: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", read_prose(path), flags=re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_valid_link(page: Path, link: str) -> bool:
    relative_path, _, anchor = link.partition("#")
    target = page.parent / relative_path if relative_path else page
    return target.exists() and (not anchor or anchor in list_anchors(target))


def main() -> int:
    pages = subprocess.check_output(["git", "ls-files", "*.md"], text=True).splitlines()
    broken_links = [
        f"{page}: broken link {link}"
        for page in map(Path, pages)
        for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", read_prose(page)))
        if "://" not in link and not is_valid_link(page, link)
    ]
    for message in broken_links:
        print(message, file=sys.stderr)
    return 1 if broken_links else 0


if __name__ == "__main__":
    sys.exit(main())
