/* Crashes on large boards: its arrays are 20 x 20. On small ones it only guesses. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char map[20][21];
    int n, m, row = 0, col = 0;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    assert(n <= 20 && m <= 20);
    for (int r = 0; r < n && scanf("%s", map[r]) == 1; r++)
        for (int c = 0; c < m; c++) {
            int sign = (map[r][c] == 'K') - (map[r][c] == 'P');
            row += sign * r, col += sign * c;
        }
    printf("%d\n", abs(row) + abs(col));
}
