// MLE
#include <sys/wait.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void fill(int mib) { volatile char *p = malloc((size_t)mib << 20); for (size_t i = 0; i < (size_t)mib << 20; i += 4096) p[i] = 1; }
int main(void) {
    for (int i = 0; i < 4; i++) if (!fork()) return fill(25), sleep(1), 0;
    while (wait(NULL) > 0) {}
    puts("3");
}
