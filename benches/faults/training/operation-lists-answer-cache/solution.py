"""Lazy transition tables for straight stretches, calls and loops, run on a stack of iterators."""
import re
import sys

STRAIGHT, BRANCH, CALL, LOOP = range(4)
UNKNOWN = -1
RUNNING = -2
HEADINGS = "nwse"
STRETCH = re.compile("[ml]+")


def main() -> None:
    tokens = iter(sys.stdin.read().split())
    rows, cols, procedures, runs = (int(next(tokens)) for _ in range(4))
    grid = [next(tokens) for _ in range(rows)]
    size = rows * cols * 4

    def encode(r: int, c: int, d: int) -> int:
        return (r * cols + c) * 4 + d

    forward = list(range(size))
    for r in range(rows):
        for c in range(cols):
            for d, (nr, nc) in enumerate(((r - 1, c), (r, c - 1), (r + 1, c), (r, c + 1))):
                if 0 <= nr < rows and 0 <= nc < cols and grid[nr][nc] == ".":
                    forward[encode(r, c, d)] = encode(nr, nc, d)
    left = [p - 3 if p & 3 == 3 else p + 1 for p in range(size)]
    tests = {h: [p & 3 == d for p in range(size)] for d, h in enumerate(HEADINGS)}
    tests["b"] = [forward[p] == p for p in range(size)]
    bodies: dict = {chr(65 + i): [] for i in range(26)}
    tables: dict = {}

    def table_for(key: str) -> list:
        if key not in tables:
            tables[key] = [UNKNOWN] * size
        return tables[key]

    def simplify(stretch: str) -> str:
        stretch = stretch.replace("llll", "")
        longest = max(rows, cols) - 1
        return re.sub("m+", lambda moves: moves.group()[:longest], stretch)

    def parse(text: str, i: int) -> tuple:
        ops: list = []
        while i < len(text) and text[i] != ")":
            start = i
            if text[i] in "ml":
                i = STRETCH.match(text, i).end()
                stretch = simplify(text[start:i])
                if stretch:
                    steps = [forward if ch == "m" else left for ch in stretch]
                    ops.append((STRAIGHT, table_for(stretch), steps, None))
            elif text[i] == "i":
                yes, i = parse(text, i + 3)
                no, i = parse(text, i + 1)
                if yes or no:
                    ops.append((BRANCH, tests[text[start + 1]], yes, no))
            elif text[i] == "u":
                body, i = parse(text, i + 3)
                ops.append((LOOP, table_for(text[start:i]), body, tests[text[start + 1]]))
            else:
                ops.append((CALL, table_for(text[i]), bodies[text[i]], None))
                i += 1
        return ops, i + 1

    def execute(program: list, pose: int) -> int:
        stack: list = []
        current = iter(program)
        while True:
            for op in current:
                kind, table, body, extra = op
                if kind == BRANCH:
                    chosen = body if table[pose] else extra
                    if chosen:
                        stack.append((current, None, None))
                        current = iter(chosen)
                        break
                    continue
                known = table[pose]
                if known >= 0:
                    pose = known
                elif known == RUNNING:
                    return RUNNING
                elif kind == STRAIGHT:
                    origin = pose
                    for step in body:
                        pose = step[pose]
                    table[origin] = pose
                elif kind == CALL or not extra[pose]:
                    table[pose] = RUNNING
                    stack.append((current, op, [pose]))
                    current = iter(body)
                    break
            else:
                if not stack:
                    return pose
                current, op, origins = stack[-1]
                if op is not None:
                    kind, table, body, extra = op
                    if kind == LOOP and not extra[pose]:
                        known = table[pose]
                        if known == RUNNING:
                            return RUNNING
                        if known == UNKNOWN:
                            table[pose] = RUNNING
                            origins.append(pose)
                            current = iter(body)
                            continue
                        pose = known
                    for origin in origins:
                        table[origin] = pose
                stack.pop()

    for _ in range(procedures):
        definition = next(tokens)
        bodies[definition[0]].extend(parse(definition, 2)[0])
    answers: dict = {}
    for _ in range(runs):
        r, c, heading, text = (next(tokens) for _ in range(4))
        pose = encode(int(r) - 1, int(c) - 1, HEADINGS.index(heading))
        query = (pose, text)
        if query not in answers:
            answers[query] = execute(parse(text, 0)[0], pose)
        pose = answers[query]
        if pose == RUNNING:
            print("inf")
        else:
            row, col = divmod(pose >> 2, cols)
            print(row + 1, col + 1, HEADINGS[pose & 3])


main()
