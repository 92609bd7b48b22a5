#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>
using std::vector;

// Bit 2 * heading + blocked is set when that combination is possible.
using Facts = unsigned;
const Facts ANY = 0xff;
const Facts BLOCKED = 0xaa;
const char HEADINGS[] = "nwse";
const int OFFSET[] = {-64, -1, 64, 1};
const int POSE_LIMIT = 42 * 64 * 4;

struct Command {
    char kind;
    Facts condition;
    vector<Command> first;
    vector<Command> second;
    int loopIndex;
};
using Block = vector<Command>;

bool isFree[42 * 64];
Block specialized[26][4];
vector<short> callMemo[26];
vector<vector<short>> loopMemo;

Block parseBlock(const char *&cursor) {
    Block block;
    while (*cursor && *cursor != ')') {
        Command command{*cursor++, 0, {}, {}, -1};
        if (command.kind == 'i' || command.kind == 'u') {
            command.condition = *cursor == 'b' ? BLOCKED : 3u << 2 * (strchr(HEADINGS, *cursor) - HEADINGS);
            cursor += 2;
            command.first = parseBlock(cursor);
            cursor++;
        }
        if (command.kind == 'i') {
            cursor++;
            command.second = parseBlock(cursor);
            cursor++;
        }
        block.push_back(command);
    }
    return block;
}

Facts forgetBlocked(Facts facts) {
    return facts | (facts & BLOCKED) >> 1 | (facts & ~BLOCKED) << 1;
}

Facts specializeBlock(const Block &source, Facts facts, Block &output) {
    for (const Command &command : source) {
        Command copy{command.kind, command.condition, {}, {}, -1};
        Facts whenTrue = facts & command.condition;
        Facts whenFalse = facts & ~command.condition;
        if (command.kind == 'm') {
            if (!(facts & ~BLOCKED)) {
                continue;
            }
            facts = forgetBlocked(facts);
        } else if (command.kind == 'l') {
            facts = (facts << 2 | facts >> 6) & ANY;
            facts = forgetBlocked(facts);
        } else if (command.kind == 'i') {
            if (!whenTrue || !whenFalse) {
                facts = specializeBlock(whenTrue ? command.first : command.second, facts, output);
                continue;
            }
            facts = specializeBlock(command.first, whenTrue, copy.first);
            facts |= specializeBlock(command.second, whenFalse, copy.second);
        } else if (command.kind == 'u') {
            if (!whenFalse) {
                continue;
            }
            specializeBlock(command.first, ANY & ~command.condition, copy.first);
            copy.loopIndex = loopMemo.size();
            loopMemo.emplace_back();
            facts = command.condition;
        } else {
            facts = ANY;
        }
        output.push_back(copy);
    }
    return facts;
}

Facts observePose(int pose) {
    return 1u << (2 * (pose & 3) + !isFree[(pose >> 2) + OFFSET[pose & 3]]);
}

int runBlock(const Block &block, int pose);

int runLoop(const Command &loop, int pose) {
    if (pose < 0 || (observePose(pose) & loop.condition)) {
        return pose;
    }
    vector<short> &memo = loopMemo[loop.loopIndex];
    memo.resize(POSE_LIMIT);
    if (!memo[pose]) {
        memo[pose] = -1;
        memo[pose] = runLoop(loop, runBlock(loop.first, pose));
    }
    return memo[pose];
}

int runProcedure(int name, int pose) {
    vector<short> &memo = callMemo[name];
    memo.resize(POSE_LIMIT);
    if (!memo[pose]) {
        memo[pose] = -1;
        int result = runBlock(specialized[name][pose & 3], pose);
        memo[pose] = result;
        return result;
    }
    return memo[pose];
}

int runBlock(const Block &block, int pose) {
    for (const Command &command : block) {
        if (command.kind == 'm') {
            if (isFree[(pose >> 2) + OFFSET[pose & 3]]) {
                pose += 4 * OFFSET[pose & 3];
            }
        } else if (command.kind == 'l') {
            pose = (pose & ~3) | ((pose + 1) & 3);
        } else if (command.kind == 'i') {
            pose = runBlock(observePose(pose) & command.condition ? command.first : command.second, pose);
        } else if (command.kind == 'u') {
            pose = runLoop(command, pose);
        } else {
            pose = runProcedure(command.kind - 'A', pose);
        }
        if (pose < 0) {
            break;
        }
    }
    return pose;
}

int main() {
    int rowCount, columnCount, procedureCount, runCount;
    char line[128];
    scanf("%d %d %d %d", &rowCount, &columnCount, &procedureCount, &runCount);
    for (int row = 1; row <= rowCount; row++) {
        scanf("%s", line);
        for (int column = 1; column <= columnCount; column++) {
            isFree[row * 64 + column] = line[column - 1] == '.';
        }
    }
    while (procedureCount--) {
        scanf("%s", line);
        const char *cursor = line + 2;
        Block body = parseBlock(cursor);
        for (int heading = 0; heading < 4; heading++) {
            specializeBlock(body, 3u << 2 * heading, specialized[line[0] - 'A'][heading]);
        }
    }
    size_t sharedLoopCount = loopMemo.size();
    while (runCount--) {
        int row, column;
        char heading;
        scanf("%d %d %c %s", &row, &column, &heading, line);
        int pose = (row * 64 + column) * 4 + (strchr(HEADINGS, heading) - HEADINGS);
        const char *cursor = line;
        Block program;
        loopMemo.resize(sharedLoopCount);
        specializeBlock(parseBlock(cursor), observePose(pose), program);
        pose = runBlock(program, pose);
        if (pose < 0) {
            puts("inf");
        } else {
            printf("%d %d %c\n", pose >> 8, pose >> 2 & 63, HEADINGS[pose & 3]);
        }
    }
}
