// Mistake: the keeper walks through the box.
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

// Whether the keeper can walk to `goal`. It searches from both ends, and stops when one runs out.
bool can_walk(Cell keeper, Cell goal) {
    static int mark[SIDE][SIDE], turn;
    if (keeper == goal) return true;
    deque<Cell> open[2] = {{keeper}, {goal}};
    turn += 2;
    mark[keeper.r][keeper.c] = turn, mark[goal.r][goal.c] = turn + 1;
    for (int end = 0; !open[end].empty(); end ^= 1) {
        Cell at = open[end].front();
        open[end].pop_front();
        for (int d = 0; d < 4; d++) {
            Cell next = at.step(d);
            if (!is_free(next) || mark[next.r][next.c] == turn + end) continue;
            if (mark[next.r][next.c] >= turn) return true;
            mark[next.r][next.c] = turn + end;
            open[end].push_back(next);
        }
    }
    return false;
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
            if (!is_free(ahead) || !is_free(behind) || seen[ahead.r][ahead.c][d]) continue;
            if (!can_walk(keeper, behind)) continue;
            seen[ahead.r][ahead.c][d] = true;
            open.push_back({ahead, box, pushes + 1});
        }
    }
    puts(warehouse ? "No solution!" : "no solution");
}
