// CE: limit
#include "/dev/zero"
