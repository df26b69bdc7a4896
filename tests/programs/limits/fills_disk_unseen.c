// OLE: disk limit
#include <stdio.h>
#include <unistd.h>

static char block[4 << 20];
int main(void) {
    for (int i = 0; i < 20; i++) fwrite(block, 1, sizeof block, fopen("gone", "w")), unlink("gone");
    sleep(20);
}
