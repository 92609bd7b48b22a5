#include <array>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

using Table = vector<uint16_t>;
struct Term {
    char kind;
    char condition;
    vector<Term> branches[2];
    uint32_t callees;
    bool complete;
    Table table;
};

const string HEADINGS = "nwse";
const uint16_t UNKNOWN = 65535;
int rowCount, columnCount, sink;
Table moveTable, leftTable;
array<Term, 26> procedures;
uint32_t tabulatedProcedures;

// Kind 's' is a sequence in branches[0].
uint32_t parseTerms(const string &text, size_t &index, vector<Term> &terms) {
    uint32_t callees = 0;
    while (index < text.size() && text[index] != ')') {
        Term term{};
        term.kind = text[index++];
        if (term.kind == 'i' || term.kind == 'u') {
            term.condition = text[index++];
            term.callees = parseTerms(text, ++index, term.branches[0]);
        }
        if (term.kind == 'i') {
            term.callees |= parseTerms(text, ++index, term.branches[1]);
        }
        if (term.kind <= 'Z') {
            term.callees = 1u << (term.kind - 'A');
        }
        callees |= term.callees;
        terms.push_back(term);
    }
    index++;
    return callees;
}

bool testCondition(char condition, int pose) {
    return condition == 'b' ? moveTable[pose] == pose : HEADINGS[pose % 4] == condition;
}

int applyTerm(Term &term, int pose);

int applyTerms(vector<Term> &terms, int pose) {
    for (Term &term : terms) {
        pose = applyTerm(term, pose);
    }
    return pose;
}

int applyTerm(Term &term, int pose) {
    if (pose == sink) {
        return sink;
    }
    if (term.kind == 'm' || term.kind == 'l') {
        return term.kind == 'm' ? moveTable[pose] : leftTable[pose];
    }
    if (term.kind <= 'Z') {
        return applyTerm(procedures[term.kind - 'A'], pose);
    }
    if (term.kind == 'i') {
        return applyTerms(term.branches[!testCondition(term.condition, pose)], pose);
    }
    if (term.kind == 'u' && testCondition(term.condition, pose)) {
        return pose;
    }
    term.table.resize(sink + 1, UNKNOWN);
    if (term.table[pose] == UNKNOWN) {
        term.table[pose] = sink;
        int next = applyTerms(term.branches[0], pose);
        term.table[pose] = term.kind == 'u' ? applyTerm(term, next) : next;
    }
    return term.table[pose];
}

void tabulateTerm(Term &term) {
    for (auto &branch : term.branches) {
        for (Term &child : branch) {
            tabulateTerm(child);
        }
    }
    if (term.complete || (term.kind != 'u' && term.kind != 's') || (term.callees & ~tabulatedProcedures)) {
        return;
    }
    Table jump(sink + 1, sink);
    for (int pose = 0; pose < sink; pose++) {
        bool stops = term.kind == 'u' && testCondition(term.condition, pose);
        jump[pose] = stops ? pose : applyTerms(term.branches[0], pose);
    }
    if (term.kind == 'u') {
        int bound = sink;
        if (term.branches[0].size() == 1 && term.branches[0][0].kind == 'm') {
            bound = max(rowCount, columnCount);
        }
        for (int span = 1; span < bound; span *= 2) {
            Table doubled(sink + 1);
            for (int pose = 0; pose <= sink; pose++) {
                doubled[pose] = jump[jump[pose]];
            }
            jump.swap(doubled);
        }
        for (uint16_t &target : jump) {
            if (target != sink && !testCondition(term.condition, target)) {
                target = sink;
            }
        }
    }
    term.table = jump;
    term.complete = true;
}

Term parseBody(const string &text, size_t index) {
    Term body{};
    body.kind = 's';
    body.callees = parseTerms(text, index, body.branches[0]);
    return body;
}

int main() {
    int procedureCount, runCount;
    cin >> rowCount >> columnCount >> procedureCount >> runCount;
    vector<string> board(rowCount);
    for (string &row : board) {
        cin >> row;
    }
    sink = rowCount * columnCount * 4;
    for (int pose = 0; pose < sink; pose++) {
        int heading = pose % 4;
        int row = pose / 4 / columnCount + (heading == 2) - (heading == 0);
        int column = pose / 4 % columnCount + (heading == 3) - (heading == 1);
        bool inside = row >= 0 && row < rowCount && column >= 0 && column < columnCount;
        moveTable.push_back(inside && board[row][column] == '.' ? (row * columnCount + column) * 4 + heading : pose);
        leftTable.push_back(pose - heading + (heading + 1) % 4);
    }
    string text;
    for (int index = 0; index < procedureCount; index++) {
        cin >> text;
        procedures[text[0] - 'A'] = parseBody(text, 2);
    }
    for (int round = 0; round <= procedureCount; round++) {
        for (int name = 0; name < 26; name++) {
            tabulateTerm(procedures[name]);
            tabulatedProcedures |= uint32_t(procedures[name].complete) << name;
        }
    }
    while (runCount--) {
        int row, column;
        char heading;
        cin >> row >> column >> heading >> text;
        Term program = parseBody(text, 0);
        tabulateTerm(program);
        int pose = applyTerm(program, ((row - 1) * columnCount + column - 1) * 4 + HEADINGS.find(heading));
        if (pose == sink) {
            cout << "inf\n";
        } else {
            cout << pose / 4 / columnCount + 1 << ' ' << pose / 4 % columnCount + 1 << ' ' << HEADINGS[pose % 4] << '\n';
        }
    }
}
