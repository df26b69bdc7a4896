// AC
#include <math.h>
#include <stdio.h>

int main(void) { double a, b; scanf("%lf %lf", &a, &b); printf("%g\n", sqrt((a + b) * 3)); }
