// OLE: output limit
#include <stdio.h>

int main(void) { for (int i = 0; i < 50000000; i++) puts("flood flood flood"); }
