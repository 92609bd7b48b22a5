#include <cstdint>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>
using namespace std;

using Hash = uint64_t;
const Hash MODULUS = (1ULL << 61) - 1;
const Hash BASE = 911382323;
const string HEADINGS = "nesw";

struct Cell {
    char kind;
    char condition;
    int first;
    int second;
    int next;
};

vector<Cell> cells(1);
unordered_map<Hash, int> cellByHash;
unordered_map<uint32_t, int> sharedMemo, programMemo;
int sharedCellCount;
int roots[26];
int rowCount, columnCount;
string board[40];

Hash hashText(const string &text) {
    Hash hash = 0;
    for (char symbol : text) {
        if (symbol == '(') {
            continue;
        }
        hash = ((__uint128_t)hash * BASE + symbol) % MODULUS;
    }
    return hash;
}

size_t findClosing(const string &text, size_t index) {
    int depth = 0;
    for (;; index++) {
        depth += text[index] == '(';
        depth -= text[index] == ')';
        if (depth == 0) {
            return index;
        }
    }
}

int internText(const string &text) {
    if (text.empty()) {
        return 0;
    }
    Hash hash = hashText(text);
    auto found = cellByHash.find(hash);
    if (found != cellByHash.end()) {
        return found->second;
    }
    Cell cell{text[0], 0, 0, 0, 0};
    size_t end = 0;
    if (cell.kind == 'i' || cell.kind == 'u') {
        cell.condition = text[1];
        end = findClosing(text, 2);
        cell.first = internText(text.substr(3, end - 3));
    }
    if (cell.kind == 'i') {
        size_t start = end + 2;
        end = findClosing(text, end + 1);
        cell.second = internText(text.substr(start, end - start));
    }
    cell.next = internText(text.substr(end + 1));
    if (cell.kind == 'i' && cell.first == cell.second && cell.first == 0) {
        return cell.next;
    }
    const Cell &next = cells[cell.next];
    if (cell.kind == 'u' && next.kind == 'u' && next.condition == cell.condition) {
        cell.next = next.next;
    }
    cells.push_back(cell);
    cellByHash[hash] = cells.size() - 1;
    return cells.size() - 1;
}

int moveForward(int pose) {
    int heading = pose & 3;
    int row = (pose >> 8) + (heading == 2) - (heading == 0);
    int column = (pose >> 2 & 63) + (heading == 1) - (heading == 3);
    bool inside = row >= 0 && row < rowCount && column >= 0 && column < columnCount;
    return inside && board[row][column] != '#' ? row << 8 | column << 2 | heading : pose;
}

int evaluateList(int id, int pose) {
    if (id == 0 || pose < 0) {
        return pose;
    }
    const Cell &cell = cells[id];
    if (cell.kind == 'm') {
        return evaluateList(cell.next, moveForward(pose));
    }
    if (cell.kind == 'l') {
        return evaluateList(cell.next, (pose & ~3) | ((pose + 3) & 3));
    }
    bool holds = cell.condition == 'b' ? moveForward(pose) == pose : HEADINGS[pose & 3] == cell.condition;
    if (cell.kind == 'i') {
        return evaluateList(cell.next, evaluateList(holds ? cell.first : cell.second, pose));
    }
    if (cell.kind == 'u' && holds) {
        return evaluateList(cell.next, pose);
    }
    bool isLoop = cell.kind == 'u';
    int routine = isLoop ? id + 26 : cell.kind - 'A';
    auto &memo = routine < sharedCellCount + 26 ? sharedMemo : programMemo;
    uint32_t key = routine << 14 | pose;
    auto inserted = memo.try_emplace(key, -1);
    int &result = inserted.first->second;
    if (inserted.second) {
        result = isLoop ? evaluateList(id, evaluateList(cell.first, pose)) : evaluateList(roots[routine], pose);
    }
    return isLoop ? result : evaluateList(cell.next, result);
}

int main() {
    int procedureCount, runCount;
    cin >> rowCount >> columnCount >> procedureCount >> runCount;
    for (int row = 0; row < rowCount; row++) {
        cin >> board[row];
    }
    for (int i = 0; i < procedureCount; i++) {
        string text;
        cin >> text;
        roots[text[0] - 'A'] = internText(text.substr(2));
    }
    sharedCellCount = cells.size();
    auto sharedHashes = cellByHash;
    while (runCount--) {
        int row, column;
        char heading;
        string text;
        cin >> row >> column >> heading >> text;
        int pose = (row - 1) << 8 | (column - 1) << 2 | HEADINGS.find(heading);
        pose = evaluateList(internText(text), pose);
        if (pose < 0) {
            cout << "inf\n";
        } else {
            cout << (pose >> 8) + 1 << ' ' << (pose >> 2 & 63) + 1 << ' ' << HEADINGS[pose & 3] << '\n';
        }
        cells.resize(sharedCellCount);
        cellByHash = sharedHashes;
        programMemo.clear();
    }
}
