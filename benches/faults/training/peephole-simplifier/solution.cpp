#include <cstdio>
#include <cstring>
#include <vector>
using namespace std;

struct Command {
    char kind;
    int argument;
    vector<Command> first;
    vector<Command> second;
    int id;
};
using Block = vector<Command>;

const int BLOCKED = 4;
const char HEADINGS[] = "nwseb";
const int DELTA[] = {-42, -1, 42, 1};
char board[42 * 42];
Block bodies[26];
int idCount = 26;
short memo[26 + 36 * 25][42 * 42 * 4];

void appendCommand(Block &block, Command command) {
    if (command.kind == 'i' && command.first.empty() && command.second.empty()) {
        return;
    }
    if (command.kind == 'u' && command.first.size() == 1) {
        Command inner = command.first[0];
        if (inner.kind == 'u' && inner.argument == command.argument) {
            command = inner;
        }
    }
    if (block.empty()) {
        block.push_back(command);
        return;
    }
    Command &last = block.back();
    if (last.kind == 'l' && command.kind == 'l') {
        last.argument = (last.argument + command.argument) % 4;
        if (last.argument == 0) {
            block.pop_back();
        }
        return;
    }
    if (last.kind == 'm' && command.kind == 'm') {
        last.argument += command.argument;
        return;
    }
    if (last.kind == 'u') {
        if (command.kind == 'm' && last.argument == BLOCKED) {
            return;
        }
        if (command.kind == 'u' && command.argument == last.argument) {
            return;
        }
        bool same = command.argument == last.argument;
        bool bothHeadings = command.argument != BLOCKED && last.argument != BLOCKED;
        if (command.kind == 'i' && (same || bothHeadings)) {
            for (const Command &inner : same ? command.first : command.second) {
                appendCommand(block, inner);
            }
            return;
        }
    }
    if (last.kind == 'i' && command.kind == 'i' && last.argument == command.argument) {
        bool stable = last.argument != BLOCKED;
        for (const Command &inner : last.first) {
            stable = stable && inner.kind == 'm';
        }
        for (const Command &inner : last.second) {
            stable = stable && inner.kind == 'm';
        }
        if (stable) {
            for (const Command &inner : command.first) {
                appendCommand(last.first, inner);
            }
            for (const Command &inner : command.second) {
                appendCommand(last.second, inner);
            }
            return;
        }
    }
    block.push_back(command);
}

Block parseBlock(const char *&cursor) {
    Block block;
    while (*cursor && *cursor != ')') {
        Command command{*cursor++, 1, {}, {}, 0};
        if (command.kind == 'i' || command.kind == 'u') {
            command.argument = strchr(HEADINGS, *cursor) - HEADINGS;
            cursor += 2;
            command.first = parseBlock(cursor);
            if (command.kind == 'i') {
                cursor++;
                command.second = parseBlock(cursor);
            } else {
                command.id = idCount++;
            }
        } else if (command.kind <= 'Z') {
            command.id = command.kind - 'A';
        }
        appendCommand(block, command);
    }
    cursor++;
    return block;
}

bool testCondition(int condition, int pose) {
    return condition == BLOCKED ? board[pose / 4 + DELTA[pose % 4]] != '.' : pose % 4 == condition;
}

int runBlock(const Block &block, int pose);

int runMemoized(const Command &command, int pose) {
    short &entry = memo[command.id][pose];
    if (entry != 0) {
        return entry;
    }
    entry = -1;
    if (command.kind != 'u') {
        pose = runBlock(bodies[command.id], pose);
    } else if (!testCondition(command.argument, pose)) {
        pose = runBlock(command.first, pose);
        pose = pose < 0 ? pose : runMemoized(command, pose);
    }
    entry = pose;
    return pose;
}

int runBlock(const Block &block, int pose) {
    for (const Command &command : block) {
        if (command.kind == 'l') {
            pose = pose / 4 * 4 + (pose + command.argument) % 4;
        } else if (command.kind == 'm') {
            for (int i = 0; i < command.argument && !testCondition(BLOCKED, pose); i++) {
                pose += 4 * DELTA[pose % 4];
            }
        } else if (command.kind == 'i') {
            pose = runBlock(testCondition(command.argument, pose) ? command.first : command.second, pose);
        } else {
            pose = runMemoized(command, pose);
        }
        if (pose < 0) {
            break;
        }
    }
    return pose;
}

int main() {
    int rowCount, columnCount, procedureCount, runCount;
    char text[104];
    scanf("%d %d %d %d", &rowCount, &columnCount, &procedureCount, &runCount);
    for (int row = 1; row <= rowCount; row++) {
        scanf("%s", board + row * 42 + 1);
    }
    for (int i = 0; i < procedureCount; i++) {
        scanf("%s", text);
        const char *cursor = text + 2;
        bodies[text[0] - 'A'] = parseBlock(cursor);
    }
    int sharedIdCount = idCount;
    while (runCount--) {
        int row, column;
        char heading;
        scanf("%d %d %c %s", &row, &column, &heading, text);
        const char *cursor = text;
        Block program = parseBlock(cursor);
        int pose = runBlock(program, (row * 42 + column) * 4 + (strchr(HEADINGS, heading) - HEADINGS));
        if (pose < 0) {
            puts("inf");
        } else {
            printf("%d %d %c\n", pose / 4 / 42, pose / 4 % 42, HEADINGS[pose % 4]);
        }
        memset(memo[sharedIdCount], 0, sizeof memo[0] * (idCount - sharedIdCount));
        idCount = sharedIdCount;
    }
}
