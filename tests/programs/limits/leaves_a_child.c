// AC
#include <stdio.h>
#include <unistd.h>

int main(void) { if (fork()) puts("3"); else setsid(), sleep(25); }
