// Runs out of memory: no node is ever marked as seen, so the queue grows without end.
#include <deque>
#include <iostream>

int main() {
    std::deque<int> open{0};
    for (; !open.empty(); open.pop_front())
        for (int side = 0; side < 4; side++) open.push_back(open.front() + 1);
    std::cout << "No solution!\n";
}
