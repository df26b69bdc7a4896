/* There is no console: waiting for a key returns at once, and takes nothing from the input. */
#pragma once
static inline int getch(void) { return '\r'; }
static inline int _getch(void) { return '\r'; }
static inline int getche(void) { return '\r'; }
static inline int _getche(void) { return '\r'; }
static inline int kbhit(void) { return 1; }
static inline int _kbhit(void) { return 1; }
static inline void clrscr(void) {}
