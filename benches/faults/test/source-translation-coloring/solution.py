from __future__ import annotations

import sys
from collections.abc import Callable

HEADINGS = "nesw"
POSE_COUNT = 6400
WHITE = -1
GRAY = -2


class ControlGraph:
    """Basic blocks translated to Python; each maps a pose to a block and a pose."""

    def __init__(self, forward: list[int]) -> None:
        self.forward = forward
        self.functions: list[Callable[[int], int]] = [lambda pose: pose] * 27
        self.callees: list[int] = [0] * 27
        self.sources: dict[tuple[str, int], int] = {}
        self.colors: list[int] = []

    def add_block(self, expression: str, callee: int = 0, block: int = 0) -> int:
        key = (expression, callee)
        if not block and key in self.sources:
            return self.sources[key]
        if not block:
            block = self.reserve_block()
            self.sources[key] = block
        self.functions[block] = eval(f"lambda p: {expression}", {"F": self.forward})
        self.callees[block] = callee
        return block

    def reserve_block(self) -> int:
        self.functions.append(self.functions[0])
        self.callees.append(0)
        return len(self.functions) - 1

    def translate_straight(self, text: str, successor: int) -> int:
        expression = "p"
        for index, moves in enumerate(text.split("l")):
            if moves:
                expression = "F[" * len(moves) + expression + "]" * len(moves)
            if index < text.count("l"):
                expression = f"F[{POSE_COUNT} + {expression}]"
        return self.add_block(f"{successor * POSE_COUNT} + {expression}")

    def translate_test(self, condition: str, true_block: int, false_block: int) -> str:
        test = "F[p] == p" if condition == "b" else f"p & 3 == {HEADINGS.index(condition)}"
        return f"p + ({true_block * POSE_COUNT} if {test} else {false_block * POSE_COUNT})"

    def translate_text(self, text: str, successor: int) -> int:
        if not text:
            return successor
        remainder = text.lstrip("ml")
        if remainder != text:
            straight = text[: len(text) - len(remainder)].replace("llll", "")
            while "m" * 40 in straight:
                straight = straight.replace("m" * 40, "m" * 39)
            return self.translate_straight(straight, self.translate_text(remainder, successor))
        if text[0].isupper():
            callee = ord(text[0]) - ord("A") + 1
            successor = self.translate_text(text[1:], successor)
            if successor == 0:
                return callee
            return self.add_block(f"p + {successor * POSE_COUNT}", callee)
        condition = text[1]
        first, remainder = split_group(text[2:])
        if text[0] == "u":
            head = self.reserve_block()
            body = self.translate_text(first, head)
            successor = self.translate_text(remainder, successor)
            if (
                first == "l"
                and condition != "b"
            ):
                target = successor * POSE_COUNT + HEADINGS.index(condition)
                return self.add_block(f"(p & ~3) + {target}", 0, head)
            return self.add_block(self.translate_test(condition, successor, body), 0, head)
        second, remainder = split_group(remainder)
        successor = self.translate_text(remainder, successor)
        if condition == "b":
            first = first.lstrip("m")
        true_block = self.translate_text(first, successor)
        false_block = self.translate_text(second, successor)
        return self.add_block(self.translate_test(condition, true_block, false_block))

    def resolve_state(self, state: int) -> int:
        """Follow the functional graph; block 0 returns, and a gray state is a cycle."""
        colors = self.colors
        colors.extend([WHITE] * (len(self.functions) * POSE_COUNT - len(colors)))
        path: list[int] = []
        frames: list[tuple[int, int]] = []
        while True:
            if state >= POSE_COUNT and colors[state] == WHITE:
                colors[state] = GRAY
                path.append(state)
                block, pose = divmod(state, POSE_COUNT)
                if self.callees[block]:
                    frames.append((block, len(path)))
                    state = self.callees[block] * POSE_COUNT + pose
                else:
                    state = self.functions[block](pose)
                continue
            result = state if state < POSE_COUNT else colors[state]
            if result == GRAY:
                return GRAY
            block, path_length = frames[-1] if frames else (0, 0)
            for visited in path[path_length:]:
                colors[visited] = result
            del path[path_length:]
            if not frames:
                return result
            frames.pop()
            state = self.functions[block](result)


def split_group(text: str) -> tuple[str, str]:
    depth = 0
    for index, letter in enumerate(text):
        depth += (letter == "(") - (letter == ")")
        if depth == 0:
            return text[1:index], text[index + 1 :]
    raise ValueError(f"unbalanced brackets in text {text!r}")


def main() -> None:
    tokens = iter(sys.stdin.read().split())
    row_count, _, procedure_count, run_count = (int(next(tokens)) for _ in range(4))
    free = {
        (row, column)
        for row in range(row_count)
        for column, cell in enumerate(next(tokens))
        if cell == "."
    }
    # The first half of the table moves, and the second half turns left.
    forward = list(range(POSE_COUNT))
    forward += [pose & ~3 | (pose + 3) & 3 for pose in range(POSE_COUNT)]
    for row, column in free:
        for heading, (down, right) in enumerate(((-1, 0), (0, 1), (1, 0), (0, -1))):
            if (row + down, column + right) in free:
                forward[row * 160 + column * 4 + heading] += down * 160 + right * 4
    graph = ControlGraph(forward)
    for _ in range(procedure_count):
        name, body = next(tokens).split("=")
        entry = graph.translate_text(body, 0)
        graph.add_block(f"p + {entry * POSE_COUNT}", 0, ord(name) - ord("A") + 1)
    for _ in range(run_count):
        pose = (int(next(tokens)) - 1) * 160 + (int(next(tokens)) - 1) * 4
        pose += HEADINGS.index(next(tokens))
        entry = graph.translate_text(next(tokens), 0)
        pose = graph.resolve_state(entry * POSE_COUNT + pose)
        if pose == GRAY:
            print("inf")
        else:
            print(pose // 160 + 1, pose // 4 % 40 + 1, HEADINGS[pose & 3])


if __name__ == "__main__":
    main()
