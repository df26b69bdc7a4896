// Wrong: it takes the outermost cells for a wall.
#include <stdio.h>
#include <string.h>

char map[104][104];
bool seen[104][104][4], walked[104][104];
int dx[] = {-1, 0, 1, 0}, dy[] = {0, 1, 0, -1};
struct Node { int bx, by, mx, my, step; } nodes[42000];

bool open(int x, int y) { return x > 1 && y > 1 && map[x + 1][y] && map[x][y + 1] && map[x][y] != 'S'; }

bool walk(Node from, int tx, int ty) {
    static int xs[11000], ys[11000];
    memset(walked, 0, sizeof walked);
    xs[0] = from.mx, ys[0] = from.my;
    walked[from.mx][from.my] = walked[from.bx][from.by] = true;
    for (int head = 0, tail = 1; head < tail && !walked[tx][ty]; head++)
        for (int d = 0; d < 4; d++) {
            int x = xs[head] + dx[d], y = ys[head] + dy[d];
            if (open(x, y) && !walked[x][y]) walked[x][y] = true, xs[tail] = x, ys[tail++] = y;
        }
    return walked[tx][ty];
}

int main() {
    int n, m, head = 0, tail = 1;
    scanf("%d %d", &n, &m);
    for (int x = 1; x <= n; x++) {
        scanf("%s", map[x] + 1);
        for (int y = 1; y <= m; y++) {
            if (map[x][y] == 'P') nodes[0].bx = x, nodes[0].by = y;
            if (map[x][y] == 'M') nodes[0].mx = x, nodes[0].my = y;
        }
    }
    for (; head < tail && map[nodes[head].bx][nodes[head].by] != 'K'; head++)
        for (int d = 0; d < 4; d++) {
            Node at = nodes[head];
            int x = at.bx, y = at.by;
            if (!open(x + dx[d], y + dy[d]) || !open(x - dx[d], y - dy[d]) || seen[x][y][d]) continue;
            if (!walk(at, x - dx[d], y - dy[d])) continue;
            seen[x][y][d] = true;
            nodes[tail++] = {x + dx[d], y + dy[d], x, y, at.step + 1};
        }
    if (head < tail) printf("%d\n", nodes[head].step);
    else printf("No solution!\n");
}
