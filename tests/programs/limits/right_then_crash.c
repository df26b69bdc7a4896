// RE: the output was right, but then: segmentation fault
#include <stdio.h>

int main(void) { puts("3"), fflush(stdout); return *(volatile int *)0; }
