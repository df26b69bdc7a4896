// AC: leniently
#include <dos.h>
#include <fstream>
#include <iostream>
#include <set>
using namespace std;

struct Less { bool operator()(int a, int b) { return a < b; } };
int main() {
    ifstream file("input.txt");
    if (file == NULL || CLK_TCK == 0) return 1;
    set<int, Less> numbers;
    for (int number; file >> number;) numbers.insert(number);
    cout << *numbers.begin() + *numbers.rbegin();
}
