// MLE
#include <stdio.h>
#include <stdlib.h>

static void fill(int mib) { volatile char *p = malloc((size_t)mib << 20); for (size_t i = 0; i < (size_t)mib << 20; i += 4096) p[i] = 1; }
int main(void) { fill(66); puts("3"); }
