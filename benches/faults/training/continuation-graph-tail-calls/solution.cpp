#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>
using namespace std;

struct Vertex {
    char kind;
    char condition;
    bool isLoop;
    int next;
    int alternative;
};

const int RETURN = 0;
const int MAX_VERTICES = 3700;
const int16_t ACTIVE = -1;
const char HEADINGS[] = "nesw";
Vertex graph[MAX_VERTICES];
int vertexCount = 1;
int entries[26];
int16_t memo[MAX_VERTICES][6400];
int16_t forwardPose[6400];
char board[40][41];
vector<int> trail;

int skipBlock(const char *text, int index) {
    int depth = 0;
    do {
        depth += (text[index] == '(') - (text[index] == ')');
        index++;
    } while (depth > 0);
    return index;
}

int compileBlock(const char *text, int index, int continuation) {
    char kind = text[index];
    if (kind == 0 || kind == ')') {
        return continuation;
    }
    int id = vertexCount++;
    Vertex vertex{kind, text[index + 1], kind == 'u', 0, 0};
    if (kind == 'u') {
        vertex.next = compileBlock(text, skipBlock(text, index + 2), continuation);
        vertex.alternative = compileBlock(text, index + 3, id);
    } else if (kind == 'i') {
        int middle = skipBlock(text, index + 2);
        int join = compileBlock(text, skipBlock(text, middle), continuation);
        vertex.next = compileBlock(text, index + 3, join);
        vertex.alternative = compileBlock(text, middle + 1, join);
    } else {
        vertex.next = compileBlock(text, index + 1, continuation);
    }
    graph[id] = vertex;
    return id;
}

void threadJumps(int begin) {
    for (int id = begin; id < vertexCount; id++) {
        Vertex &vertex = graph[id];
        if (vertex.kind != 'i' && vertex.kind != 'u') {
            continue;
        }
        const Vertex &taken = graph[vertex.next];
        if (taken.kind == 'i' && taken.condition == vertex.condition) {
            vertex.next = taken.next;
        } else if (taken.kind == 'm' && vertex.condition == 'b') {
            vertex.next = taken.next;
        }
        const Vertex &other = graph[vertex.alternative];
        if (other.kind == 'i' && other.condition == vertex.condition) {
            vertex.alternative = other.alternative;
        }
    }
}

int runGraph(int id, int pose) {
    size_t base = trail.size();
    while (id != RETURN && pose >= 0) {
        const Vertex &vertex = graph[id];
        if (vertex.isLoop || vertex.kind <= 'Z') {
            int16_t &entry = memo[id][pose];
            if (entry != 0) {
                pose = entry == ACTIVE ? -1 : entry - 1;
                break;
            }
            entry = ACTIVE;
            trail.push_back(id * 6400 + pose);
        }
        if (vertex.kind == 'm') {
            pose = forwardPose[pose];
            id = vertex.next;
        } else if (vertex.kind == 'l') {
            pose = pose - pose % 4 + (pose + 3) % 4;
            id = vertex.next;
        } else if (vertex.kind > 'Z') {
            bool holds = vertex.condition == 'b' ? forwardPose[pose] == pose : HEADINGS[pose % 4] == vertex.condition;
            id = holds ? vertex.next : vertex.alternative;
        } else if (vertex.next == RETURN) {
            id = entries[vertex.kind - 'A'];
        } else {
            pose = runGraph(entries[vertex.kind - 'A'], pose);
            id = vertex.next;
        }
    }
    while (trail.size() > base) {
        memo[trail.back() / 6400][trail.back() % 6400] = pose < 0 ? ACTIVE : pose + 1;
        trail.pop_back();
    }
    return pose;
}

int main() {
    int rowCount, columnCount, procedureCount, runCount;
    char text[128];
    scanf("%d %d %d %d", &rowCount, &columnCount, &procedureCount, &runCount);
    for (int row = 0; row < rowCount; row++) {
        scanf("%s", board[row]);
    }
    for (int pose = 0; pose < rowCount * 160; pose++) {
        int heading = pose % 4;
        int row = pose / 160 + (heading == 2) - (heading == 0);
        int column = pose / 4 % 40 + (heading == 1) - (heading == 3);
        bool isFree = row >= 0 && row < 40 && column >= 0 && board[row][column] == '.';
        forwardPose[pose] = isFree ? row * 160 + column * 4 + heading : pose;
    }
    for (int i = 0; i < procedureCount; i++) {
        scanf("%s", text);
        entries[text[0] - 'A'] = compileBlock(text, 2, RETURN);
    }
    threadJumps(1);
    while (runCount--) {
        int row, column;
        char heading;
        scanf("%d %d %c %s", &row, &column, &heading, text);
        int start = compileBlock(text, 0, RETURN);
        threadJumps(start);
        int pose = (row - 1) * 160 + (column - 1) * 4 + (strchr(HEADINGS, heading) - HEADINGS);
        pose = runGraph(start, pose);
        if (pose < 0) {
            puts("inf");
        } else {
            printf("%d %d %c\n", pose / 160 + 1, pose / 4 % 40 + 1, HEADINGS[pose % 4]);
        }
    }
}
