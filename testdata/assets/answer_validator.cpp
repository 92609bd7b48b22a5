// Checks the form of an answer file of Karel the Robot: for each run, a line with `inf` or a pose
// on a free cell. Usage: answer_validator INPUT < ANSWER. Exits with 42 if it is valid, and 43 if not.
#include <fstream>
#include <iostream>
#include <set>
#include <string>

int reject(const std::string& cause) {
    std::cerr << cause << '\n';
    return 43;
}

int main(int argc, char** argv) {
    std::ifstream input(argc > 1 ? argv[1] : "");
    int rows, columns, procedures, runs;
    if (!(input >> rows >> columns >> procedures >> runs)) return reject("cannot read the input file");

    std::set<std::string> possible = {"inf"};
    for (int row = 1; row <= rows; ++row) {
        for (int column = 1; column <= columns; ++column) {
            char cell;
            if (!(input >> cell) || cell != '.') continue;
            for (const char heading : {'n', 's', 'e', 'w'}) {
                possible.insert(std::to_string(row) + ' ' + std::to_string(column) + ' ' + heading);
            }
        }
    }

    for (int run = 1; run <= runs; ++run) {
        std::string line;
        if (!std::getline(std::cin, line) || std::cin.eof() || possible.count(line) == 0) {
            return reject("line " + std::to_string(run) + ": expected inf or a pose on a free cell, then LF");
        }
    }
    return std::cin.peek() == std::char_traits<char>::eof() ? 42 : reject("text after the last answer");
}
