#include <cstdint>
#include <iostream>
#include <map>
#include <string>
#include <vector>
using namespace std;

using Table = vector<int16_t>;
const string HEADINGS = "nesw";
int sink;
Table identityTable, moveTable, turnTable;
string bodies[26];
uint32_t reachable[26];
Table tables[26];
vector<bool> visited[26];
map<const char *, Table> loopResults;

bool testCondition(char condition, int pose) {
    return condition == 'b' ? moveTable[pose] == pose : HEADINGS[pose % 4] == condition;
}

Table composeTables(Table first, const Table &second) {
    for (int16_t &pose : first) {
        pose = second[pose];
    }
    return first;
}

size_t skipBlock(const string &text, size_t index) {
    int depth = 0;
    do {
        depth += (text[index] == '(') - (text[index] == ')');
        index++;
    } while (depth > 0);
    return index;
}

Table buildTable(const string &text, size_t index) {
    Table result = identityTable;
    while (index < text.size() && text[index] != ')') {
        char kind = text[index++];
        if (kind != 'i' && kind != 'u') {
            result = composeTables(result, kind == 'm' ? moveTable : kind == 'l' ? turnTable : tables[kind - 'A']);
            continue;
        }
        char condition = text[index];
        Table step = buildTable(text, index + 2);
        index = skipBlock(text, index + 1);
        if (kind == 'i') {
            Table other = buildTable(text, index + 1);
            index = skipBlock(text, index);
            for (int pose = 0; pose < sink; pose++) {
                step[pose] = testCondition(condition, pose) ? step[pose] : other[pose];
            }
        } else {
            for (int pose = 0; pose < sink; pose++) {
                step[pose] = testCondition(condition, pose) ? pose : step[pose];
            }
            for (int round = 0; round < 13; round++) {
                step = composeTables(step, step);
            }
            for (int pose = 0; pose < sink; pose++) {
                if (step[pose] != sink && !testCondition(condition, step[pose])) {
                    step[pose] = sink;
                }
            }
        }
        result = composeTables(result, step);
    }
    return result;
}

int interpretBlock(const string &text, size_t index, int pose);

int callProcedure(int procedure, int pose) {
    if (!visited[procedure][pose]) {
        visited[procedure][pose] = true;
        tables[procedure][pose] = interpretBlock(bodies[procedure], 0, pose);
    }
    return tables[procedure][pose];
}

int interpretBlock(const string &text, size_t index, int pose) {
    while (pose != sink && index < text.size() && text[index] != ')') {
        char kind = text[index++];
        if (kind == 'i') {
            size_t middle = skipBlock(text, index + 1);
            pose = interpretBlock(text, testCondition(text[index], pose) ? index + 2 : middle + 1, pose);
            index = skipBlock(text, middle);
        } else if (kind == 'u') {
            Table &exits = loopResults[&text[index]];
            exits.resize(sink, -1);
            Table path;
            int roundCount = 0;
            while (pose != sink && !testCondition(text[index], pose)) {
                path.push_back(pose);
                pose = exits[pose] >= 0 ? exits[pose] : interpretBlock(text, index + 2, pose);
                if (++roundCount > sink) {
                    pose = sink;
                }
            }
            for (int start : path) {
                exits[start] = pose;
            }
            index = skipBlock(text, index + 1);
        } else {
            pose = kind == 'm' ? moveTable[pose] : kind == 'l' ? turnTable[pose] : callProcedure(kind - 'A', pose);
        }
    }
    return pose;
}

bool tabulateProcedure(int procedure) {
    if (reachable[procedure] >> procedure & 1) {
        return false;
    }
    if (visited[procedure][sink]) {
        return true;
    }
    for (int callee = 0; callee < 26; callee++) {
        if (reachable[procedure] >> callee & 1) {
            if (reachable[callee] >> callee & 1) {
                return false;
            }
        }
    }
    for (int callee = 0; callee < 26; callee++) {
        if (reachable[procedure] >> callee & 1) {
            tabulateProcedure(callee);
        }
    }
    tables[procedure] = buildTable(bodies[procedure], 0);
    visited[procedure].assign(sink + 1, true);
    return true;
}

int main() {
    int rowCount, columnCount, procedureCount, runCount;
    cin >> rowCount >> columnCount >> procedureCount >> runCount;
    vector<string> board(rowCount);
    for (string &row : board) {
        cin >> row;
    }
    sink = rowCount * columnCount * 4;
    identityTable = moveTable = turnTable = Table(sink + 1, sink);
    for (int pose = 0; pose < sink; pose++) {
        int heading = pose % 4;
        int row = pose / 4 / columnCount + (heading == 2) - (heading == 0);
        int column = pose / 4 % columnCount + (heading == 1) - (heading == 3);
        bool inside = row >= 0 && row < rowCount && column >= 0 && column < columnCount;
        identityTable[pose] = pose;
        turnTable[pose] = pose - heading + (heading + 3) % 4;
        moveTable[pose] = inside && board[row][column] == '.' ? (row * columnCount + column) * 4 + heading : pose;
    }
    for (int i = 0; i < procedureCount; i++) {
        string text;
        cin >> text;
        int procedure = text[0] - 'A';
        bodies[procedure] = text.substr(2);
        for (char symbol : bodies[procedure]) {
            if (symbol >= 'A' && symbol <= 'Z') {
                reachable[procedure] |= 1U << (symbol - 'A');
            }
        }
    }
    for (int procedure = 0; procedure < 26; procedure++) {
        tables[procedure].assign(sink + 1, sink);
        visited[procedure].assign(sink + 1, false);
    }
    for (int middle = 0; middle < 26; middle++) {
        for (uint32_t &mask : reachable) {
            mask |= mask >> middle & 1 ? reachable[middle] : 0;
        }
    }
    for (int procedure = 0; procedure < 26; procedure++) {
        tabulateProcedure(procedure);
    }
    while (runCount--) {
        int row, column;
        char heading;
        string text;
        cin >> row >> column >> heading >> text;
        loopResults.clear();
        int pose = interpretBlock(text, 0, ((row - 1) * columnCount + column - 1) * 4 + HEADINGS.find(heading));
        if (pose == sink) {
            cout << "inf\n";
        } else {
            cout << pose / 4 / columnCount + 1 << ' ' << pose / 4 % columnCount + 1;
            cout << ' ' << HEADINGS[pose % 4] << '\n';
        }
    }
}
