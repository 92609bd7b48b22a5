// Recursive evaluation of a simplified syntax tree. Equal blocks and loops share one memo table.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <vector>
using namespace std;
typedef unsigned long long ull;

const int POSES = 40 * 40 * 4;
const int MAX_BLOCKS = 2000;
const int MAX_SLOTS = 1000;
const int BLOCKED = 4;
const int INF = -1;
const char HEADINGS[] = "nwseb";
const int DR[4] = {-1, 0, 1, 0};
const int DC[4] = {0, -1, 0, 1};
const int STRIDE[4] = {-160, -4, 160, 4};

enum Kind { MOVE, TURN, SLIDE, FACE, REQUIRE, CALL, IF, UNTIL };
struct Op {
    Kind kind;
    int arg;
    int cond;
    int yes;
    int no;
};

int rows, cols;
char grid[40][41];
char text[101];
int at;
int room[POSES];
vector<Op> blocks[MAX_BLOCKS];
bool mayTurn[MAX_BLOCKS];
int blockCount;
map<ull, int> blockByHash;
map<int, int> slotByLoop;
int slotCount = 26;
int bodyOf[26];
// 0: unknown. INF: running, or never ends. Otherwise the final pose plus one.
short memo[MAX_SLOTS][POSES];
vector<short> trail;

bool isFree(int r, int c) {
    return r >= 0 && r < rows && c >= 0 && c < cols && grid[r][c] == '.';
}

int condOf(char c) {
    return strchr(HEADINGS, c) - HEADINGS;
}

bool endsWith(const vector<Op>& ops, Kind kind) {
    return !ops.empty() && ops.back().kind == kind;
}

bool isOnly(int block, Kind kind) {
    return blocks[block].size() == 1 && blocks[block][0].kind == kind;
}

void append(vector<Op>& ops, Op op) {
    if (op.kind == MOVE && endsWith(ops, SLIDE))
        return;
    if (op.kind == MOVE && endsWith(ops, MOVE)) {
        ops.back().arg += op.arg;
        return;
    }
    if (op.kind == TURN && (endsWith(ops, TURN) || endsWith(ops, FACE))) {
        ops.back().arg = (ops.back().arg + op.arg) & 3;
        if (ops.back().kind == TURN && ops.back().arg == 0)
            ops.pop_back();
        return;
    }
    if (op.kind == FACE && endsWith(ops, TURN))
        ops.pop_back();
    // A loop's condition holds when it ends, so a second loop on it does nothing.
    if (op.kind == UNTIL && endsWith(ops, UNTIL) && ops.back().cond == op.cond)
        return;
    ops.push_back(op);
}

Op makeLoop(int cond, int body) {
    if (cond == BLOCKED && isOnly(body, MOVE))
        return {SLIDE, 0, 0, 0, 0};
    if (cond != BLOCKED && isOnly(body, TURN) && blocks[body][0].arg % 2 == 1)
        return {FACE, cond, 0, 0, 0};
    if (cond != BLOCKED && !mayTurn[body])
        return {REQUIRE, 0, cond, 0, 0};
    if (isOnly(body, UNTIL) && blocks[body][0].cond == cond)
        return blocks[body][0];
    int key = body * 5 + cond;
    if (!slotByLoop.count(key))
        slotByLoop[key] = slotCount++;
    return {UNTIL, slotByLoop[key], cond, body, 0};
}

int intern(const vector<Op>& ops, int from, int to) {
    ull h = 0;
    for (int i = from; i < to; i++)
        h = (h * 1000003 + text[i]) * 0x9E3779B97F4A7C15ULL % 0x1FFFFFFFFFFFFFFFULL;
    auto found = blockByHash.find(h);
    if (found != blockByHash.end())
        return found->second;
    int id = blockCount++;
    blocks[id] = ops;
    for (const Op& op : ops) {
        if (op.kind == TURN || op.kind == FACE || op.kind == CALL)
            mayTurn[id] = true;
        if (op.kind == IF)
            mayTurn[id] |= mayTurn[op.yes] || mayTurn[op.no];
        if (op.kind == UNTIL)
            mayTurn[id] |= mayTurn[op.yes];
    }
    blockByHash[h] = id;
    return id;
}

// Reads up to and past the closing bracket, or the end of the text.
int parse() {
    vector<Op> ops;
    int from = at;
    while (text[at] && text[at] != ')') {
        char c = text[at++];
        if (c == 'm') {
            append(ops, {MOVE, 1, 0, 0, 0});
        } else if (c == 'l') {
            append(ops, {TURN, 1, 0, 0, 0});
        } else if (c == 'u') {
            int cond = condOf(text[at]);
            at += 2;
            int body = parse();
            append(ops, makeLoop(cond, body));
        } else if (c == 'i') {
            int cond = condOf(text[at]);
            at += 2;
            int yes = parse();
            at++;
            int no = parse();
            bool guardedMove = cond == BLOCKED && blocks[yes].empty() && isOnly(no, MOVE);
            if (yes == no || guardedMove) {
                for (const Op& op : blocks[no])
                    append(ops, op);
            } else {
                append(ops, {IF, 0, cond, yes, no});
            }
        } else {
            append(ops, {CALL, c - 'A', 0, 0, 0});
        }
    }
    return intern(ops, from, at++);
}

inline bool holds(int cond, int pose) {
    return cond == BLOCKED ? room[pose] == 0 : (pose & 3) == cond;
}

int run(int block, int pose) {
    for (const Op& op : blocks[block]) {
        switch (op.kind) {
        case MOVE:
            pose += min(op.arg, room[pose]) * STRIDE[pose & 3];
            break;
        case TURN:
            pose = (pose & ~3) | ((pose + op.arg) & 3);
            break;
        case SLIDE:
            pose += room[pose] * STRIDE[pose & 3];
            break;
        case FACE:
            pose = (pose & ~3) | op.arg;
            break;
        case REQUIRE:
            if (!holds(op.cond, pose))
                return INF;
            break;
        case IF:
            pose = run(holds(op.cond, pose) ? op.yes : op.no, pose);
            break;
        case CALL: {
            short& known = memo[op.arg][pose];
            if (known == 0) {
                known = INF;
                pose = run(bodyOf[op.arg], pose);
                if (pose == INF)
                    return INF;
                known = pose + 1;
            }
            pose = known == INF ? INF : known - 1;
            break;
        }
        case UNTIL: {
            size_t base = trail.size();
            while (!holds(op.cond, pose)) {
                short known = memo[op.arg][pose];
                if (known == INF)
                    return INF;
                if (known != 0) {
                    pose = known - 1;
                    break;
                }
                memo[op.arg][pose] = INF;
                trail.push_back(pose);
                pose = run(op.yes, pose);
                if (pose == INF)
                    return INF;
            }
            while (trail.size() > base) {
                memo[op.arg][trail.back()] = pose + 1;
                trail.pop_back();
            }
            break;
        }
        }
        if (pose == INF)
            return INF;
    }
    return pose;
}

int main() {
    int procedures, runs;
    scanf("%d %d %d %d", &rows, &cols, &procedures, &runs);
    for (int r = 0; r < rows; r++)
        scanf("%s", grid[r]);
    for (int pose = 0; pose < POSES; pose++) {
        int r = pose / 160;
        int c = pose / 4 % 40;
        int d = pose & 3;
        while (isFree(r + DR[d] * (room[pose] + 1), c + DC[d] * (room[pose] + 1)))
            room[pose]++;
    }
    for (int i = 0; i < procedures; i++) {
        char name;
        scanf(" %c=%s", &name, text);
        at = 0;
        bodyOf[name - 'A'] = parse();
    }
    while (runs--) {
        int r, c;
        char heading;
        scanf("%d %d %c %s", &r, &c, &heading, text);
        at = 0;
        trail.clear();
        int pose = run(parse(), (r - 1) * 160 + (c - 1) * 4 + condOf(heading));
        if (pose == INF)
            puts("inf");
        else
            printf("%d %d %c\n", pose / 160 + 1, pose / 4 % 40 + 1, HEADINGS[pose & 3]);
    }
}
