// Mistake: a flood fill of the whole board for every push that is tried.
#include <cstdio>
#include <cstring>
#include <deque>
using namespace std;

const int SIDE = 102, DR[] = {-1, 0, 1, 0}, DC[] = {0, 1, 0, -1};
char grid[SIDE][SIDE];
int rows, cols;
bool warehouse;

struct Cell {
    int r, c;
    Cell step(int d) const { return {r + DR[d], c + DC[d]}; }
    bool operator==(Cell other) const { return r == other.r && c == other.c; }
};
struct State { Cell box, keeper; int pushes; };

bool is_free(Cell at) {
    return at.r >= 0 && at.r < rows && at.c >= 0 && at.c < cols && grid[at.r][at.c] != (warehouse ? 'S' : '#');
}

Cell find(char letter) {
    for (int r = 0; r < rows; r++)
        if (char *at = strchr(grid[r], letter)) return {r, int(at - grid[r])};
    return {-1, -1};
}

// The number of steps from `keeper` to `goal`, or -1. It fills the whole board each time.
int walk(Cell keeper, Cell goal, Cell box) {
    static int steps[SIDE][SIDE];
    memset(steps, -1, sizeof steps);
    steps[keeper.r][keeper.c] = 0;
    for (deque<Cell> open{keeper}; !open.empty(); open.pop_front())
        for (int d = 0; d < 4; d++) {
            Cell at = open.front(), next = at.step(d);
            if (!is_free(next) || next == box || steps[next.r][next.c] >= 0) continue;
            steps[next.r][next.c] = steps[at.r][at.c] + 1;
            open.push_back(next);
        }
    return steps[goal.r][goal.c];
}

int main() {
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int r = 0; r < rows; r++)
        if (scanf("%s", grid[r]) != 1) return 1;
    warehouse = find('P').r >= 0;
    Cell target = find(warehouse ? 'K' : 'T');
    static bool seen[SIDE][SIDE][4];
    deque<State> open{{find(warehouse ? 'P' : 'B'), find(warehouse ? 'M' : 'S'), 0}};
    for (; !open.empty(); open.pop_front()) {
        auto [box, keeper, pushes] = open.front();
        if (box == target) return printf("%d\n", pushes), 0;
        for (int d = 0; d < 4; d++) {
            Cell ahead = box.step(d), behind = box.step(d ^ 2);
            if (!is_free(ahead) || !is_free(behind)) continue;
            if (walk(keeper, behind, box) < 0 || seen[ahead.r][ahead.c][d]) continue;
            seen[ahead.r][ahead.c][d] = true;
            open.push_back({ahead, box, pushes + 1});
        }
    }
    puts(warehouse ? "No solution!" : "no solution");
}
