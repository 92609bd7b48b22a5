// Karel the Robot, in time proportional to the text's length times the number of poses.
//
// A procedure's result depends only on the pose it starts from, so each pair is run once. A loop
// is compiled as a procedure that ends by calling itself. A run is endless exactly when it makes
// a call that is still open. Calls can nest millions deep, so the stack is explicit.
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

namespace {

// A pose is 4 * cell + heading. Adding 1 to a heading turns left.
const std::string kHeadings = "nwse";
const int kRowStep[] = {-1, 0, 1, 0};
const int kColumnStep[] = {0, -1, 0, 1};
const int kBlocked = 4;  // Conditions 0 to 3 are the headings.
const int kUnseen = -1, kOpen = -2, kEndless = -3;

enum Kind : std::uint8_t { kMove, kLeft, kCall, kJumpUnless, kJump, kReturn };

struct Instruction {
    Kind kind;
    std::uint8_t condition;
    int target;  // A routine for a call, an address for a jump.
};

struct Frame {
    int slot;  // Where in the memo the call's result goes.
    int return_address;
};

std::vector<Instruction> code;
std::vector<int> entries(26);  // The address of each routine: A to Z, then the loops.
std::vector<int> ahead;        // The pose after a move, for each pose.
std::vector<std::int16_t> memo;

int here() { return static_cast<int>(code.size()); }

int emit(Kind kind, int target = 0, int condition = 0) {
    code.push_back({kind, static_cast<std::uint8_t>(condition), target});
    return here() - 1;
}

int emit_test(char letter) {
    return emit(kJumpUnless, 0, letter == 'b' ? kBlocked : static_cast<int>(kHeadings.find(letter)));
}

void land_here(int jump) { code[jump].target = here(); }

// Compiles up to a closing bracket or the end of the text, and steps past it.
void compile_block(const char*& text) {
    for (char letter = *text++; letter != ')' && letter != '\0'; letter = *text++) {
        if (letter == 'm') {
            emit(kMove);
        } else if (letter == 'l') {
            emit(kLeft);
        } else if (letter == 'i') {
            const int to_else = emit_test(*text);
            compile_block(text += 2);
            const int to_end = emit(kJump);
            land_here(to_else);
            compile_block(text += 1);
            land_here(to_end);
        } else if (letter == 'u') {
            const int loop = static_cast<int>(entries.size());
            emit(kCall, loop);
            const int to_end = emit(kJump);
            entries.push_back(here());
            const int to_body = emit_test(*text);
            emit(kReturn);
            land_here(to_body);
            compile_block(text += 2);
            emit(kCall, loop);
            emit(kReturn);
            land_here(to_end);
        } else {
            emit(kCall, letter - 'A');
        }
    }
}

int compile(const char* text) {
    const int address = here();
    compile_block(text);
    emit(kReturn);
    return address;
}

// The final pose, or kEndless. The calls that an endless run leaves open are endless too, so the
// memo stays right for later runs.
int run(int address, int pose) {
    const int poses = static_cast<int>(ahead.size());
    memo.resize(entries.size() * ahead.size(), kUnseen);
    std::vector<Frame> stack;
    while (true) {
        const Instruction next = code[address++];
        switch (next.kind) {
            case kMove:
                pose = ahead[pose];
                break;
            case kLeft:
                pose = (pose & ~3) | ((pose + 1) & 3);
                break;
            case kJumpUnless:
                if (next.condition == kBlocked ? ahead[pose] != pose : (pose & 3) != next.condition) {
                    address = next.target;
                }
                break;
            case kJump:
                address = next.target;
                break;
            case kCall: {
                const int slot = next.target * poses + pose;
                if (memo[slot] == kUnseen) {
                    memo[slot] = kOpen;
                    stack.push_back({slot, address});
                    address = entries[next.target];
                } else if (memo[slot] == kOpen) {
                    return kEndless;
                } else {
                    pose = memo[slot];
                }
                break;
            }
            case kReturn:
                if (stack.empty()) return pose;
                memo[stack.back().slot] = static_cast<std::int16_t>(pose);
                address = stack.back().return_address;
                stack.pop_back();
                break;
        }
    }
}

}  // namespace

int main() {
    int rows, columns, procedures, runs;
    std::cin >> rows >> columns >> procedures >> runs;
    std::vector<std::string> board(rows);
    for (std::string& row : board) std::cin >> row;

    for (int pose = 0; pose < 4 * rows * columns; ++pose) {
        const int heading = pose % 4;
        const int row = pose / 4 / columns + kRowStep[heading];
        const int column = pose / 4 % columns + kColumnStep[heading];
        const bool open = row >= 0 && row < rows && column >= 0 && column < columns && board[row][column] == '.';
        ahead.push_back(open ? 4 * (row * columns + column) + heading : pose);
    }

    std::string text;
    while (procedures-- > 0) {
        std::cin >> text;
        const int address = compile(text.c_str() + 2);
        entries[text[0] - 'A'] = address;
    }

    while (runs-- > 0) {
        int row, column;
        char heading;
        std::cin >> row >> column >> heading >> text;
        const int start = 4 * ((row - 1) * columns + column - 1) + static_cast<int>(kHeadings.find(heading));
        const int end = run(compile(text.c_str()), start);
        if (end == kEndless) {
            std::cout << "inf\n";
        } else {
            std::cout << end / 4 / columns + 1 << ' ' << end / 4 % columns + 1 << ' ' << kHeadings[end % 4] << '\n';
        }
    }
}
