// AC: leniently: as C++14
#include <iostream>
#include <vector>
using namespace std;

int size = 1, data = 2;
int main() { cout << size + data; }
