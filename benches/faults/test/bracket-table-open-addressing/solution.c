#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define LINE_SIZE 104
#define TABLE_BITS 23
#define TABLE_SIZE (1u << TABLE_BITS)
#define INFINITE (-1)

typedef struct {
    uint32_t key;
    int16_t result;
} Entry;

static const char headings[] = "nesw";
static const int offsets[] = {-42, 1, 42, -1};
static char board[42 * 42 + 1];
static char text[36 * LINE_SIZE];
static short closing[36 * LINE_SIZE];
static Entry table[TABLE_SIZE];

/* The matching bracket is computed on first use and then cached. */
static int find_closing(int opening) {
    if (closing[opening]) {
        return closing[opening];
    }
    int depth = 1;
    int index = opening;
    while (depth) {
        index++;
        depth += (text[index] == '(') - (text[index] == ')');
    }
    closing[opening] = index;
    return index;
}

static Entry *find_entry(int offset, int is_loop, int pose) {
    uint32_t key = offset;
    key = key * 2 + is_loop;
    key = key * 8192 + pose;
    uint32_t slot = key * 2654435761u >> (32 - TABLE_BITS);
    while (table[slot].key && table[slot].key != key) {
        slot = (slot + 1) & (TABLE_SIZE - 1);
    }
    table[slot].key = key;
    return &table[slot];
}

static int is_blocked(int pose) {
    return board[pose / 4 + offsets[pose % 4]] != '.';
}

static int test_condition(char condition, int pose) {
    return condition == 'b' ? is_blocked(pose) : headings[pose % 4] == condition;
}

static int run_text(int offset, int pose);

static int run_loop(int offset, int pose) {
    if (pose == INFINITE || test_condition(text[offset + 1], pose)) {
        return pose;
    }
    if (!strncmp(text + offset + 2, "(l)", 3) && text[offset + 1] != 'b') {
        return pose / 4 * 4 + (int)(strchr(headings, text[offset + 1]) - headings);
    }
    Entry *entry = find_entry(offset, 1, pose);
    if (!entry->result) {
        entry->result = INFINITE;
        entry->result = run_loop(offset, run_text(offset + 3, pose));
    }
    return entry->result;
}

static int run_procedure(int name, int pose) {
    int offset = name * LINE_SIZE;
    if (!strpbrk(text + offset, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
        return run_text(offset, pose);
    }
    Entry *entry = find_entry(offset, 0, pose);
    if (!entry->result) {
        entry->result = INFINITE;
        entry->result = run_text(offset, pose);
    }
    return entry->result;
}

static int run_text(int offset, int pose) {
    while (pose != INFINITE && text[offset] && text[offset] != ')') {
        char command = text[offset];
        if (command == 'm') {
            if (is_blocked(pose)) {
                offset += strspn(text + offset + 1, "m");
            } else {
                pose += 4 * offsets[pose % 4];
            }
        } else if (command == 'l') {
            pose = pose / 4 * 4 + (pose + 3) % 4;
        } else if (command == 'i') {
            int middle = find_closing(offset + 2);
            pose = run_text(test_condition(text[offset + 1], pose) ? offset + 3 : middle + 2, pose);
            offset = find_closing(middle + 1);
        } else if (command == 'u') {
            pose = run_loop(offset, pose);
            offset = find_closing(offset + 2);
        } else {
            pose = run_procedure(command - 'A', pose);
        }
        offset++;
    }
    return pose;
}

int main(void) {
    int row_count, column_count, procedure_count, run_count;
    char line[128];
    scanf("%d %d %d %d", &row_count, &column_count, &procedure_count, &run_count);
    for (int row = 1; row <= row_count; row++) {
        scanf("%s", board + row * 42 + 1);
    }
    for (int index = 0; index < procedure_count; index++) {
        scanf("%s", line);
        strcpy(text + (line[0] - 'A') * LINE_SIZE, line + 2);
    }
    for (int run = 0; run < run_count; run++) {
        int row, column;
        char heading;
        int offset = (26 + run) * LINE_SIZE;
        scanf("%d %d %c %s", &row, &column, &heading, text + offset);
        int pose = run_text(offset, (row * 42 + column) * 4 + (int)(strchr(headings, heading) - headings));
        if (pose == INFINITE) {
            puts("inf");
        } else {
            printf("%d %d %c\n", pose / 4 / 42, pose / 4 % 42, headings[pose % 4]);
        }
    }
    return 0;
}
