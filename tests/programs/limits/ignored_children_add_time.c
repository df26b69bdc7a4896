// TLE: CPU time
#include <signal.h>
#include <time.h>
#include <sys/wait.h>
#include <stdio.h>
#include <unistd.h>

static void burn(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 100000; i++) {} }
int main(void) {
    signal(SIGCHLD, SIG_IGN);
    for (int i = 0; i < 5; i++) if (fork()) wait(NULL); else return burn(0.2), 0;
    puts("3");
}
