// AC: leniently: Microsoft
#include <stdio.h>

int main(void) {
    char first[8], copy[8];
    int second;
    FILE *in;
    fopen_s(&in, "input.txt", "r");
    fscanf_s(in, "%s %d", first, (unsigned)_countof(first), &second);
    strcpy_s(copy, sizeof copy, first);
    printf_s("%d\n", copy[0] - '0' + second);
}
