#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

struct Pose {
    int row;
    int column;
    int heading;
    int packKey() const {
        return (row * 42 + column) * 4 + heading;
    }
};

struct Source {
    string text;
    int closing[100];
    mutable vector<int16_t> loopExits[100];
};

const string HEADINGS = "nesw";
uint64_t rowWalls[42];
uint64_t columnWalls[42];
Source sources[27];
uint8_t status[26][42 * 42 * 4];
Pose results[26][42 * 42 * 4];

void loadSource(Source &source, const string &text) {
    source.text = text;
    int openings[33];
    int depth = 0;
    for (int i = 0; i < (int)text.size(); i++) {
        if (text[i] == '(') {
            openings[depth++] = i;
            source.loopExits[i].assign(42 * 42 * 4, 0);
        } else if (text[i] == ')') {
            source.closing[openings[--depth]] = i;
        }
    }
}

int getClearance(const Pose &pose) {
    bool vertical = pose.heading % 2 == 0;
    uint64_t walls = vertical ? columnWalls[pose.column] : rowWalls[pose.row];
    int offset = vertical ? pose.row : pose.column;
    if (pose.heading == 1 || pose.heading == 2) {
        return __builtin_ctzll(walls >> (offset + 1));
    }
    return __builtin_clzll(walls << (64 - offset));
}

void advancePose(Pose &pose, int limit) {
    int distance = min(limit, getClearance(pose));
    pose.row += distance * ((pose.heading == 2) - (pose.heading == 0));
    pose.column += distance * ((pose.heading == 1) - (pose.heading == 3));
}

bool testCondition(char condition, const Pose &pose) {
    return condition == 'b' ? getClearance(pose) == 0 : HEADINGS[pose.heading] == condition;
}

bool runRange(const Source &source, int begin, int end, Pose &pose);

bool runLoop(const Source &source, int index, Pose &pose) {
    char condition = source.text[index + 1];
    int begin = index + 3;
    int end = source.closing[index + 2];
    int moveCount = count(source.text.begin() + begin, source.text.begin() + end, 'm');
    int turnCount = count(source.text.begin() + begin, source.text.begin() + end, 'l');
    if (condition == 'b' && moveCount > 0 && moveCount == end - begin) {
        advancePose(pose, 40);
        return true;
    }
    if (condition != 'b' && turnCount == end - begin && turnCount % 2 == 1) {
        pose.heading = HEADINGS.find(condition);
        return true;
    }
    int checkpoint = pose.packKey();
    int power = 1;
    int length = 0;
    vector<int16_t> &exits = source.loopExits[index + 2];
    vector<int16_t> path;
    while (!testCondition(condition, pose)) {
        if (int known = exits[pose.packKey()]) {
            pose = {known / 4 / 42, known / 4 % 42, known % 4};
            break;
        }
        path.push_back(pose.packKey());
        if (!runRange(source, begin, end, pose) || pose.packKey() == checkpoint) {
            return false;
        }
        if (++length == power) {
            checkpoint = pose.packKey();
            power *= 2;
            length = 0;
        }
    }
    for (int key : path) {
        exits[key] = pose.packKey();
    }
    return true;
}

bool callProcedure(int procedure, Pose &pose) {
    int key = pose.packKey();
    if (status[procedure][key] == 0) {
        status[procedure][key] = 1;
        if (!runRange(sources[procedure], 0, sources[procedure].text.size(), pose)) {
            return false;
        }
        status[procedure][key] = 2;
        results[procedure][key] = pose;
    }
    if (status[procedure][key] != 2) {
        return false;
    }
    pose = results[procedure][key];
    return true;
}

bool runRange(const Source &source, int begin, int end, Pose &pose) {
    for (int i = begin; i < end; i++) {
        char kind = source.text[i];
        if (kind == 'm') {
            int length = 1;
            while (source.text[i + 1] == 'm') {
                length++;
                i++;
            }
            advancePose(pose, length);
        } else if (kind == 'l') {
            pose.heading = (pose.heading + 3) % 4;
        } else if (kind == 'u') {
            if (!runLoop(source, i, pose)) {
                return false;
            }
            i = source.closing[i + 2];
        } else if (kind == 'i') {
            int middle = source.closing[i + 2] + 1;
            int opening = testCondition(source.text[i + 1], pose) ? i + 2 : middle;
            if (!runRange(source, opening + 1, source.closing[opening], pose)) {
                return false;
            }
            i = source.closing[middle];
        } else if (!callProcedure(kind - 'A', pose)) {
            return false;
        }
    }
    return true;
}

int main() {
    int rowCount, columnCount, procedureCount, runCount;
    cin >> rowCount >> columnCount >> procedureCount >> runCount;
    fill_n(rowWalls, 42, 1 | 1ULL << (columnCount + 1));
    fill_n(columnWalls, 42, 1 | 1ULL << (rowCount + 1));
    string text;
    for (int row = 1; row <= rowCount; row++) {
        cin >> text;
        for (int column = 1; column <= columnCount; column++) {
            if (text[column - 1] == '#') {
                rowWalls[row] |= 1ULL << column;
                columnWalls[column] |= 1ULL << row;
            }
        }
    }
    for (int i = 0; i < procedureCount; i++) {
        cin >> text;
        loadSource(sources[text[0] - 'A'], text.substr(2));
    }
    while (runCount--) {
        Pose pose;
        char heading;
        cin >> pose.row >> pose.column >> heading >> text;
        pose.heading = HEADINGS.find(heading);
        loadSource(sources[26], text);
        if (runRange(sources[26], 0, text.size(), pose)) {
            cout << pose.row << ' ' << pose.column << ' ' << HEADINGS[pose.heading] << '\n';
        } else {
            cout << "inf\n";
        }
    }
}
