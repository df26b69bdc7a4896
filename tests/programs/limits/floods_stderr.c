// OLE: stderr
#include <stdio.h>

static char block[1 << 16];
int main(void) { for (int i = 0; i < 20000; i++) fwrite(block, 1, sizeof block, stderr); }
