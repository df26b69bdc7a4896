/* Also stands in for stdafx.h and the other headers of a Visual Studio project's template. */
#pragma once
#include <stdio.h>
#include <stdlib.h>
#define _tmain main
#define _T(text) text
typedef char _TCHAR, TCHAR;
