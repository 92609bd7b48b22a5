// Compares output with the answers by tokens, ignoring case and white space.
// Usage: check INPUT OUTPUT ANSWER. Exits with 0 if they are the same, and 1 if not.
//
// Judges supply a testlib.h that speaks their own protocol, so it is used wherever it is there.
#include <cctype>
#include <fstream>
#include <iostream>
#include <string>

std::string lower(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

#if __has_include("testlib.h")
#include "testlib.h"

std::string tokens(InStream& stream) {
    std::string all;
    while (!stream.seekEof()) all += lower(stream.readToken()) + ' ';
    return all;
}

int main(int argc, char** argv) {
    registerTestlibCmd(argc, argv);
    if (tokens(ouf) != tokens(ans)) quitf(_wa, "the output is not the answer");
    quitf(_ok, "the output is the answer");
}

#else

std::string tokens(std::istream& stream) {
    std::string all;
    for (std::string token; stream >> token;) all += lower(token) + ' ';
    return all;
}

int main(int argc, char** argv) {
    std::ifstream output(argc > 3 ? argv[2] : ""), answer(argc > 3 ? argv[3] : "");
    if (!output || !answer) {
        std::cerr << "FAIL usage: check INPUT OUTPUT ANSWER\n";
        return 3;
    }
    const bool same = tokens(output) == tokens(answer);
    std::cerr << (same ? "ok the output is the answer\n" : "wrong answer the output is not the answer\n");
    return same ? 0 : 1;
}

#endif
