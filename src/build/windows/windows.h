/* The few names that console programs take from windows.h. Pauses and colours do nothing. */
#pragma once
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
typedef int BOOL;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int DWORD, UINT;
typedef void *HANDLE;
typedef struct { short X, Y; } COORD;
#define TRUE 1
#define FALSE 0
#define CP_UTF8 65001
#define STD_OUTPUT_HANDLE ((DWORD)-11)
#define FOREGROUND_BLUE 1
#define FOREGROUND_GREEN 2
#define FOREGROUND_RED 4
#define FOREGROUND_INTENSITY 8
#define ZeroMemory(start, size) memset(start, 0, size)
static inline void Sleep(DWORD milliseconds) {}
static inline DWORD GetTickCount(void) { return 0; }
static inline HANDLE GetStdHandle(DWORD which) { return 0; }
static inline BOOL SetConsoleCP(UINT page) { return 1; }
static inline BOOL SetConsoleOutputCP(UINT page) { return 1; }
static inline BOOL SetConsoleTitle(const char *title) { return 1; }
static inline BOOL SetConsoleTextAttribute(HANDLE console, WORD colour) { return 1; }
static inline BOOL SetConsoleCursorPosition(HANDLE console, COORD place) { return 1; }
#if !defined __cplusplus && !defined NOMINMAX
#define max(a, b) ((a) > (b) ? (a) : (b))
#define min(a, b) ((a) < (b) ? (a) : (b))
#endif
