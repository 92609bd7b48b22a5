// Shares equal subtrees, summarizes each one statically and memoizes the costly ones by pose.
#include <bits/stdc++.h>
using namespace std;

using Key = uint64_t;

const int SIDE = 42;
const int MAX_NODES = 4096;
const int BARRIER = 4;  // conditions 0 to 3 are headings
const int CHEAP = 16, COSTLY = 1000;
const int ABSENT = -1, NEVER = -2;
const string LETTERS = "nwseb";
const int STEP[4] = {-4 * SIDE, -4, 4 * SIDE, 4};

// Open addressing with linear probing, at most half full.
class Table {
    struct Slot {
        Key key = 0;
        int value = ABSENT;
    };
    int bits = 10;
    size_t used = 0;
    vector<Slot> slots = vector<Slot>(1 << bits);

    Slot& probe(Key key) {
        size_t mask = slots.size() - 1;
        size_t at = key * 0x9E3779B97F4A7C15ull >> (64 - bits);
        while (slots[at].value != ABSENT && slots[at].key != key)
            at = (at + 1) & mask;
        return slots[at];
    }

    void grow() {
        vector<Slot> old(size_t(1) << ++bits);
        old.swap(slots);
        for (const Slot& slot : old)
            if (slot.value != ABSENT) probe(slot.key) = slot;
    }

public:
    int get(Key key) { return probe(key).value; }

    void set(Key key, int value) {
        Slot& slot = probe(key);
        used += slot.value == ABSENT;
        slot = {key, value};
        if (2 * used > slots.size()) grow();
    }
};

enum Kind { EMPTY, MOVE, LEFT, CALL, SEQUENCE, IF, UNTIL };

struct Node {
    Kind kind;
    int arg, first, second;
};

struct Summary {
    uint16_t exits;  // for each heading at the start, four bits: the headings possible at the end
    bool exact;      // stays on its cell, and depends on the heading alone
    int cost;        // a bound on the steps, saturating

    int from(int heading) const { return exits >> 4 * heading & 15; }

    int fromAny(int headings) const {
        int result = 0;
        for (int heading = 0; heading < 4; heading++)
            if (headings >> heading & 1) result |= from(heading);
        return result;
    }
};

const uint16_t SAME_HEADING = 0x8421, NEXT_HEADING = 0x1842, ANY_HEADING = 0xFFFF;

Node nodes[MAX_NODES];
Summary summaries[MAX_NODES];
bool visited[MAX_NODES];
int nodeCount, bodies[26];
bool isFree[SIDE * SIDE];
Table interned, memo;

int intern(Kind kind, int arg = 0, int first = 0, int second = 0) {
    Key head = kind | arg << 3;
    Key key = head | Key(first) << 8 | Key(second) << 21;
    int id = interned.get(key);
    if (id != ABSENT) return id;
    nodes[nodeCount] = {kind, arg, first, second};
    interned.set(key, nodeCount);
    return nodeCount++;
}

// Reads up to and including the bracket or terminator that ends the block.
int parse(const char*& at) {
    char command = *at++;
    if (command == ')' || command == '\0') return intern(EMPTY);
    int head;
    if (command == 'm') {
        head = intern(MOVE);
    } else if (command == 'l') {
        head = intern(LEFT);
    } else if (isupper(command)) {
        head = intern(CALL, command - 'A');
    } else {
        int condition = LETTERS.find(*at);
        int first = parse(at += 2);
        head = command == 'u' ? intern(UNTIL, condition, first) : intern(IF, condition, first, parse(++at));
    }
    int rest = parse(at);
    return nodes[rest].kind == EMPTY ? head : intern(SEQUENCE, 0, head, rest);
}

int addCosts(int a, int b) {
    return min(a + b, COSTLY);
}

int loopExits(const Summary& body, int condition, int heading) {
    int goal = condition == BARRIER ? 0 : 1 << condition;
    int reached = 1 << heading;
    for (int round = 0; round < 3; round++)
        reached |= body.fromAny(reached & ~goal);
    return condition == BARRIER ? reached : reached & goal;
}

Summary summarize(int id) {
    if (visited[id]) return summaries[id];
    visited[id] = true;
    summaries[id] = {ANY_HEADING, false, COSTLY};
    const Node& node = nodes[id];
    if (node.kind == EMPTY) return summaries[id] = {SAME_HEADING, true, 0};
    if (node.kind == MOVE) return summaries[id] = {SAME_HEADING, false, 1};
    if (node.kind == LEFT) return summaries[id] = {NEXT_HEADING, true, 1};
    Summary a = summarize(node.kind == CALL ? bodies[node.arg] : node.first);
    if (node.kind == CALL) return summaries[id] = {a.exits, a.exact, addCosts(a.cost, 1)};
    Summary b = summarize(node.second);
    Summary result = {0, a.exact && b.exact, COSTLY};
    if (node.kind != SEQUENCE && node.arg == BARRIER) result.exact = false;
    if (node.kind == SEQUENCE) result.cost = addCosts(a.cost, b.cost);
    if (node.kind == IF) result.cost = addCosts(max(a.cost, b.cost), 1);
    for (int heading = 0; heading < 4; heading++) {
        int exits;
        if (node.kind == SEQUENCE) exits = b.fromAny(a.from(heading));
        else if (node.kind == UNTIL) exits = loopExits(a, node.arg, heading);
        else if (node.arg == BARRIER) exits = a.from(heading) | b.from(heading);
        else exits = (node.arg == heading ? a : b).from(heading);
        result.exits |= exits << 4 * heading;
    }
    return summaries[id] = result;
}

bool holds(int condition, int pose) {
    if (condition == BARRIER) return !isFree[(pose + STEP[pose & 3]) / 4];
    return condition == (pose & 3);
}

Key memoKey(int id, int pose) {
    return Key(id) << 13 | pose;
}

// Runs a node or, given a start, records where the node ended from there.
struct Task {
    int id;
    int start = ABSENT;
};
vector<Task> work;

int abandon() {
    work.clear();
    return NEVER;
}

int evaluate(int root, int pose) {
    work.push_back({root});
    while (!work.empty()) {
        const Task task = work.back();
        work.pop_back();
        if (task.start != ABSENT) {
            memo.set(memoKey(task.id, task.start), pose);
            continue;
        }
        const Node& node = nodes[task.id];
        const Summary& summary = summaries[task.id];
        int exits = summary.from(pose & 3);
        if (exits == 0) return abandon();
        if (summary.exact) {
            pose = (pose & ~3) | __builtin_ctz(exits);
        } else if (node.kind == MOVE) {
            if (!holds(BARRIER, pose)) pose += STEP[pose & 3];
        } else if (node.kind == SEQUENCE) {
            work.push_back({node.second});
            work.push_back({node.first});
        } else if (node.kind == IF) {
            work.push_back({holds(node.arg, pose) ? node.first : node.second});
        } else if (node.kind == CALL && summary.cost < CHEAP) {
            work.push_back({bodies[node.arg]});
        } else if (node.kind == CALL || !holds(node.arg, pose)) {
            int known = memo.get(memoKey(task.id, pose));
            if (known == NEVER) return abandon();
            if (known != ABSENT) {
                pose = known;
                continue;
            }
            memo.set(memoKey(task.id, pose), NEVER);
            work.push_back({task.id, pose});
            if (node.kind == UNTIL) work.push_back({task.id});
            work.push_back({node.kind == CALL ? bodies[node.arg] : node.first});
        }
    }
    return pose;
}

int main() {
    int rows, cols, procedures, runs;
    cin >> rows >> cols >> procedures >> runs;
    string line;
    for (int r = 1; r <= rows; r++) {
        cin >> line;
        for (int c = 1; c <= cols; c++) isFree[r * SIDE + c] = line[c - 1] == '.';
    }
    intern(EMPTY);
    while (procedures--) {
        cin >> line;
        const char* at = line.c_str() + 2;
        bodies[line[0] - 'A'] = parse(at);
    }
    while (runs--) {
        int r, c;
        char heading;
        cin >> r >> c >> heading >> line;
        const char* at = line.c_str();
        int root = parse(at);
        summarize(root);
        int pose = evaluate(root, (r * SIDE + c) * 4 + LETTERS.find(heading));
        if (pose == NEVER) puts("inf");
        else printf("%d %d %c\n", pose / 4 / SIDE, pose / 4 % SIDE, LETTERS[pose & 3]);
    }
}
