// MLE
#include <stdio.h>
#include <string.h>
#include <unistd.h>

char huge[1 << 30];
int main(void) { memset(huge, 1, sizeof huge); printf("%d\n", huge[getpid()] + 2); }
