// AC: leniently: `size` renamed; `move` renamed
#include <bits/stdc++.h>
using namespace std;

struct Node { int next; } node;
int size = 1, move[4][2], next[4], y1 = 2, link[2];
int main() { cout << size + y1 + move[0][0] + next[node.next] + link[0] + string("").size() + std::move(0); }
