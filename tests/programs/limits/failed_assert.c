// RE: aborted
#include <assert.h>
#include <unistd.h>

int main(void) { assert(getpid() == 0); }
