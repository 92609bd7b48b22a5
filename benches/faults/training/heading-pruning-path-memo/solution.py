"""Compiles to linked steps, with a table per straight path and a memo per procedure and loop."""

from __future__ import annotations

import sys
from typing import NamedTuple, Optional

HEADINGS = "nwse"
DELTAS = ((-1, 0), (0, -1), (1, 0), (0, 1))
UNKNOWN, PENDING = -1, -2
PATH, TEST, CALL, RETURN = range(4)


class Command(NamedTuple):
    kind: str  # "p" for a straight path, "c" for a call, "i" or "u"
    text: str  # the path, the name or the condition
    first: tuple[Command, ...] = ()
    second: tuple[Command, ...] = ()


def parse(text: str, at: int = 0) -> tuple[tuple[Command, ...], int]:
    block: list[Command] = []
    while at < len(text) and text[at] != ")":
        start = at
        if text[at] in "ml":
            while at < len(text) and text[at] in "ml":
                at += 1
            block.append(Command("p", text[start:at].replace("llll", "")))
        elif text[at] in "iu":
            first, at = parse(text, at + 3)
            second, at = parse(text, at + 1) if text[start] == "i" else ((), at)
            block.append(Command(text[start], text[start + 1], first, second))
        else:
            block.append(Command("c", text[at]))
            at += 1
    return tuple(block), at + 1


def prune(block: tuple[Command, ...], facing: Optional[str]) -> tuple[tuple[Command, ...], Optional[str]]:
    """Drops the tests that a known heading decides. Also returns the heading at the end, if known."""
    out: list[Command] = []
    for command in block:
        kind, text, first, second = command
        if kind == "p":
            out.append(command)
            if facing is not None:
                facing = HEADINGS[(HEADINGS.index(facing) + text.count("l")) % 4]
        elif kind == "c":
            out.append(command)
            facing = None
        elif kind == "u":
            if facing != text:
                body = prune(first, None)[0]
                out.append(Command("u", text, body))
                facing = None if text == "b" else text
        elif facing is not None and text != "b":
            taken, facing = prune(first if facing == text else second, facing)
            out.extend(taken)
        else:
            first, after_first = prune(first, facing if text == "b" else text)
            second, after_second = prune(second, facing)
            out.append(Command("i", text, first, second))
            facing = after_first if after_first == after_second else None
    return tuple(out), facing


class Machine:
    def __init__(self, grid: list[str]) -> None:
        rows, cols = len(grid), len(grid[0])
        self.poses = rows * cols * 4
        self.ahead = list(range(self.poses))
        for pose in range(self.poses):
            row, col = divmod(pose >> 2, cols)
            row += DELTAS[pose & 3][0]
            col += DELTAS[pose & 3][1]
            if 0 <= row < rows and 0 <= col < cols and grid[row][col] == ".":
                self.ahead[pose] = (row * cols + col) * 4 + (pose & 3)
        self.left = [pose & ~3 | (pose + 1) & 3 for pose in range(self.poses)]
        self.tests = {name: [int(HEADINGS[pose & 3] == name) for pose in range(self.poses)] for name in HEADINGS}
        self.tests["b"] = [int(self.ahead[pose] == pose) for pose in range(self.poses)]
        self.paths: dict[str, list[int]] = {}
        # A step is (operation, table, next step, other step). Steps 1 to 26 begin the procedures.
        self.steps: list[tuple[int, list[int], int, int]] = [(RETURN, [], 0, 0)] * 27
        self.memos = [[UNKNOWN] * self.poses for _ in range(26)]

    def path_table(self, path: str) -> list[int]:
        key = ",".join(str(len(leg)) for leg in path.split("l"))
        if key not in self.paths:
            table = list(range(self.poses))
            for letter in path:
                step = self.ahead if letter == "m" else self.left
                table = [step[pose] for pose in table]
            self.paths[key] = table
        return self.paths[key]

    def add(self, operation: int, table: list[int], following: int, other: int = 0) -> int:
        self.steps.append((operation, table, following, other))
        return len(self.steps) - 1

    def compile(self, block: tuple[Command, ...], following: int) -> int:
        for kind, text, first, second in reversed(block):
            if kind == "p":
                following = self.add(PATH, self.path_table(text), following)
            elif kind == "c":
                index = ord(text) - ord("A")
                following = self.add(CALL, self.memos[index], following, index + 1)
            elif kind == "i":
                yes = self.compile(first, following)
                no = self.compile(second, following)
                following = self.add(TEST, self.tests[text], yes, no)
            else:
                memo = [pose if holds else UNKNOWN for pose, holds in enumerate(self.tests[text])]
                again = self.add(CALL, memo, 0)
                body = self.compile(first, again)
                self.steps[again] = (CALL, memo, 0, body)
                following = self.add(CALL, memo, following, body)
        return following

    def define(self, name: str, text: str) -> None:
        entry = self.compile(prune(parse(text)[0], None)[0], 0)
        self.steps[ord(name) - ord("A") + 1] = self.steps[entry]

    def run(self, at: int, pose: int) -> int:
        steps = self.steps
        callers: list[int] = []
        starts: list[int] = []
        while True:
            operation, table, following, other = steps[at]
            if operation == CALL:
                known = table[pose]
                if known >= 0:
                    pose = known
                    at = following
                elif known == PENDING:
                    return PENDING
                else:
                    table[pose] = PENDING
                    callers.append(at)
                    starts.append(pose)
                    at = other
            elif operation == PATH:
                pose = table[pose]
                at = following
            elif operation == TEST:
                at = following if table[pose] else other
            elif callers:
                _, table, at, _ = steps[callers.pop()]
                table[starts.pop()] = pose
            else:
                return pose


def main() -> None:
    words = iter(sys.stdin.read().split())
    rows, cols, procedures, runs = (int(next(words)) for _ in range(4))
    machine = Machine([next(words) for _ in range(rows)])
    for _ in range(procedures):
        line = next(words)
        machine.define(line[0], line[2:])
    entries: dict[tuple[str, ...], int] = {}
    for _ in range(runs):
        row, col, facing, text = (next(words) for _ in range(4))
        key = (text, facing)
        if key not in entries:
            entries[key] = machine.compile(prune(parse(text)[0], facing)[0], 0)
        start = ((int(row) - 1) * cols + int(col) - 1) * 4 + HEADINGS.index(facing)
        pose = machine.run(entries[key], start)
        if pose == PENDING:
            print("inf")
        else:
            print(pose // 4 // cols + 1, pose // 4 % cols + 1, HEADINGS[pose & 3])


if __name__ == "__main__":
    main()
