// AC
#include <fstream>

int main() { int a, b; std::ifstream("D:\\hw\\Input.txt") >> a >> b; std::ofstream("Output.TXT") << a + b; }
