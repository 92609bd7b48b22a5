#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STRIDE 64
#define EMPTY 0

typedef struct {
    uint32_t key;
    int result;
} Entry;

typedef struct {
    uint32_t hash;
    char text[101];
    int closing[100];
    int child[100];
} Block;

static const char HEADINGS[] = "nesw";
static const int DELTA[] = {-STRIDE, 1, STRIDE, -1};
static char board[42 * STRIDE];
static Block blocks[2000];
static int blockCount = 1;
static int roots[26];
static Entry *table;
static uint32_t capacity = 1024;
static uint32_t entryCount;

static Entry *findEntry(uint32_t key) {
    uint32_t index = (key * 0x9E3779B97F4A7C15ULL >> 32) & (capacity - 1);
    while (table[index].key != EMPTY && table[index].key != key) {
        index++;
        index &= capacity - 1;
    }
    return &table[index];
}

static void growTable(void) {
    Entry *previous = table;
    uint32_t previousCapacity = capacity;
    capacity *= 2;
    table = calloc(capacity, sizeof(Entry));
    for (uint32_t i = 0; i < previousCapacity; i++) {
        if (previous[i].key != EMPTY) {
            *findEntry(previous[i].key) = previous[i];
        }
    }
    free(previous);
}

static int internBlock(const char *text, int length) {
    uint32_t hash = 2166136261U;
    for (int i = 0; i < length; i++) {
        hash = (hash ^ text[i]) * 16777619U;
    }
    for (int id = 1; id < blockCount; id++) {
        if (blocks[id].hash != hash) {
            continue;
        }
        if (strncmp(blocks[id].text, text, length) != 0 || blocks[id].text[length] != 0) {
            continue;
        }
        return id;
    }
    int id = blockCount++;
    Block *block = &blocks[id];
    block->hash = hash;
    memcpy(block->text, text, length);
    int depth = 0;
    int opening = 0;
    for (int i = 0; i < length; i++) {
        if (text[i] == '(' && depth++ == 0) {
            opening = i;
        } else if (text[i] == ')' && --depth == 0) {
            block->closing[opening] = i;
            block->child[opening] = internBlock(text + opening + 1, i - opening - 1);
        }
    }
    return id;
}

static int testCondition(char condition, int pose) {
    return condition == 'b' ? board[pose / 4 + DELTA[pose % 4]] != '.' : HEADINGS[pose % 4] == condition;
}

static int runBlock(int id, int pose);

/* A condition of 0 runs the block once; any other value repeats it until the condition holds. */
static int runMemoized(int id, char condition, int pose) {
    if (pose < 0 || (condition && testCondition(condition, pose))) {
        return pose;
    }
    uint32_t key = id << 14 | pose;
    key |= (uint32_t)(condition & 31) << 26;
    Entry *entry = findEntry(key);
    if (entry->key == key) {
        return entry->result;
    }
    entry->key = key;
    entry->result = -1;
    if (++entryCount * 2 > capacity) {
        growTable();
    }
    int result = runBlock(id, pose);
    if (condition) {
        result = runMemoized(id, condition, result);
    }
    entry = findEntry(key);
    entry->result = result;
    return result;
}

static int runBlock(int id, int pose) {
    const Block *block = &blocks[id];
    for (int i = 0; block->text[i] && pose >= 0; i++) {
        char kind = block->text[i];
        if (kind == 'm') {
            pose += testCondition('b', pose) ? 0 : 4 * DELTA[pose % 4];
        } else if (kind == 'l') {
            pose += pose % 4 == 0 ? 3 : -1;
        } else if (kind == 'u') {
            pose = runMemoized(block->child[i + 2], block->text[i + 1], pose);
            i = block->closing[i + 2];
        } else if (kind == 'i') {
            int middle = block->closing[i + 2] + 1;
            pose = runBlock(block->child[testCondition(block->text[i + 1], pose) ? i + 2 : middle], pose);
            i = block->closing[middle];
        } else {
            pose = runMemoized(roots[kind - 'A'], 0, pose);
        }
    }
    return pose;
}

int main(void) {
    int rowCount, columnCount, procedureCount, runCount;
    char text[128];
    scanf("%d %d %d %d", &rowCount, &columnCount, &procedureCount, &runCount);
    for (int row = 1; row <= rowCount; row++) {
        scanf("%s", board + row * STRIDE + 1);
    }
    for (int i = 0; i < procedureCount; i++) {
        scanf("%s", text);
        roots[text[0] - 'A'] = internBlock(text + 2, strlen(text + 2));
    }
    table = calloc(capacity, sizeof(Entry));
    while (runCount--) {
        int row, column;
        char heading;
        scanf("%d %d %c %s", &row, &column, &heading, text);
        int pose = (row * STRIDE + column) * 4 + (strchr(HEADINGS, heading) - HEADINGS);
        pose = runBlock(internBlock(text, strlen(text)), pose);
        if (pose < 0) {
            puts("inf");
        } else {
            printf("%d %d %c\n", pose / 4 / STRIDE, pose / 4 % STRIDE, HEADINGS[pose % 4]);
        }
    }
    return 0;
}
