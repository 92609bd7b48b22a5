from __future__ import annotations

import sys
from array import array

HEADINGS = "nwse"
DELTA = (-42, -1, 42, 1)
POSE_COUNT = 42 * 42 * 4
ACTIVE = -1
END = 0


class Machine:
    """Share equal suffixes of commands and run them with an explicit stack."""

    def __init__(self, board: list[str]) -> None:
        self.free = [False] * (42 * 42)
        for row, line in enumerate(board, 1):
            for column, symbol in enumerate(line, 1):
                self.free[row * 42 + column] = symbol == "."
        self.nodes = [("", "", END, END, END)]
        self.node_ids: dict[object, int] = {}
        self.roots: dict[str, int] = {}
        self.aliases: dict[str, str] = {}
        self.tables: dict[int, array[int]] = {}
        self.clearance = [0] * POSE_COUNT
        for pose in range(POSE_COUNT):
            cell = pose >> 2
            while self.free[cell] and self.free[cell + DELTA[pose & 3]]:
                cell += DELTA[pose & 3]
                self.clearance[pose] += 1

    def intern_node(self, kind: str, condition: str, first: int, second: int, rest: int) -> int:
        key = (kind, condition, first, second, rest)
        if key not in self.node_ids:
            self.node_ids[key] = len(self.nodes)
            self.nodes.append((kind, condition, first, second, rest))
        return self.node_ids[key]

    def parse_block(self, text: str, index: int) -> tuple[int, int]:
        if index == len(text) or text[index] == ")":
            return END, index + 1
        kind = text[index]
        condition = ""
        first = second = END
        if kind in "iu":
            condition = text[index + 1]
            first, index = self.parse_block(text, index + 3)
            if kind == "i":
                second, index = self.parse_block(text, index + 1)
        else:
            index += 1
        rest, index = self.parse_block(text, index)
        if kind == "u" and condition == "b":
            body = self.nodes[first]
            is_walk = body[0] == "m"
            is_walk = is_walk and body[4] == END
            if is_walk:
                kind = "w"
        if kind == "m":
            is_absorbed = self.nodes[rest][0] == "w"
            if is_absorbed:
                return rest, index
        return self.intern_node(kind, condition, first, second, rest), index

    def resolve_alias(self, name: str) -> str:
        seen = set()
        while name in self.aliases and name not in seen:
            seen.add(name)
            name = self.aliases[name]
        return name

    def run_program(self, node: int, pose: int) -> int:
        """Each stack item is a node to resume at, or a memo slot to fill."""
        stack: list[tuple[int, int]] = []
        while True:
            if node == END:
                if not stack:
                    return pose
                node, start = stack.pop()
                if start >= 0:
                    self.tables[node][start] = pose
                    node = END
                continue
            kind, condition, first, second, rest = self.nodes[node]
            holds = self.clearance[pose] == 0 if condition == "b" else HEADINGS[pose & 3] == condition
            if kind == "l":
                pose = (pose & ~3) | ((pose + 1) & 3)
                node = rest
            elif kind in "mw":
                distance = self.clearance[pose]
                if kind == "m":
                    distance = min(distance, 1)
                pose += 4 * distance * DELTA[pose & 3]
                node = rest
            elif kind == "i":
                if rest != END:
                    stack.append((rest, -1))
                node = first if holds else second
            elif kind == "u" and holds:
                node = rest
            else:
                table_id = node if kind == "u" else -ord(kind)
                if table_id not in self.tables:
                    self.tables[table_id] = array("h", [0]) * POSE_COUNT
                known = self.tables[table_id][pose]
                if known == ACTIVE:
                    return ACTIVE
                if known:
                    pose = known
                    node = END if kind == "u" else rest
                    continue
                self.tables[table_id][pose] = ACTIVE
                if kind != "u" and rest != END:
                    stack.append((rest, -1))
                stack.append((table_id, pose))
                if kind == "u":
                    stack.append((node, -1))
                    node = first
                else:
                    node = self.roots[self.resolve_alias(kind)]


def main() -> None:
    tokens = iter(sys.stdin.read().split())
    row_count, _, procedure_count, run_count = (int(next(tokens)) for _ in range(4))
    machine = Machine([next(tokens) for _ in range(row_count)])
    for _ in range(procedure_count):
        name, body = next(tokens).split("=")
        machine.roots[name] = machine.parse_block(body, 0)[0]
        if len(body) == 1 and body.isupper():
            machine.aliases[name] = body
    for _ in range(run_count):
        cell = int(next(tokens)) * 42 + int(next(tokens))
        start = cell * 4 + HEADINGS.index(next(tokens))
        pose = machine.run_program(machine.parse_block(next(tokens), 0)[0], start)
        if pose == ACTIVE:
            print("inf")
        else:
            row, column = divmod(pose >> 2, 42)
            print(row, column, HEADINGS[pose & 3])


if __name__ == "__main__":
    main()
