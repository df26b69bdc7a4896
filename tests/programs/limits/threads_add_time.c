// TLE: CPU time
#include <pthread.h>
#include <time.h>
#include <stdio.h>

static void burn(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 100000; i++) {} }
static void *work(void *none) { return burn(0.7), none; }
int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, work, NULL);
    work(NULL);
    puts("3");
}
