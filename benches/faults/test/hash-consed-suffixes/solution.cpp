#include <cstdint>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>
using namespace std;

using NodeId = int;

// One command and the remainder of its sequence. Node 0 is the empty sequence.
struct Node {
    char command;
    char condition;
    NodeId first;
    NodeId second;
    NodeId rest;
};

const string HEADINGS = "nesw";
const short UNKNOWN = -1;
const short INFINITE = -2;
int rowCount, columnCount;
vector<string> board;
vector<Node> nodes(1);
unordered_map<uint64_t, NodeId> interned;
vector<vector<short>> results(1);
NodeId procedures[26];

uint64_t packNode(const Node &node) {
    uint64_t key = node.command;
    key = key << 8 | node.condition;
    key = key << 16 | node.first;
    key = key << 16 | node.second;
    key = key << 16 | node.rest;
    return key;
}

NodeId internNode(Node node) {
    if (node.command == 'i' && node.first == 0 && node.second == 0) {
        return node.rest;
    }
    if (node.command == 'u') {
        const Node &following = nodes[node.rest];
        bool sameCondition = following.condition == node.condition;
        if (following.command == 'u' && sameCondition) {
            node.rest = following.rest;
        }
        const Node &inner = nodes[node.first];
        if (inner.command == 'u' && inner.condition == node.condition) {
            if (inner.rest == 0) {
                node.first = inner.first;
            }
        }
    }
    uint64_t key = packNode(node);
    auto found = interned.find(key);
    if (found != interned.end()) {
        return found->second;
    }
    nodes.push_back(node);
    results.emplace_back();
    interned[key] = nodes.size() - 1;
    return nodes.size() - 1;
}

NodeId parseSequence(const string &text, size_t &position) {
    if (position >= text.size() || text[position] == ')') {
        position++;
        return 0;
    }
    Node node{text[position++], 0, 0, 0, 0};
    if (node.command == 'i' || node.command == 'u') {
        node.condition = text[position];
        position += 2;
        node.first = parseSequence(text, position);
    }
    if (node.command == 'i') {
        position++;
        node.second = parseSequence(text, position);
    }
    node.rest = parseSequence(text, position);
    return internNode(node);
}

int movePose(int pose) {
    int heading = pose & 3;
    int row = (pose >> 2) / columnCount + (heading == 2) - (heading == 0);
    int column = (pose >> 2) % columnCount + (heading == 1) - (heading == 3);
    if (row < 0 || row >= rowCount) {
        return pose;
    }
    if (column < 0 || column >= columnCount || board[row][column] == '#') {
        return pose;
    }
    return (row * columnCount + column) << 2 | heading;
}

bool testCondition(char condition, int pose) {
    if (condition == 'b') {
        return movePose(pose) == pose;
    }
    return HEADINGS[pose & 3] == condition;
}

int evaluateNode(NodeId id, int pose) {
    if (id == 0 || pose == INFINITE) {
        return pose;
    }
    if (results[id].empty()) {
        results[id].assign(rowCount * columnCount * 4, UNKNOWN);
    }
    short &slot = results[id][pose];
    if (slot != UNKNOWN) {
        return slot;
    }
    slot = INFINITE;
    const Node &node = nodes[id];
    NodeId continuation = node.rest;
    if (node.command == 'm') {
        pose = movePose(pose);
    } else if (node.command == 'l') {
        pose = (pose & ~3) | ((pose + 3) & 3);
    } else if (node.command == 'i') {
        pose = evaluateNode(testCondition(node.condition, pose) ? node.first : node.second, pose);
    } else if (node.command == 'u') {
        if (!testCondition(node.condition, pose)) {
            pose = evaluateNode(node.first, pose);
            continuation = id;
        }
    } else {
        pose = evaluateNode(procedures[node.command - 'A'], pose);
    }
    slot = evaluateNode(continuation, pose);
    return slot;
}

int main() {
    int procedureCount, runCount;
    cin >> rowCount >> columnCount >> procedureCount >> runCount;
    board.resize(rowCount);
    for (string &row : board) {
        cin >> row;
    }
    string text;
    for (int index = 0; index < procedureCount; index++) {
        cin >> text;
        size_t position = 2;
        procedures[text[0] - 'A'] = parseSequence(text, position);
    }
    size_t sharedCount = nodes.size();
    for (int run = 0; run < runCount; run++) {
        int row, column;
        char heading;
        cin >> row >> column >> heading >> text;
        size_t position = 0;
        NodeId root = parseSequence(text, position);
        int pose = evaluateNode(root, ((row - 1) * columnCount + column - 1) * 4 + HEADINGS.find(heading));
        if (pose == INFINITE) {
            cout << "inf\n";
        } else {
            int cell = pose >> 2;
            cout << cell / columnCount + 1 << ' ' << cell % columnCount + 1 << ' ' << HEADINGS[pose & 3] << '\n';
        }
        while (nodes.size() > sharedCount) {
            interned.erase(packNode(nodes.back()));
            nodes.pop_back();
            results.pop_back();
        }
    }
}
