// Optimizes while parsing, compiles to bytecode and memoizes every procedure and loop by pose.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

constexpr int NAMES = 26, MAX_ROUTINES = 1024, INLINE_LIMIT = 12;
constexpr int LONGEST_WALK = 39;
constexpr int NONE = -1, BLOCKED = 4;  // conditions 0 to 3 are headings
constexpr int UNKNOWN = -1, PENDING = -2;
const std::string CONDITIONS = "nwseb";
constexpr int DR[] = {-1, 0, 1, 0}, DC[] = {0, -1, 0, 1};

enum class Op { Move, Turn, Slide, Face, Hang, Call, Branch, Jump, Return };

struct Node {
    Op op;
    int arg = 0;
    int until = NONE;  // for any form of loop, the condition that ends it
    std::vector<Node> yes = {}, no = {};
};
using Block = std::vector<Node>;

struct Routine {
    std::string source;
    Block body;
    bool started = false, finished = false;
    int entry = 0;
};

struct Instruction {
    Op op;
    int arg;
    int target;
};

std::vector<Routine> routines;
std::vector<Instruction> code;
std::vector<int> room;
std::vector<int16_t> memo;
int rows, cols, poses;

bool operator==(const Node& a, const Node& b) {
    return a.op == b.op && a.arg == b.arg && a.yes == b.yes && a.no == b.no;
}

int weight(const Block& block) {
    int total = 0;
    for (const Node& node : block)
        total += 1 + weight(node.yes) + weight(node.no);
    return total;
}

bool isWalk(const Node& node) { return node.op == Op::Move || node.op == Op::Slide; }

bool decides(int known, int asked) {
    if (known == NONE) return false;
    return known == asked || (known != BLOCKED && asked != BLOCKED);
}

void append(Block& out, const Node& node);

void appendAll(Block& out, const Block& block) {
    for (const Node& node : block) append(out, node);
}

void replaceLast(Block& out, const Node& node) {
    out.pop_back();
    append(out, node);
}

void append(Block& out, const Node& node) {
    if (node.op == Op::Turn && node.arg == 0) return;
    if (out.empty()) return out.push_back(node);
    const Node& last = out.back();
    if (last.op == Op::Hang) return;
    if (last.until != NONE && last.until == node.until) return;
    if (last.until == BLOCKED && node.op == Op::Move) return;
    if (node.op == Op::Branch && decides(last.until, node.arg))
        return appendAll(out, last.until == node.arg ? node.yes : node.no);
    if (last.op == Op::Move && node.op == Op::Move)
        return replaceLast(out, {Op::Move, std::min(last.arg + node.arg, LONGEST_WALK)});
    if (last.op == Op::Turn && node.op == Op::Turn)
        return replaceLast(out, {Op::Turn, (last.arg + node.arg) % 4});
    if (last.op == Op::Face && node.op == Op::Turn) {
        int heading = (last.arg + node.arg) % 4;
        return replaceLast(out, {Op::Face, heading, heading});
    }
    if (last.op == Op::Move && node.op == Op::Slide) return replaceLast(out, node);
    if (last.op == Op::Turn && node.op == Op::Face) return replaceLast(out, node);
    bool turnedRound = last.op == Op::Turn && last.arg == 2;
    if (turnedRound && node.op == Op::Slide && out.size() >= 2 && isWalk(out[out.size() - 2]))
        out.erase(out.end() - 2);
    out.push_back(node);
}

void appendBranch(Block& out, int condition, Block yes, Block no) {
    if (yes == no) return appendAll(out, yes);
    if (condition == BLOCKED && yes.empty() && no.size() == 1 && isWalk(no[0])) return append(out, no[0]);
    bool sameStart = !yes.empty() && !no.empty() && yes[0] == no[0];
    if (sameStart && isWalk(yes[0]) && condition != BLOCKED) {
        append(out, yes[0]);
        yes.erase(yes.begin());
        no.erase(no.begin());
    }
    append(out, {Op::Branch, condition, NONE, yes, no});
}

void appendLoop(Block& out, int condition, Block body) {
    if (body.empty()) return appendBranch(out, condition, {}, {{Op::Hang}});
    if (body.size() == 1 && condition == BLOCKED && isWalk(body[0]))
        return append(out, {Op::Slide, 0, BLOCKED});
    if (body.size() == 1 && condition != BLOCKED && body[0].op == Op::Turn && body[0].arg % 2 == 1)
        return append(out, {Op::Face, condition, condition});
    if (body.back().until == condition) return appendBranch(out, condition, {}, body);
    Node again{Op::Call, static_cast<int>(routines.size()), condition};
    body.push_back(again);
    routines.emplace_back();
    routines.back().body = {{Op::Branch, condition, NONE, {}, body}};
    append(out, again);
}

void define(int index);

// Reads up to and including the bracket or terminator that ends the block.
Block parse(const char*& at) {
    Block out;
    for (char command = *at++; command != ')' && command != '\0'; command = *at++) {
        if (command == 'm' || command == 'l') {
            append(out, {command == 'm' ? Op::Move : Op::Turn, 1});
        } else if (command == 'i' || command == 'u') {
            int condition = CONDITIONS.find(*at);
            Block first = parse(at += 2);
            if (command == 'u') appendLoop(out, condition, first);
            else appendBranch(out, condition, first, parse(++at));
        } else {
            define(command - 'A');
            const Routine& callee = routines[command - 'A'];
            if (callee.finished && weight(callee.body) <= INLINE_LIMIT) appendAll(out, callee.body);
            else append(out, {Op::Call, command - 'A'});
        }
    }
    return out;
}

void define(int index) {
    Routine& routine = routines[index];
    if (routine.started) return;
    routine.started = true;
    const char* at = routine.source.c_str();
    routine.body = parse(at);
    routine.finished = true;
}

int put(Op op, int arg = 0) {
    code.emplace_back();
    code.back().op = op;
    code.back().arg = arg;
    return code.size() - 1;
}

void emit(const Block& block) {
    for (const Node& node : block) {
        int at = put(node.op, node.arg);
        if (node.op != Op::Branch) continue;
        emit(node.yes);
        int jump = put(Op::Jump);
        code[at].target = code.size();
        emit(node.no);
        code[jump].target = code.size();
    }
}

void threadJumps() {
    for (int at = code.size() - 1; at >= 0; at--) {
        Instruction& from = code[at];
        if (from.op != Op::Jump && from.op != Op::Branch) continue;
        const Instruction& to = code[from.target];
        bool sameTest = from.op == Op::Branch && to.op == Op::Branch && from.arg == to.arg;
        if (to.op == Op::Jump || sameTest) from.target = to.target;
        else if (from.op == Op::Jump && to.op == Op::Return) from.op = Op::Return;
    }
}

// A call that is still pending when a run is abandoned never ends either, so its mark stays.
int execute(int at, int pose) {
    std::vector<std::pair<int, int>> stack;
    const int stride[] = {-4 * cols, -4, 4 * cols, 4};
    while (true) {
        const Instruction& now = code[at++];
        int heading = pose & 3;
        switch (now.op) {
        case Op::Move: pose += std::min<int>(now.arg, room[pose]) * stride[heading]; break;
        case Op::Slide: pose += room[pose] * stride[heading]; break;
        case Op::Turn: pose += (heading + now.arg) % 4 - heading; break;
        case Op::Face: pose += now.arg - heading; break;
        case Op::Hang: return PENDING;
        case Op::Jump: at = now.target; break;
        case Op::Branch:
            if (now.arg == BLOCKED ? room[pose] > 0 : now.arg != heading) at = now.target;
            break;
        case Op::Call: {
            int slot = now.arg * poses + pose;
            if (memo[slot] == PENDING) return PENDING;
            if (memo[slot] != UNKNOWN) {
                pose = memo[slot];
                break;
            }
            memo[slot] = PENDING;
            stack.emplace_back(at, slot);
            at = routines[now.arg].entry;
            break;
        }
        case Op::Return:
            if (stack.empty()) return pose;
            at = stack.back().first;
            memo[stack.back().second] = pose;
            stack.pop_back();
        }
    }
}

int main() {
    int procedures, runs;
    std::cin >> rows >> cols >> procedures >> runs;
    std::vector<std::string> grid(rows);
    for (std::string& row : grid) std::cin >> row;
    poses = rows * cols * 4;
    room.assign(poses, 0);
    auto isFree = [&](int r, int c) { return r >= 0 && r < rows && c >= 0 && c < cols && grid[r][c] == '.'; };
    for (int pose = 0; pose < poses; pose++) {
        int r = pose / 4 / cols, c = pose / 4 % cols;
        while (isFree(r += DR[pose & 3], c += DC[pose & 3])) room[pose]++;
    }
    routines.reserve(MAX_ROUTINES);
    routines.resize(NAMES + runs);
    for (std::string line; procedures-- > 0 && std::cin >> line;) routines[line[0] - 'A'].source = line.substr(2);
    std::vector<int> starts;
    for (int run = 0; run < runs; run++) {
        int r, c;
        char heading;
        std::cin >> r >> c >> heading >> routines[NAMES + run].source;
        starts.push_back(((r - 1) * cols + c - 1) * 4 + CONDITIONS.find(heading));
        define(NAMES + run);
    }
    for (Routine& routine : routines) {
        routine.entry = code.size();
        emit(routine.body);
        put(Op::Return);
    }
    threadJumps();
    memo.assign(routines.size() * poses, UNKNOWN);
    for (int run = 0; run < runs; run++) {
        int pose = execute(routines[NAMES + run].entry, starts[run]);
        if (pose == PENDING) std::cout << "inf\n";
        else std::cout << pose / 4 / cols + 1 << ' ' << pose / 4 % cols + 1 << ' ' << CONDITIONS[pose & 3] << '\n';
    }
}
