#define SIZE 0x40
static short table[SIZE];
static int depth;

int step(int row, int column) {
    if (row < 0) return -1;
    depth = 0;
    row = table[column];
    switch (row) {
    case 1: depth += 5LL; break;
    default: return column;
    }
    return row && depth;
}
