// AC: leniently
#include <stdio.h>

inline int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
int main() {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", fib(a + b + 1));
    return;
}
