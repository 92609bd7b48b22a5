#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POSE_COUNT 6400
#define MAX_OPERATIONS 3700
#define INFINITE (-1)

typedef struct Operation {
    char kind;
    char condition;
    int count;
    struct Operation *next;
    struct Operation *children[2];
    short *memo;
} Operation;

typedef struct Frame {
    struct Frame *parent;
    Operation *resume;
    short *slot;
    int repeats;
} Frame;

static const char headings[] = "nwse";
static const int strides[] = {-160, -4, 160, 4};
static char board[40][41];
static int clearance[POSE_COUNT];
static Operation arena[MAX_OPERATIONS];
static int operation_count;
static Operation *bodies[26];
static short call_memo[26][POSE_COUNT];
static Frame *top;
static Frame *free_frames;

static Operation *parse_operations(const char **cursor) {
    char kind = *(*cursor)++;
    if (!kind || kind == ')') {
        return NULL;
    }
    Operation *operation = &arena[operation_count++];
    operation->kind = kind;
    operation->count = 1;
    operation->memo = NULL;
    if (kind == 'i' || kind == 'u') {
        operation->condition = **cursor;
        *cursor += 2;
        operation->children[0] = parse_operations(cursor);
    }
    if (kind == 'i') {
        ++*cursor;
        operation->children[1] = parse_operations(cursor);
    }
    Operation *body = operation->children[0];
    if (kind == 'u'
        && operation->condition == 'b'
        && body && body->kind == 'm') {
        if (!body->next) {
            operation->kind = 'm';
            operation->count = 40;
        }
    }
    Operation *next = parse_operations(cursor);
    if (next && next->kind == operation->kind && strchr("ml", next->kind)) {
        operation->count += next->count;
        next = next->next;
    }
    operation->next = next;
    return operation;
}

static void push_frame(Operation *resume, short *slot) {
    Frame *frame = free_frames;
    if (frame) {
        free_frames = frame->parent;
    } else {
        frame = malloc(sizeof *frame);
    }
    *frame = (Frame){top, resume, slot, 0};
    top = frame;
}

static Operation *pop_frame(int pose) {
    Frame *frame = top;
    if (frame->slot) {
        *frame->slot = pose == INFINITE ? INFINITE : pose + 1;
    }
    top = frame->parent;
    frame->parent = free_frames;
    free_frames = frame;
    return frame->resume;
}

static int run_operations(Operation *current, int pose) {
    while (current || top) {
        int repeats = 0;
        if (!current) {
            repeats = top->repeats;
            current = pop_frame(pose);
            if (!current) {
                continue;
            }
        }
        Operation *operation = current;
        int heading = pose & 3;
        int holds = operation->condition == 'b' ? !clearance[pose] : operation->condition == headings[heading];
        current = repeats ? NULL : operation->next;
        if (operation->kind == 'm') {
            pose += strides[heading] * (operation->count < clearance[pose] ? operation->count : clearance[pose]);
        } else if (operation->kind == 'l') {
            pose += (heading + operation->count) % 4 - heading;
        } else if (operation->kind == 'i') {
            push_frame(current, NULL);
            current = operation->children[!holds];
        } else if (operation->kind != 'u' || !holds) {
            int is_loop = operation->kind == 'u';
            if (is_loop && !operation->memo) {
                operation->memo = calloc(POSE_COUNT, sizeof(short));
            }
            short *slot = is_loop ? &operation->memo[pose] : &call_memo[operation->kind - 'A'][pose];
            if (*slot == INFINITE) {
                while (top) {
                    pop_frame(INFINITE);
                }
                return INFINITE;
            }
            if (*slot) {
                pose = *slot - 1;
                continue;
            }
            *slot = INFINITE;
            push_frame(current, slot);
            if (is_loop) {
                push_frame(operation, NULL);
                top->repeats = 1;
            }
            current = is_loop ? operation->children[0] : bodies[operation->kind - 'A'];
        }
    }
    return pose;
}

int main(void) {
    int row_count, column_count, procedure_count, run_count;
    char line[128];
    scanf("%d %d %d %d", &row_count, &column_count, &procedure_count, &run_count);
    for (int row = 0; row < row_count; row++) {
        scanf("%s", board[row]);
    }
    for (int cell = 0; cell < 1600; cell++) {
        int row = cell / 40;
        int column = cell % 40;
        if (row > 0 && board[row - 1][column] == '.') {
            clearance[cell * 4] = clearance[cell * 4 - 160] + 1;
        }
        if (column > 0 && board[row][column - 1] == '.') {
            clearance[cell * 4 + 1] = clearance[cell * 4 - 3] + 1;
        }
    }
    for (int cell = 1599; cell >= 0; cell--) {
        int row = cell / 40;
        int column = cell % 40;
        if (row < 39 && board[row + 1][column] == '.') {
            clearance[cell * 4 + 2] = clearance[cell * 4 + 162] + 1;
        }
        if (board[row][column + 1] == '.') {
            clearance[cell * 4 + 3] = clearance[cell * 4 + 7] + 1;
        }
    }
    while (procedure_count--) {
        scanf("%s", line);
        const char *cursor = line + 2;
        bodies[line[0] - 'A'] = parse_operations(&cursor);
    }
    int shared_count = operation_count;
    while (run_count--) {
        int row, column;
        char heading;
        scanf("%d %d %c %s", &row, &column, &heading, line);
        const char *cursor = line;
        operation_count = shared_count;
        int pose = (row - 1) * 160 + (column - 1) * 4 + (int)(strchr(headings, heading) - headings);
        pose = run_operations(parse_operations(&cursor), pose);
        if (pose == INFINITE) {
            puts("inf");
        } else {
            printf("%d %d %c\n", pose / 160 + 1, pose / 4 % 40 + 1, headings[pose & 3]);
        }
    }
    return 0;
}
