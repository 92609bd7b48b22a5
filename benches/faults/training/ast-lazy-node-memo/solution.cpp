#include <cstdint>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

using NodeId = int;
const int DIVERGES = -1;
const int UNKNOWN = -2;
const int ROW_DELTA[] = {-1, 0, 1, 0};
const int COLUMN_DELTA[] = {0, 1, 0, -1};
const string HEADINGS = "nesw";

struct Node {
    char kind = 0;
    char condition = 0;
    vector<NodeId> first;
    vector<NodeId> second;
    int table = -1;
};

int rowCount, columnCount;
vector<string> board;
vector<Node> nodes;
vector<NodeId> bodies[26];
vector<int16_t> memo;
vector<int> procedureTables(26, -1);

vector<NodeId> parseBlock(const string &text, size_t &index) {
    vector<NodeId> block;
    while (index < text.size() && text[index] != ')') {
        NodeId id = nodes.size();
        nodes.emplace_back();
        char kind = text[index++];
        nodes[id].kind = kind;
        if (kind == 'i' || kind == 'u') {
            nodes[id].condition = text[index];
            index += 2;
            vector<NodeId> first = parseBlock(text, index);
            nodes[id].first = first;
        }
        if (kind == 'i') {
            index++;
            vector<NodeId> second = parseBlock(text, index);
            nodes[id].second = second;
        }
        block.push_back(id);
    }
    index++;
    return block;
}

int moveForward(int pose) {
    int heading = pose % 4;
    int row = pose / 4 / columnCount + ROW_DELTA[heading];
    int column = pose / 4 % columnCount + COLUMN_DELTA[heading];
    if (row < 0 || row >= rowCount || column < 0 || column >= columnCount) {
        return pose;
    }
    return board[row][column] == '#' ? pose : (row * columnCount + column) * 4 + heading;
}

bool testCondition(char condition, int pose) {
    return condition == 'b' ? moveForward(pose) == pose : HEADINGS[pose % 4] == condition;
}

int runNode(NodeId id, int pose);

int runBlock(const vector<NodeId> &block, int pose) {
    for (NodeId id : block) {
        pose = runNode(id, pose);
        if (pose == DIVERGES) {
            break;
        }
    }
    return pose;
}

int runNode(NodeId id, int pose) {
    Node &node = nodes[id];
    if (node.kind == 'm') {
        return moveForward(pose);
    }
    if (node.kind == 'l') {
        return pose / 4 * 4 + (pose + 3) % 4;
    }
    if (node.kind == 'i') {
        if (node.first.empty() && node.second.empty()) {
            return pose;
        }
        return runBlock(testCondition(node.condition, pose) ? node.first : node.second, pose);
    }
    if (node.kind == 'u' && testCondition(node.condition, pose)) {
        return pose;
    }
    int &table = node.kind == 'u' ? node.table : procedureTables[node.kind - 'A'];
    if (table < 0) {
        table = memo.size();
        memo.resize(memo.size() + rowCount * columnCount * 4, UNKNOWN);
    }
    int slot = table + pose;
    if (memo[slot] != UNKNOWN) {
        return memo[slot];
    }
    memo[slot] = DIVERGES;
    int result;
    if (node.kind == 'u') {
        result = runBlock(node.first, pose);
        if (result != DIVERGES) {
            result = runNode(id, result);
        }
    } else {
        result = runBlock(bodies[node.kind - 'A'], pose);
    }
    memo[slot] = result;
    return result;
}

int main() {
    int procedureCount, runCount;
    cin >> rowCount >> columnCount >> procedureCount >> runCount;
    board.resize(rowCount);
    for (string &row : board) {
        cin >> row;
    }
    for (int i = 0; i < procedureCount; i++) {
        string text;
        cin >> text;
        size_t index = 2;
        bodies[text[0] - 'A'] = parseBlock(text, index);
    }
    size_t sharedNodeCount = nodes.size();
    while (runCount--) {
        int row, column;
        char heading;
        string text;
        cin >> row >> column >> heading >> text;
        size_t index = 0;
        vector<NodeId> program = parseBlock(text, index);
        int pose = ((row - 1) * columnCount + column - 1) * 4 + HEADINGS.find(heading);
        pose = runBlock(program, pose);
        if (pose == DIVERGES) {
            cout << "inf\n";
        } else {
            cout << pose / 4 / columnCount + 1 << ' ' << pose / 4 % columnCount + 1;
            cout << ' ' << HEADINGS[pose % 4] << '\n';
        }
        nodes.resize(sharedNodeCount);
        memo.clear();
        procedureTables.assign(26, -1);
        for (Node &node : nodes) {
            node.table = -1;
        }
    }
}
