// AC: leniently: a missing return
#include <cstdio>

int total;
int add(int count) { for (int i = 0; i < count; i++) total += std::getchar() != 0; }
int main() { add(3); std::printf("%d\n", total); }
