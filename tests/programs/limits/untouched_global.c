// AC
#include <stdio.h>
#include <unistd.h>

char huge[1 << 30];
int main(void) { printf("%d\n", huge[getpid()] + 3); }
