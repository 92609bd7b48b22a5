#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define POSE_COUNT 6400
#define MAX_CODE 8000
#define MAX_ROUTINES 1000
#define MAX_FRAMES (MAX_ROUTINES * POSE_COUNT)

enum { MOVE, TURN, CALL, RETURN, JUMP, JUMP_UNLESS };

typedef struct {
    int opcode;
    int operand;
    char condition;
} Instruction;

typedef struct {
    int address;
    int slot;
} Frame;

static const char HEADINGS[] = "nwse";
static Instruction code[MAX_CODE];
static Frame frames[MAX_FRAMES];
static int entries[MAX_ROUTINES];
static uint8_t stamps[MAX_ROUTINES * POSE_COUNT];
static int16_t results[MAX_ROUTINES * POSE_COUNT];
static char board[42][43];
static int codeSize;
static int barrier;
static int routineCount = 27;
static int epoch;
static const char *cursor;

static int emitInstruction(int opcode, int operand, char condition) {
    code[codeSize] = (Instruction){opcode, operand, condition};
    return codeSize++;
}

static void emitRepeatable(int opcode) {
    if (codeSize > barrier && code[codeSize - 1].opcode == opcode) {
        code[codeSize - 1].operand++;
    } else {
        emitInstruction(opcode, 1, 0);
    }
}

static void patchJump(int address) {
    code[address].operand = codeSize;
    barrier = codeSize;
}

static void compileBlock(void) {
    while (*cursor && *cursor != ')') {
        char kind = *cursor++;
        if (kind == 'i') {
            int test = emitInstruction(JUMP_UNLESS, 0, *cursor);
            cursor += 2;
            compileBlock();
            int skip = emitInstruction(JUMP, 0, 0);
            patchJump(test);
            cursor++;
            compileBlock();
            patchJump(skip);
        } else if (kind == 'u') {
            int routine = routineCount++;
            int skip = emitInstruction(JUMP, 0, 0);
            entries[routine] = emitInstruction(JUMP_UNLESS, codeSize + 2, *cursor);
            emitInstruction(RETURN, 0, 0);
            cursor += 2;
            compileBlock();
            emitInstruction(CALL, routine, 0);
            emitInstruction(RETURN, 0, 0);
            patchJump(skip);
            emitInstruction(CALL, routine, 0);
        } else if (kind == 'm' || kind == 'l') {
            emitRepeatable(kind == 'm' ? MOVE : TURN);
        } else {
            emitInstruction(CALL, kind - 'A', 0);
        }
    }
    cursor++;
}

static void compileRoutine(int routine, const char *text) {
    entries[routine] = codeSize;
    cursor = text;
    compileBlock();
    emitInstruction(RETURN, 0, 0);
    for (int address = entries[routine]; address < codeSize; address++) {
        Instruction *jump = &code[address];
        if (jump->opcode != JUMP) {
            continue;
        }
        while (code[jump->operand].opcode == JUMP) {
            jump->operand = code[jump->operand].operand;
        }
        if (code[jump->operand].opcode == RETURN) {
            jump->opcode = RETURN;
        }
    }
}

static int isBlocked(int pose) {
    int heading = pose % 4;
    int row = pose / 160 + 1 + (heading == 2) - (heading == 0);
    int column = pose / 4 % 40 + 1 + (heading == 3) - (heading == 1);
    return board[row][column] != '.';
}

static int executeProgram(int pose) {
    static const int POSE_DELTA[] = {-160, -4, 160, 4};
    int depth = 0;
    int address = entries[26];
    for (;;) {
        Instruction instruction = code[address++];
        if (instruction.opcode == MOVE) {
            for (int i = 0; i < instruction.operand && !isBlocked(pose); i++) {
                pose += POSE_DELTA[pose % 4];
            }
        } else if (instruction.opcode == TURN) {
            pose = (pose & ~3) | ((pose + instruction.operand) & 3);
        } else if (instruction.opcode == JUMP) {
            address = instruction.operand;
        } else if (instruction.opcode == JUMP_UNLESS) {
            if (instruction.condition == 'b' ? !isBlocked(pose) : HEADINGS[pose % 4] != instruction.condition) {
                address = instruction.operand;
            }
        } else if (instruction.opcode == CALL) {
            int slot = instruction.operand * POSE_COUNT + pose;
            if (stamps[slot] == epoch) {
                pose = results[slot];
                if (pose < 0) {
                    return -1;
                }
                continue;
            }
            stamps[slot] = epoch;
            results[slot] = -1;
            frames[depth++] = (Frame){address, slot};
            address = entries[instruction.operand];
        } else if (depth == 0) {
            return pose;
        } else {
            Frame frame = frames[--depth];
            results[frame.slot] = pose;
            address = frame.address;
        }
    }
}

int main(void) {
    int rowCount, columnCount, procedureCount, runCount;
    char text[128];
    scanf("%d %d %d %d", &rowCount, &columnCount, &procedureCount, &runCount);
    for (int row = 1; row <= rowCount; row++) {
        scanf("%s", board[row] + 1);
    }
    for (int i = 0; i < procedureCount; i++) {
        scanf("%s", text);
        compileRoutine(text[0] - 'A', text + 2);
    }
    int sharedRoutineCount = routineCount;
    while (runCount--) {
        int row, column;
        char heading;
        scanf("%d %d %c %s", &row, &column, &heading, text);
        routineCount = sharedRoutineCount;
        compileRoutine(26, text);
        epoch++;
        int pose = executeProgram((row - 1) * 160 + (column - 1) * 4 + (strchr(HEADINGS, heading) - HEADINGS));
        if (pose < 0) {
            puts("inf");
        } else {
            printf("%d %d %c\n", pose / 160 + 1, pose / 4 % 40 + 1, HEADINGS[pose % 4]);
        }
    }
    return 0;
}
