// AC
#include <iostream>
#include <thread>

int main() {
    std::thread([] { try { throw 3; } catch (int sum) { std::cout << sum; } }).join();
}
