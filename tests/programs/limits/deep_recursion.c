// AC
#include <stdio.h>

static int down(int n) { volatile char frame[128] = {1}; return n ? down(n - 1) * frame[0] : 3; }
int main(void) { printf("%d\n", down(200000)); }
