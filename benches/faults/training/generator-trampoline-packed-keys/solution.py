from __future__ import annotations

import gc
import sys
from collections.abc import Generator, Iterator

HEADINGS = "nesw"
DIVERGES = -1


def compile_block(symbols: Iterator[str]) -> list[tuple[str, str, int]]:
    """Return (opcode, condition, operand) instructions with relative offsets."""
    code: list[tuple[str, str, int]] = []
    previous = ""
    for kind in symbols:
        if kind == ")":
            break
        if kind in "ml":
            count = 1
            if previous == kind:
                count += code.pop()[2]
            if kind == "l":
                count %= 4
            else:
                count = min(count, 39)
            code.append((kind, "", count))
        elif kind in "iu":
            condition = next(symbols)
            next(symbols)
            first = compile_block(symbols)
            code.append((kind, condition, len(first) + 1))
            code += first
            if kind == "u":
                code.append(("r", condition, len(first) + 1))
            else:
                next(symbols)
                second = compile_block(symbols)
                code.append(("j", "", len(second)))
                code += second
                if not first and not second:
                    del code[-len(first) - 2 :]
        else:
            code.append(("c", "", ord(kind) - ord("A")))
        previous = kind
    return code


class Machine:
    """Run ranges of instructions as generators that yield their calls."""

    def __init__(self, board: list[str]) -> None:
        self.code: list[tuple[str, str, int]] = []
        self.ranges = [(0, 0)] * 26
        self.memo: dict[int, int] = {}
        self.forward: list[int] = []
        for row, line in enumerate(board):
            for column in range(len(line)):
                for heading, (down, right) in enumerate([(-1, 0), (0, 1), (1, 0), (0, -1)]):
                    y, x = row + down, column + right
                    inside = y < len(board) and x < len(line)
                    inside = inside and y >= 0 and x >= 0
                    if not inside or board[y][x] == "#":
                        y, x = row, column
                    self.forward.append((y * len(line) + x) * 4 + heading)
        poses = range(len(self.forward))
        self.holds = {name: [HEADINGS[pose & 3] == name for pose in poses] for name in HEADINGS}
        self.holds["b"] = [self.forward[pose] == pose for pose in poses]

    def load_source(self, text: str) -> tuple[int, int]:
        begin = len(self.code)
        self.code += compile_block(iter(text))
        self.code.append(("j", "", 0))
        return begin, len(self.code)

    def run_range(self, address: int, end: int, pose: int) -> Generator[tuple[int, int, int], int, None]:
        """Yield (begin, end, pose) for each call, and finally (-1, -1, result)."""
        while address < end:
            kind, condition, operand = self.code[address]
            address += 1
            if kind == "l":
                pose = (pose & ~3) | ((pose - operand) & 3)
            elif kind == "i":
                if not self.holds[condition][pose]:
                    address += operand
            elif kind == "j":
                address += operand
            elif kind == "u":
                if self.holds[condition][pose]:
                    address += operand
            elif kind == "r":
                if not self.holds[condition][pose]:
                    pose = yield address - operand, address, pose
            elif kind == "m":
                for _ in range(operand):
                    pose = self.forward[pose]
            else:
                begin, stop = self.ranges[operand]
                known = self.memo.get(begin << 13 | pose, DIVERGES)
                pose = known if known != DIVERGES else (yield begin, stop, pose)
        yield -1, -1, pose

    def run_program(self, text: str, start: int) -> int:
        shared_size, end = self.load_source(text)
        root = self.run_range(shared_size, end, start)
        stack = [(-1, root)]
        program_keys: list[int] = []
        begin, end, pose = next(root)
        while True:
            if begin < 0:
                key, frame = stack.pop()
                next(frame, None)
                if not stack:
                    break
                self.memo[key] = pose
            else:
                key = begin << 13 | pose
                if key not in self.memo:
                    self.memo[key] = DIVERGES
                    if key >= shared_size << 13:
                        program_keys.append(key)
                    frame = self.run_range(begin, end, pose)
                    stack.append((key, frame))
                    begin, end, pose = next(frame)
                    continue
                pose = self.memo[key]
                if pose == DIVERGES:
                    break
            begin, end, pose = stack[-1][1].send(pose)
        del self.code[shared_size:]
        for key in program_keys:
            self.memo.pop(key, None)
        return pose


def main() -> None:
    gc.disable()
    tokens = iter(sys.stdin.read().split())
    row_count, width, procedure_count, run_count = (int(next(tokens)) for _ in range(4))
    machine = Machine([next(tokens) for _ in range(row_count)])
    for _ in range(procedure_count):
        name, body = next(tokens).split("=")
        machine.ranges[ord(name) - ord("A")] = machine.load_source(body)
    for _ in range(run_count):
        cell = (int(next(tokens)) - 1) * width + int(next(tokens)) - 1
        start = cell * 4 + HEADINGS.index(next(tokens))
        pose = machine.run_program(next(tokens), start)
        if pose == DIVERGES:
            print("inf")
        else:
            row, column = divmod(pose >> 2, width)
            print(row + 1, column + 1, HEADINGS[pose & 3])


if __name__ == "__main__":
    main()
