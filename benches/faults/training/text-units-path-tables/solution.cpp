// Interprets the text in place, with fixed tables for straight paths, procedures and loops.
// The run's program sits after the procedures, in space that the next program reuses.
#include <cstdint>
#include <cstdio>
#include <cstring>

typedef unsigned __int128 Signature;

const int MAX_POSES = 40 * 40 * 4;
const int MAX_TEXT = 27 * 101;
const int MAX_PATHS = 512;
const int MAX_UNITS = 26 + 27 * 25;
const int MAX_FRAMES = MAX_UNITS * MAX_POSES;
const int MAX_TRAIL = MAX_UNITS * MAX_POSES;
const int ENDLESS = -1, END_OF_LOOP = -1;
const char HEADINGS[] = "nwse";
const int DR[] = {-1, 0, 1, 0}, DC[] = {0, -1, 0, 1};

struct Entry {
    short stamp;
    short result;
};

// A procedure or loop under way. The poses that it has started from are on the trail.
struct Frame {
    int origin;
    int trailBase;
};

int rows, cols, poses;
char grid[40][41];
short ahead[MAX_POSES];

char text[MAX_TEXT];
short skip[MAX_TEXT];
short unitAt[MAX_TEXT];
short pathAt[MAX_TEXT];
int textSize, bodyOf[26];

Signature signatures[MAX_PATHS];
short pathEnd[MAX_PATHS][MAX_POSES];  // one more than the pose, or zero
int pathCount;

Entry cache[MAX_UNITS][MAX_POSES];
int validFrom[MAX_UNITS];
int unitCount = 26, epoch = 1;

Frame frames[MAX_FRAMES];
short trail[MAX_TRAIL];

char programs[10][101];
int checksums[10], programOf[10], programCount;
bool answered[10][MAX_POSES];
short answers[10][MAX_POSES];

bool isStep(char command) { return command == 'm' || command == 'l'; }

bool isName(char command) { return command >= 'A' && command <= 'Z'; }

int findPath(Signature signature) {
    for (int id = 0; id < pathCount; id++)
        if (signatures[id] == signature) return id;
    signatures[pathCount] = signature;
    memset(pathEnd[pathCount], 0, poses * sizeof(short));
    return pathCount++;
}

// Fills the tables for one block, and returns the position of the character that ends it.
int link(int at) {
    while (text[at] != ')' && text[at] != '\0') {
        int start = at;
        if (isStep(text[at])) {
            Signature signature = 1;
            while (isStep(text[at])) signature = signature * 2 + (text[at++] == 'm');
            pathAt[start] = findPath(signature);
            skip[start] = at;
        } else if (isName(text[at])) {
            unitAt[start] = text[at++] - 'A';
            skip[start] = at;
        } else if (text[at] == 'i') {
            int middle = link(at + 3);
            int end = link(middle + 2);
            skip[start] = middle + 2;
            skip[middle] = skip[end] = at = end + 1;
        } else {
            validFrom[unitCount] = epoch;
            unitAt[start] = unitCount++;
            int end = link(at + 3);
            skip[end] = END_OF_LOOP;
            skip[start] = at = end + 1;
        }
    }
    return at;
}

int load(const char* program) {
    int start = textSize;
    strcpy(text + start, program);
    textSize = link(start) + 1;
    return start;
}

bool holds(char condition, int pose) {
    return condition == 'b' ? ahead[pose] == pose : HEADINGS[pose & 3] == condition;
}

int followPath(int at, int pose) {
    short& end = pathEnd[pathAt[at]][pose];
    if (end == 0) {
        for (; isStep(text[at]); at++)
            pose = text[at] == 'm' ? ahead[pose] : (pose & ~3) | ((pose + 1) & 3);
        end = pose + 1;
    }
    return end - 1;
}

int simulate(int at, int pose) {
    int depth = 0, trailSize = 0;
    while (true) {
        char command = text[at];
        if (isStep(command)) {
            pose = followPath(at, pose);
            at = skip[at];
            continue;
        }
        if (command == 'i') {
            at = holds(text[at + 1], pose) ? at + 3 : skip[at];
            continue;
        }
        if (command == ')' && skip[at] != END_OF_LOOP) {
            at = skip[at];
            continue;
        }
        if (command == 'u' || isName(command)) {
            frames[depth].origin = at;
            frames[depth++].trailBase = trailSize;
        }
        if (depth == 0) return pose;
        const Frame& frame = frames[depth - 1];
        int unit = unitAt[frame.origin];
        bool isLoop = text[frame.origin] == 'u';
        bool over = isLoop ? holds(text[frame.origin + 1], pose) : command == '\0';
        if (!over) {
            Entry& entry = cache[unit][pose];
            if (entry.stamp < validFrom[unit]) {
                entry = {short(epoch), ENDLESS};
                trail[trailSize++] = pose;
                at = isLoop ? frame.origin + 3 : bodyOf[unit];
                continue;
            }
            if (entry.result == ENDLESS) return ENDLESS;
            pose = entry.result;
        }
        for (int k = frame.trailBase; k < trailSize; k++)
            cache[unit][trail[k]].result = pose;
        trailSize = frame.trailBase;
        at = skip[frame.origin];
        depth--;
    }
}

int findProgram(const char* program) {
    int checksum = 0;
    for (const char* at = program; *at; at++) checksum += *at;
    for (int id = 0; id < programCount; id++)
        if (checksums[id] == checksum && strcmp(programs[id], program) == 0) return id;
    checksums[programCount] = checksum;
    strcpy(programs[programCount], program);
    return programCount++;
}

int main() {
    int procedures, runs;
    char line[128];
    if (scanf("%d %d %d %d", &rows, &cols, &procedures, &runs) != 4) return 1;
    for (int r = 0; r < rows; r++)
        if (scanf("%s", grid[r]) != 1) return 1;
    poses = rows * cols * 4;
    for (int pose = 0; pose < poses; pose++) {
        int r = pose / 4 / cols + DR[pose & 3];
        int c = pose / 4 % cols + DC[pose & 3];
        bool open = r >= 0 && r < rows && c >= 0 && c < cols && grid[r][c] == '.';
        ahead[pose] = open ? (r * cols + c) * 4 + (pose & 3) : pose;
    }
    while (procedures--) {
        if (scanf("%s", line) != 1) return 1;
        validFrom[line[0] - 'A'] = epoch;
        bodyOf[line[0] - 'A'] = load(line + 2);
    }
    const int sharedText = textSize, sharedPaths = pathCount, sharedUnits = unitCount;
    int loaded = -1;
    for (int run = 0; run < runs; run++) {
        int r, c;
        char heading;
        if (scanf("%d %d %c %s", &r, &c, &heading, line) != 4) return 1;
        int start = ((r - 1) * cols + c - 1) * 4 + (strchr(HEADINGS, heading) - HEADINGS);
        programOf[run] = findProgram(line);
        int id = programOf[run];
        if (!answered[id][start]) {
            if (loaded != id) {
                epoch++;
                textSize = sharedText;
                pathCount = sharedPaths;
                unitCount = sharedUnits;
                load(programs[id]);
                loaded = id;
            }
            answers[id][start] = simulate(sharedText, start);
            answered[id][start] = true;
        }
        int pose = answers[id][start];
        if (pose == ENDLESS) puts("inf");
        else printf("%d %d %c\n", pose / 4 / cols + 1, pose / 4 % cols + 1, HEADINGS[pose & 3]);
    }
}
