/* Prints too much: the loop never sees the end of the input, and says so each time round. */
#include <stdio.h>

int main(void) {
    for (unsigned char letter; (letter = getchar()) != '$';)
        printf("debug: read the letter with the code %d, still looking for the end\n", letter);
}
