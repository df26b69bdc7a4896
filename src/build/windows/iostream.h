/* The streams as Visual C++ 6 had them, outside any namespace. */
#pragma once
#include <fstream>
#include <iostream>
using std::cerr; using std::cin; using std::cout; using std::endl; using std::ios;
using std::fstream; using std::ifstream; using std::istream; using std::ofstream; using std::ostream;
