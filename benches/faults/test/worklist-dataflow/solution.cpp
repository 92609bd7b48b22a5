#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

enum Kind { IDENTITY, MOVE, LEFT, SEQUENCE, BRANCH, LOOP, CALL };
struct Expression {
    Kind kind;
    int condition;
    int left;
    int right;
};
// With continuation 0 the target copies the source; otherwise it evaluates the continuation.
struct Dependency {
    int target;
    int continuation;
    int next;
};
struct Task {
    int variable;
    int dependency;
};

const int POSES = 6400;
const char HEADINGS[] = "eswn";
const int STEP[] = {1, 40, -1, -40};
std::vector<Expression> expressions = {{IDENTITY, 0, 0, 0}, {MOVE, 0, 0, 0}, {LEFT, 0, 0, 0}};
std::vector<Dependency> dependencies(1);
std::vector<Task> worklist;
std::vector<int16_t> value;
std::vector<bool> demanded;
std::vector<int> firstDependency;
char board[40][41];
bool blocked[POSES];
int roots[26];

int addExpression(Kind kind, int condition, int left, int right) {
    if (kind == SEQUENCE && right == 0) {
        return left;
    }
    if (kind == SEQUENCE
        && expressions[left].kind == LOOP
        && expressions[left].condition == expressions[right].condition
        && expressions[right].kind == LOOP) {
        return left;
    }
    if (kind == BRANCH
        && condition == 4
        && left == 0 && right == 1) {
        return right;
    }
    if (kind == BRANCH && left == right) {
        return right;
    }
    expressions.push_back({kind, condition, left, right});
    return expressions.size() - 1;
}

int parseExpression(const char *&cursor) {
    char letter = *cursor++;
    if (!letter || letter == ')') {
        return 0;
    }
    int head;
    if (letter == 'i' || letter == 'u') {
        int condition = *cursor == 'b' ? 4 : strchr(HEADINGS, *cursor) - HEADINGS;
        cursor += 2;
        int left = parseExpression(cursor);
        int right = letter == 'i' ? parseExpression(++cursor) : 0;
        head = addExpression(letter == 'i' ? BRANCH : LOOP, condition, left, right);
    } else if (letter >= 'a') {
        head = letter == 'm' ? 1 : 2;
    } else {
        head = addExpression(CALL, 0, letter - 'A', 0);
    }
    return addExpression(SEQUENCE, 0, head, parseExpression(cursor));
}

void demandVariable(int variable) {
    if (!demanded[variable]) {
        demanded[variable] = true;
        worklist.push_back({variable, 0});
    }
}

void addDependency(int source, int target, int continuation) {
    dependencies.push_back({target, continuation, firstDependency[source]});
    firstDependency[source] = dependencies.size() - 1;
    if (value[source] >= 0) {
        worklist.push_back({source, firstDependency[source]});
    }
    demandVariable(source);
}

void resolveVariable(int variable, int pose) {
    value[variable] = pose;
    for (int index = firstDependency[variable]; index; index = dependencies[index].next) {
        worklist.push_back({variable, index});
    }
}

void expandVariable(int variable) {
    int id = variable / POSES;
    int pose = variable % POSES;
    Expression expression = expressions[id];
    bool holds = expression.condition == 4 ? blocked[pose] : expression.condition == pose / 1600;
    if (expression.kind == IDENTITY || (expression.kind == LOOP && holds)) {
        resolveVariable(variable, pose);
    } else if (expression.kind == MOVE) {
        resolveVariable(variable, blocked[pose] ? pose : pose + STEP[pose / 1600]);
    } else if (expression.kind == LEFT) {
        resolveVariable(variable, (pose + 4800) % POSES);
    } else if (expression.kind == BRANCH) {
        addDependency((holds ? expression.left : expression.right) * POSES + pose, variable, 0);
    } else if (expression.kind == CALL) {
        addDependency(roots[expression.left] * POSES + pose, variable, 0);
    } else {
        addDependency(expression.left * POSES + pose, variable, expression.kind == LOOP ? id : expression.right);
    }
}

int solveVariable(int root) {
    demandVariable(root);
    while (!worklist.empty()) {
        Task task = worklist.back();
        worklist.pop_back();
        if (!task.dependency) {
            expandVariable(task.variable);
            continue;
        }
        Dependency dependency = dependencies[task.dependency];
        if (dependency.continuation) {
            addDependency(dependency.continuation * POSES + value[task.variable], dependency.target, 0);
        } else {
            resolveVariable(dependency.target, value[task.variable]);
        }
    }
    return value[root];
}

int main() {
    int rowCount, columnCount, procedureCount, runCount;
    scanf("%d %d %d %d", &rowCount, &columnCount, &procedureCount, &runCount);
    for (int row = 0; row < rowCount; row++) {
        scanf("%s", board[row]);
    }
    for (int pose = 0; pose < POSES; pose++) {
        int heading = pose / 1600;
        int row = pose % 1600 / 40 + (heading == 1) - (heading == 3);
        int column = pose % 40 + (heading == 0) - (heading == 2);
        blocked[pose] = row < 0 || row >= rowCount || column < 0 || board[row][column] != '.';
    }
    char line[128];
    while (procedureCount--) {
        scanf("%s", line);
        const char *cursor = line + 2;
        roots[line[0] - 'A'] = parseExpression(cursor);
    }
    std::string previousText;
    int root = 0;
    while (runCount--) {
        int row, column;
        char heading;
        scanf("%d %d %c %s", &row, &column, &heading, line);
        if (previousText != line) {
            const char *cursor = line;
            root = parseExpression(cursor);
            previousText = line;
        }
        value.resize(expressions.size() * POSES, -1);
        demanded.resize(value.size());
        firstDependency.resize(value.size());
        int start = (strchr(HEADINGS, heading) - HEADINGS) * 1600 + (row - 1) * 40 + column - 1;
        int pose = solveVariable(root * POSES + start);
        if (pose < 0) {
            puts("inf");
        } else {
            printf("%d %d %c\n", pose % 1600 / 40 + 1, pose % 40 + 1, HEADINGS[pose / 1600]);
        }
    }
}
