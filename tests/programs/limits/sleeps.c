// TLE: wall time
#include <unistd.h>

int main(void) { sleep(25); }
