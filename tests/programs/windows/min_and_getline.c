// AC: leniently
#include <stdio.h>
#include <stdlib.h>

int getline(void) { return 3; }
int main(void) { printf("%d\n", max(getline(), 1)); }
