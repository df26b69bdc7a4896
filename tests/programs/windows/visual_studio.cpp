// AC: leniently
#include <cmath>
#include <corecrt_math_defines.h>
#include <iostream>
using namespace std;

int main() {
    unique_ptr<int> most(new int(numeric_limits<int>::max()));
    if (*most < 0) throw exception("too small");
    cout << std::sqrtf(9);
}
