// AC: leniently: Microsoft
#include <cstdio>

int main() {
    char a, text[20];
    __int64 b;
    scanf_s("%c %I64d", &a, 1, &b);
    sprintf_s(text, "%I64d", a - '0' + b);
    puts(text);
}
