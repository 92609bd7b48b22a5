from __future__ import annotations

import gc
import sys
from collections.abc import Generator

HEADINGS = "nwse"
INFINITE = -1


class Segment:
    """A procedure body or a loop, as flat code with forward jumps."""

    def __init__(self) -> None:
        self.code: list[tuple[str, str, int]] = []
        self.results: dict[int, int] = {}


class Interpreter:
    def __init__(self, board: list[str]) -> None:
        self.width = len(board[0])
        self.forward: list[int] = []
        for row, line in enumerate(board):
            for column in range(len(line)):
                for row_step, column_step in ((-1, 0), (0, -1), (1, 0), (0, 1)):
                    pose = len(self.forward)
                    y, x = row + row_step, column + column_step
                    inside = 0 <= y < len(board) and 0 <= x < self.width
                    if inside and board[y][x] == ".":
                        pose += 4 * (row_step * self.width + column_step)
                    self.forward.append(pose)
        self.segments = [Segment() for _ in range(26)]
        self.loops: dict[str, int] = {}

    def compile_block(self, text: str, index: int, segment: Segment) -> int:
        code = segment.code
        fusion_start = len(code)
        while index < len(text) and text[index] != ")":
            letter = text[index]
            if letter == "i":
                test = len(code)
                code.append(("jump", "", 0))
                middle = self.compile_block(text, index + 3, segment)
                jump = len(code)
                code.append(("jump", "", 0))
                code[test] = ("unless", text[index + 1], len(code))
                index = self.compile_block(text, middle + 2, segment)
                code[jump] = ("jump", "", len(code))
                fusion_start = len(code)
            elif letter == "u":
                loop = Segment()
                end = self.compile_block(text, index + 3, loop)
                key = text[index:end]
                if key not in self.loops:
                    self.loops[key] = len(self.segments)
                    self.segments.append(loop)
                    loop.code.append(("loop", text[index + 1], self.loops[key]))
                code.append(("loop", text[index + 1], self.loops[key]))
                index = end
            elif letter.isupper():
                code.append(("call", "", ord(letter) - ord("A")))
            elif len(code) > fusion_start and code[-1][0] == letter:
                count = code[-1][2] + 1
                code[-1] = (letter, "", count % 4 if letter == "l" else count)
            else:
                code.append((letter, "", 1))
            index += 1
        return index

    def execute_segment(self, segment: Segment, pose: int) -> Generator[int, int, None]:
        """Yield each call as a packed request, then the complement of the result."""
        code = segment.code
        address = 0
        loop_frames: list[tuple[list[tuple[str, str, int]], int, dict[int, int], int]] = []
        while True:
            if address == len(code):
                if not loop_frames:
                    break
                code, address, results, start = loop_frames.pop()
                results[start] = pose
                continue
            opcode, condition, operand = code[address]
            address += 1
            if opcode == "call":
                cached = self.segments[operand].results.get(pose, INFINITE)
                pose = cached if cached >= 0 else (yield operand << 13 | pose)
            elif opcode == "m":
                for _ in range(operand):
                    pose = self.forward[pose]
            elif opcode == "l":
                pose = pose & ~3 | (pose + operand) & 3
            elif opcode == "jump":
                address = operand
            else:
                if condition == "b":
                    holds = self.forward[pose] == pose
                else:
                    holds = HEADINGS[pose & 3] == condition
                if holds:
                    continue
                if opcode == "unless":
                    address = operand
                    continue
                loop = self.segments[operand]
                results = loop.results
                if pose not in results:
                    results[pose] = INFINITE
                    loop_frames.append((code, address, results, pose))
                    code = loop.code
                    address = 0
                elif results[pose] == INFINITE:
                    yield operand << 13 | pose
                else:
                    pose = results[pose]
        yield ~pose

    def run_program(self, text: str, pose: int) -> int:
        program = Segment()
        self.compile_block(text, 0, program)
        generator = self.execute_segment(program, pose)
        stack = [(generator, program, pose)]
        request = next(generator)
        while True:
            if request < 0:
                generator, segment, start = stack.pop()
                next(generator, None)
                segment.results[start] = ~request
                if not stack:
                    return ~request
                request = stack[-1][0].send(~request)
                continue
            segment = self.segments[request >> 13]
            pose = request & 8191
            if pose in segment.results:
                return INFINITE
            segment.results[pose] = INFINITE
            generator = self.execute_segment(segment, pose)
            stack.append((generator, segment, pose))
            request = next(generator)


def main() -> None:
    gc.disable()
    tokens = iter(sys.stdin.read().split())
    row_count, width, procedure_count, run_count = (int(next(tokens)) for _ in range(4))
    interpreter = Interpreter([next(tokens) for _ in range(row_count)])
    for _ in range(procedure_count):
        line = next(tokens)
        segment = interpreter.segments[ord(line[0]) - ord("A")]
        interpreter.compile_block(line, 2, segment)
    for _ in range(run_count):
        cell = (int(next(tokens)) - 1) * width + int(next(tokens)) - 1
        pose = cell * 4 + HEADINGS.index(next(tokens))
        pose = interpreter.run_program(next(tokens), pose)
        if pose == INFINITE:
            print("inf")
        else:
            row, column = divmod(pose >> 2, width)
            print(row + 1, column + 1, HEADINGS[pose & 3])


if __name__ == "__main__":
    main()
