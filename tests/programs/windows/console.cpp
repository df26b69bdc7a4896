// AC: leniently: stand-ins
#include "stdafx.h"
#include <Windows.h>
#include <conio.h>
#include <bits\stdc++.h>

int _tmain(int argc, _TCHAR *argv[]) {
    system("cls"), Sleep(5000), std::cout << 3 << std::endl;
    _getch(), system("pause");
}
