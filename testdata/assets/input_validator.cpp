// Checks an input of Karel the Robot byte for byte. Its exit status says whether it is valid.
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>

namespace {

const int kValid = 42, kInvalid = 43;

struct Limits {
    int rows, columns, procedures, runs, length, nesting, commands, loops, branches;
};

// Those of the whole problem, and then of each subtask. The arguments `--group N` select subtask N.
const std::vector<Limits> kLimits = {
    {40, 40, 26, 10, 100, 25, 3600, 900, 576},
};
Limits limits = kLimits[0];

const std::string kNames = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

int next_byte = std::getchar();
int line = 1, column = 1;
int all_commands = 0, loops = 0, branches = 0;
std::set<char> called;

void require(bool holds, const std::string& expected) {
    if (holds) return;
    std::fprintf(stderr, "line %d, column %d: expected %s\n", line, column, expected.c_str());
    std::exit(kInvalid);
}

void at_most(int count, int max_count, const char* what) {
    if (count > max_count) require(false, "at most " + std::to_string(max_count) + " " + what);
}

bool at(const std::string& choices) {
    return next_byte != EOF && choices.find(static_cast<char>(next_byte)) != std::string::npos;
}

char take(const std::string& choices, const std::string& expected) {
    require(at(choices), expected);
    const char taken = static_cast<char>(next_byte);
    line += taken == '\n';
    column = taken == '\n' ? 1 : column + 1;
    next_byte = std::getchar();
    return taken;
}

void space() { take(" ", "a space"); }

void newline() { take("\n", "the end of the line, as LF"); }

int number(int low, int high) {
    const std::string digits = "0123456789";
    const std::string expected = "a number from " + std::to_string(low) + " to " + std::to_string(high);
    int value = take(digits, expected) - '0';
    while (at(digits) && value <= high) {
        require(value != 0, "no leading zero");
        value = 10 * value + (take(digits, expected) - '0');
    }
    require(low <= value && value <= high, expected);
    return value;
}

// `start` is the program's first column. Checking the length on the way bounds the recursion.
void commands(int start, int nesting) {
    at_most(nesting, limits.nesting, "levels of brackets");
    while (true) {
        require(column - start <= limits.length, "a program of at most " + std::to_string(limits.length) + " characters");
        if (at(")\n")) return;
        const char command = take("mliu" + kNames, "a command");
        at_most(++all_commands, limits.commands, "commands");
        at_most(loops += command == 'u', limits.loops, "loops");
        at_most(branches += command == 'i', limits.branches, "branches");
        if (command == 'i' || command == 'u') {
            take("bnsew", "a condition");
            for (int blocks = command == 'i' ? 2 : 1; blocks > 0; --blocks) {
                take("(", "an opening bracket");
                commands(start, nesting + 1);
                take(")", "a closing bracket");
            }
        } else if (command != 'm' && command != 'l') {
            called.insert(command);
        }
    }
}

void program() {
    require(!at("\n"), "a command");
    commands(column, 0);
    newline();
}

}  // namespace

int main(int argument_count, char** arguments) {
    for (int i = 1; i + 1 < argument_count; ++i) {
        if (std::string(arguments[i]) == "--group") limits = kLimits.at(std::atoi(arguments[i + 1]));
    }

    const int rows = number(1, limits.rows);
    space();
    const int columns = number(1, limits.columns);
    space();
    const int procedures = number(0, limits.procedures);
    space();
    const int runs = number(1, limits.runs);
    newline();

    std::vector<std::string> board(rows);
    for (std::string& row : board) {
        for (int i = 0; i < columns; ++i) row += take(".#", "a cell");
        newline();
    }

    std::set<char> defined;
    for (int i = 0; i < procedures; ++i) {
        require(defined.insert(take(kNames, "a procedure's name")).second, "a name that is not defined yet");
        take("=", "an equals sign");
        program();
    }

    for (int i = 0; i < runs; ++i) {
        const int start_row = number(1, rows);
        space();
        const int start_column = number(1, columns);
        require(board[start_row - 1][start_column - 1] == '.', "a start on a free cell");
        space();
        take("nsew", "a heading");
        newline();
        program();
    }

    require(next_byte == EOF, "the end of the input");
    for (const char name : called) require(defined.count(name) != 0, std::string("a definition of ") + name);
    return kValid;
}
