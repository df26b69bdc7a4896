// RE: processes
#include <unistd.h>

int main(void) { for (int i = 0; i < 400 && fork(); i++) {} sleep(20); }
