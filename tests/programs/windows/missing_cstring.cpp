// AC: leniently: <string.h> added
#include <iostream>
using namespace std;

int map[9], visit[9], y1 = 3;
int main() { memset(map, 0, sizeof map); cout << y1 + map[1]; }
