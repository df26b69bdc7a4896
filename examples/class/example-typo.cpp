// Does not build.
#include <iostream>

int main() {
    int n, m
    std::cin >> n >> m;
}
