// MLE
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static void fill(int mib) { volatile char *p = malloc((size_t)mib << 20); for (size_t i = 0; i < (size_t)mib << 20; i += 4096) p[i] = 1; }
static void *work(void *none) { return usleep(30000), fill(100), sleep(20), none; }
int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, work, NULL);
    pthread_exit(NULL);
}
