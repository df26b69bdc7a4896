// AC: leniently: void main
#include <stdio.h>

void main() { printf("3\n"); }
