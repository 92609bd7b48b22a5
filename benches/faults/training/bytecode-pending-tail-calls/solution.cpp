// A bytecode machine with its own stack. A loop is a routine that tail-calls itself,
// and the results of routines live in one open-addressing table.
#include <cstdint>
#include <cstdio>
#include <cstring>

enum Opcode : uint8_t { STEP, ROTATE, UNLESS, JUMP, INVOKE, TAIL, LEAVE };
struct Instruction {
    Opcode opcode;
    uint8_t mask;
    uint16_t operand;
};
struct Entry {
    uint32_t key;
    int16_t result;
    uint8_t stamp;
};
struct Frame {
    uint16_t resume;
    uint32_t pendingBase;
};

constexpr int TABLE_BITS = 23;
constexpr uint32_t TABLE_MASK = (1u << TABLE_BITS) - 1;
constexpr int MAX_CODE = 2800;
constexpr int MAX_ROUTINES = 26 + 27 * 25;
constexpr int MAX_DEPTH = MAX_ROUTINES * 6400 + 1;
constexpr int16_t OPEN = -1;
constexpr char COMPASS[] = "nesw";

static Instruction code[MAX_CODE];
static int codeSize;
static int entryOf[MAX_ROUTINES];
static int routineCount = 26;
static int sharedRoutines;
static int netTurn[26];
static char source[26][104];
static Entry table[TABLE_MASK + 1];
static Frame frames[MAX_DEPTH];
static uint32_t pending[MAX_DEPTH];
// A state is heading << 11 | cell. Its flags have one bit for the heading, and 16 if blocked.
static uint16_t ahead[8192];
static uint8_t flags[8192];
static uint8_t runStamp;

static int emit(Opcode opcode, int mask, int operand) {
    code[codeSize] = {opcode, uint8_t(mask), uint16_t(operand)};
    return codeSize++;
}

static int maskOf(char c) {
    return c == 'b' ? 16 : 1 << (strchr(COMPASS, c) - COMPASS);
}

static bool isTurn(char c) {
    return c == 'l' || (c >= 'A' && c <= 'Z' && netTurn[c - 'A'] >= 0);
}

static void compile(const char*& p) {
    while (*p && *p != ')') {
        if (isTurn(*p)) {
            int lefts = 0;
            for (; isTurn(*p); p++)
                lefts += *p == 'l' ? 1 : netTurn[*p - 'A'];
            if (lefts % 4 != 0)
                emit(ROTATE, 0, 4 - lefts % 4);
        } else if (*p == 'm') {
            emit(STEP, 0, 0);
            p++;
        } else if (*p == 'i') {
            int test = emit(UNLESS, maskOf(p[1]), 0);
            p += 3;
            compile(p);
            int skip = emit(JUMP, 0, 0);
            code[test].operand = codeSize;
            p += 2;
            compile(p);
            code[skip].operand = codeSize;
            p++;
        } else if (*p == 'u') {
            int mask = maskOf(p[1]);
            int routine = routineCount++;
            emit(INVOKE, mask, routine);
            int skip = emit(JUMP, 0, 0);
            entryOf[routine] = codeSize;
            p += 3;
            compile(p);
            emit(TAIL, mask, routine);
            emit(LEAVE, 0, 0);
            code[skip].operand = codeSize;
            p++;
        } else {
            emit(INVOKE, 0, *p++ - 'A');
        }
    }
}

// Compiles a whole body, threads its jumps, and turns calls before a return into tail calls.
static int compileBody(const char* p) {
    int start = codeSize;
    compile(p);
    emit(LEAVE, 0, 0);
    for (int pc = codeSize - 2; pc >= start; pc--) {
        Instruction& in = code[pc];
        if (in.opcode == JUMP && (code[in.operand].opcode == JUMP || code[in.operand].opcode == LEAVE))
            in = code[in.operand];
        if (in.opcode == INVOKE && code[pc + 1].opcode == LEAVE)
            in.opcode = TAIL;
    }
    return start;
}

static uint32_t locate(uint32_t routine, uint32_t state) {
    uint32_t key = (routine << 13 | state) + 1;
    uint32_t slot = key * 2654435761u >> (32 - TABLE_BITS);
    while (table[slot].key != 0 && table[slot].key != key)
        slot = (slot + 1) & TABLE_MASK;
    table[slot].key = key;
    return slot;
}

static int execute(int pc, int state) {
    int depth = 0;
    uint32_t pendingSize = 0;
    for (;;) {
        Instruction in = code[pc++];
        switch (in.opcode) {
        case STEP:
            state = ahead[state];
            break;
        case ROTATE:
            state = (state + (in.operand << 11)) & 8191;
            break;
        case UNLESS:
            if (!(flags[state] & in.mask))
                pc = in.operand;
            break;
        case JUMP:
            pc = in.operand;
            break;
        case INVOKE:
        case TAIL: {
            if (flags[state] & in.mask)
                break;
            uint32_t slot = locate(in.operand, state);
            Entry& entry = table[slot];
            // The loops of a run's own program reuse their numbers, so their entries expire.
            bool valid = in.operand < sharedRoutines ? entry.stamp != 0 : entry.stamp == runStamp;
            if (valid && entry.result == OPEN)
                return -1;
            if (valid) {
                state = entry.result;
                break;
            }
            entry.stamp = runStamp;
            entry.result = OPEN;
            if (in.opcode == INVOKE)
                frames[depth++] = {uint16_t(pc), pendingSize};
            pending[pendingSize++] = slot;
            pc = entryOf[in.operand];
            break;
        }
        case LEAVE: {
            uint32_t base = depth > 0 ? frames[depth - 1].pendingBase : 0;
            while (pendingSize > base)
                table[pending[--pendingSize]].result = state;
            if (depth == 0)
                return state;
            pc = frames[--depth].resume;
            break;
        }
        }
    }
}

int main() {
    int height, width, definitions, queries;
    scanf("%d %d %d %d", &height, &width, &definitions, &queries);
    static char board[42][43];
    for (int y = 1; y <= height; y++)
        scanf("%s", board[y] + 1);
    const int dy[4] = {-1, 0, 1, 0};
    const int dx[4] = {0, 1, 0, -1};
    for (int y = 1; y <= height; y++) {
        for (int x = 1; x <= width; x++) {
            for (int h = 0; h < 4; h++) {
                int state = h << 11 | (y * 42 + x);
                bool blocked = board[y + dy[h]][x + dx[h]] != '.';
                ahead[state] = blocked ? state : state + dy[h] * 42 + dx[h];
                flags[state] = 1 << h | blocked << 4;
            }
        }
    }
    char line[104];
    memset(netTurn, -1, sizeof netTurn);
    for (int i = 0; i < definitions; i++) {
        scanf("%s", line);
        int name = line[0] - 'A';
        strcpy(source[name], line + 2);
        size_t length = strlen(source[name]);
        if (strspn(source[name], "l") == length)
            netTurn[name] = length % 4;
    }
    for (int name = 0; name < 26; name++)
        entryOf[name] = compileBody(source[name]);
    sharedRoutines = routineCount;
    int sharedCode = codeSize;
    while (queries--) {
        int y, x;
        char heading;
        scanf("%d %d %c %s", &y, &x, &heading, line);
        codeSize = sharedCode;
        routineCount = sharedRoutines;
        runStamp++;
        int h = strchr(COMPASS, heading) - COMPASS;
        int state = execute(compileBody(line), h << 11 | (y * 42 + x));
        if (state < 0)
            puts("inf");
        else
            printf("%d %d %c\n", (state & 2047) / 42, (state & 2047) % 42, COMPASS[state >> 11]);
    }
}
