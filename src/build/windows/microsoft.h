/* The functions of Microsoft's C library that students are steered towards. */
#pragma once
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "conio.h"

typedef int errno_t;
#define __int64 long long
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#define __max(a, b) ((a) > (b) ? (a) : (b))
#define __min(a, b) ((a) < (b) ? (a) : (b))
#define printf_s printf
#define fprintf_s fprintf
#define strtok_s strtok_r
#define stricmp strcasecmp
#define _stricmp strcasecmp

/* scanf_s takes a size after each %s, %c and %[. Those are dropped, and scanf gets the rest. */
static inline int ms_scan(FILE *file, const char *text, const char *format, ...) {
    void *p[24] = {0};
    int count = 0;
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; count < 24 && (at = strchr(at, '%')) && *++at; at++) {
        int is_stored = *at != '%' && *at != '*';
        at += strspn(at, "*0123456789hlLjzt");
        if (is_stored) p[count++] = va_arg(arguments, void *);
        if (is_stored && *at && strchr("sc[", *at)) (void)va_arg(arguments, unsigned);
        if (*at == '[' && at[1]) at = strchr(at + 2 + (at[1] == '^' && at[2]), ']');
        if (!at || !*at) break;
    }
    va_end(arguments);
#define MS_SIX(n) p[n], p[n + 1], p[n + 2], p[n + 3], p[n + 4], p[n + 5]
#define MS_ALL MS_SIX(0), MS_SIX(6), MS_SIX(12), MS_SIX(18)
    return text ? sscanf(text, format, MS_ALL) : fscanf(file, format, MS_ALL);
}
#define scanf_s(...) ms_scan(stdin, NULL, __VA_ARGS__)
#define fscanf_s(file, ...) ms_scan(file, NULL, __VA_ARGS__)
#define sscanf_s(text, ...) ms_scan(NULL, text, __VA_ARGS__)

static inline errno_t fopen_s(FILE **file, const char *name, const char *mode) {
    return (*file = fopen(name, mode)) ? 0 : errno;
}
static inline errno_t freopen_s(FILE **file, const char *name, const char *mode, FILE *old) {
    return (*file = freopen(name, mode, old)) ? 0 : errno;
}
static inline errno_t memcpy_s(void *to, size_t room, const void *from, size_t size) {
    return size > room ? ERANGE : (memcpy(to, from, size), 0);
}
static inline errno_t strncpy_s(char *to, size_t room, const char *from, size_t most) {
    return snprintf(to, room, "%.*s", (int)strnlen(from, most), from), 0;
}
static inline errno_t strcpy_s(char *to, size_t room, const char *from) {
    return strncpy_s(to, room, from, room);
}
static inline errno_t strcat_s(char *to, size_t room, const char *from) {
    return strcpy_s(to + strlen(to), room - strlen(to), from);
}
static inline char *gets_s(char *line, size_t room) {
    size_t length = 0;
    int next;
    while ((next = getchar()) != EOF && next != '\n')
        if (length + 1 < room) line[length++] = (char)next;
    if (next == EOF && length == 0) return NULL;
    line[length] = 0;
    return line;
}
#define gets(line) gets_s(line, (size_t)-1)

static inline char *_strrev(char *text) {
    for (size_t low = 0, high = strlen(text); low + 1 < high; low++, high--) {
        char kept = text[low];
        text[low] = text[high - 1], text[high - 1] = kept;
    }
    return text;
}
static inline char *ms_map(char *text, int (*change)(int)) {
    for (char *at = text; *at; at++) *at = (char)change((unsigned char)*at);
    return text;
}
static inline char *_itoa(int value, char *text, int base) {
    int is_negative = value < 0 && base == 10;
    unsigned rest = is_negative ? 0u - (unsigned)value : (unsigned)value;
    char *at = text;
    do *at++ = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base]; while (rest /= base);
    strcpy(at, is_negative ? "-" : "");
    return _strrev(text);
}
#define strrev _strrev
#define itoa _itoa
#define strlwr(text) ms_map(text, tolower)
#define strupr(text) ms_map(text, toupper)
#define _strlwr strlwr
#define _strupr strupr

#ifdef __cplusplus
/* In C++ the size of an array may be left out. */
template <class... A> int sprintf_s(char *to, size_t room, const char *format, A... all) {
    return snprintf(to, room, format, all...);
}
template <size_t N, class... A> int sprintf_s(char (&to)[N], const char *format, A... all) {
    return snprintf(to, N, format, all...);
}
template <size_t N> errno_t strcpy_s(char (&to)[N], const char *from) { return strcpy_s(to, N, from); }
template <size_t N> errno_t strcat_s(char (&to)[N], const char *from) { return strcat_s(to, N, from); }
template <size_t N> errno_t strncpy_s(char (&to)[N], const char *from, size_t most) {
    return strncpy_s(to, N, from, most);
}
template <size_t N> char *gets_s(char (&line)[N]) { return gets_s(line, N); }
#else
#define sprintf_s snprintf
#endif
