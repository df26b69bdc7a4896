// TLE: CPU time
#include <time.h>
#include <sys/wait.h>
#include <stdio.h>
#include <unistd.h>

static void burn(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 100000; i++) {} }
int main(void) {
    for (int i = 0; i < 4; i++) if (!fork()) return burn(0.2), 0;
    while (wait(NULL) > 0) {}
    puts("3");
}
