// Runs out of memory: no node is ever marked as seen, and each holds a copy of the board.
#include <deque>
#include <iostream>

struct Node { int step; char map[100][100]; };

int main() {
    std::deque<Node> open(1);
    for (; !open.empty(); open.pop_front())
        for (int side = 0; side < 4; side++) open.push_back(open.front()), open.back().step++;
    std::cout << "No solution!\n";
}
