// OLE: output limit
#include <stdio.h>

int main(void) {
    FILE *out = fopen("output.txt", "w");
    for (int i = 0; i < 50000000; i++) fputs("flood flood flood", out);
}
