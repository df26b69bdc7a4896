// OLE: disk limit
#include <stdio.h>

static char block[1 << 20];
int main(void) {
    for (int i = 0; i < 500; i++) {
        char name[16];
        sprintf(name, "%d", i);
        FILE *file = fopen(name, "w");
        fwrite(block, 1, sizeof block, file), fclose(file);
    }
}
