// AC: leniently: void main
#include <cstdio>

void main(void) { if (printf("3\n")) return; }
