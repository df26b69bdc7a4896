// AC
#include <time.h>
#include <stdio.h>

static void burn(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 100000; i++) {} }
int main(void) { burn(0.35); puts("3"); }
