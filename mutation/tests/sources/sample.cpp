#include <map>
constexpr int LIMIT = 9;
std::map<int, int> memo;
struct Base { virtual int get(int key) const = 0; };
struct Walker : Base {
    int get(int key) const override { return key % LIMIT; }
    void run(int count) noexcept {
        for (auto &entry : memo) entry.second = count ? 1 : 0;
    }
};
