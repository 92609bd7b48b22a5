#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

enum Opcode { MOVE, LEFT, CALL, TEST, JUMP, RETURN };
struct Instruction {
    Opcode opcode;
    int argument;
    int next;
    int other;
    bool loopHead;
};
struct Frame {
    int returnAddress;
    size_t pendingSize;
};

const char HEADINGS[] = "nwse";
const int ROW_DELTA[] = {-1, 0, 1, 0};
const int COLUMN_DELTA[] = {0, -1, 0, 1};
const int POSE_COUNT = 6400;
const int UNKNOWN = -1;
const int DIVERGES = -2;
char board[42][43];
int entry[26];
std::vector<Instruction> code;
std::vector<int16_t> memo;
std::vector<int> pending;

int emitInstruction(Opcode opcode, int argument, int next) {
    code.push_back({opcode, argument, next, -1, false});
    return code.size() - 1;
}

int parseCondition(char letter) {
    return letter == 'b' ? 4 : strchr(HEADINGS, letter) - HEADINGS;
}

// Returns the address of the trailing jump, whose target the caller sets.
int compileBlock(const char *&cursor) {
    while (*cursor && *cursor != ')') {
        char letter = *cursor++;
        int address = code.size();
        if (letter == 'm' || letter == 'l') {
            emitInstruction(letter == 'm' ? MOVE : LEFT, 0, address + 1);
        } else if (letter == 'i') {
            emitInstruction(TEST, parseCondition(*cursor), address + 1);
            cursor += 2;
            int thenExit = compileBlock(cursor);
            code[address].other = code.size();
            cursor += 2;
            int elseExit = compileBlock(cursor);
            cursor++;
            code[thenExit].next = code.size();
            code[elseExit].next = code.size();
        } else if (letter == 'u') {
            emitInstruction(TEST, parseCondition(*cursor), -1);
            Instruction head = code[address];
            head.other = address + 1;
            head.loopHead = true;
            cursor += 2;
            int bodyExit = compileBlock(cursor);
            cursor++;
            code[bodyExit].next = address;
            head.next = code.size();
            code[address] = head;
        } else {
            emitInstruction(CALL, letter - 'A', address + 1);
        }
    }
    return emitInstruction(JUMP, 0, -1);
}

int threadEdge(int target, int condition, bool holds) {
    while (true) {
        const Instruction &instruction = code[target];
        if (instruction.opcode == JUMP) {
            target = instruction.next;
        } else if (instruction.opcode != TEST || instruction.loopHead || condition < 0) {
            return target;
        } else if (instruction.argument == condition) {
            target = holds ? instruction.next : instruction.other;
        } else if (holds
                   && instruction.argument < 4
                   && condition < 4) {
            target = instruction.other;
        } else {
            return target;
        }
    }
}

int compileProgram(const char *text) {
    int start = code.size();
    int last = compileBlock(text);
    code[last].opcode = RETURN;
    for (int address = start; address < last; address++) {
        Instruction &instruction = code[address];
        int condition = instruction.opcode == TEST ? instruction.argument : -1;
        instruction.next = threadEdge(instruction.next, condition, true);
        if (instruction.opcode == TEST) {
            instruction.other = threadEdge(instruction.other, condition, false);
            if (instruction.next == instruction.other && !instruction.loopHead) {
                instruction.opcode = JUMP;
            }
        }
    }
    memo.resize(code.size() * POSE_COUNT, UNKNOWN);
    return start;
}

int runProgram(int address, int pose) {
    std::vector<Frame> frames(1, Frame{-1, 0});
    pending.clear();
    bool entered = false;
    while (true) {
        const Instruction &instruction = code[address];
        bool finished = instruction.opcode == RETURN;
        if (entered || instruction.loopHead) {
            int key = address * POSE_COUNT + pose;
            if (memo[key] == DIVERGES) {
                return DIVERGES;
            }
            if (memo[key] == UNKNOWN) {
                memo[key] = DIVERGES;
                pending.push_back(key);
            } else {
                pose = memo[key];
                finished = true;
            }
        }
        entered = false;
        if (finished) {
            while (pending.size() > frames.back().pendingSize) {
                memo[pending.back()] = pose;
                pending.pop_back();
            }
            address = frames.back().returnAddress;
            frames.pop_back();
            if (frames.empty()) {
                return pose;
            }
            continue;
        }
        int heading = pose % 4;
        int row = pose / 160 + ROW_DELTA[heading];
        int column = pose / 4 % 40 + COLUMN_DELTA[heading];
        bool blocked = board[row + 1][column + 1] != '.';
        address = instruction.next;
        if (instruction.opcode == MOVE && !blocked) {
            pose = (row * 40 + column) * 4 + heading;
        } else if (instruction.opcode == LEFT) {
            pose += (heading + 1) % 4 - heading;
        } else if (instruction.opcode == TEST) {
            if (instruction.argument == 4 ? !blocked : instruction.argument != heading) {
                address = instruction.other;
            }
        } else if (instruction.opcode == CALL) {
            if (code[address].opcode != RETURN) {
                frames.emplace_back();
                frames.back().returnAddress = address;
                frames.back().pendingSize = pending.size();
            }
            address = entry[instruction.argument];
            entered = true;
        }
    }
}

int main() {
    int rowCount, columnCount, procedureCount, runCount;
    scanf("%d %d %d %d", &rowCount, &columnCount, &procedureCount, &runCount);
    for (int row = 1; row <= rowCount; row++) {
        scanf("%s", board[row] + 1);
    }
    char line[128];
    for (int index = 0; index < procedureCount; index++) {
        scanf("%s", line);
        entry[line[0] - 'A'] = compileProgram(line + 2);
    }
    while (runCount--) {
        int row, column;
        char heading;
        scanf("%d %d %c %s", &row, &column, &heading, line);
        int pose = ((row - 1) * 40 + column - 1) * 4 + parseCondition(heading);
        pose = runProgram(compileProgram(line), pose);
        if (pose == DIVERGES) {
            puts("inf");
        } else {
            printf("%d %d %c\n", pose / 160 + 1, pose / 4 % 40 + 1, HEADINGS[pose % 4]);
        }
    }
}
