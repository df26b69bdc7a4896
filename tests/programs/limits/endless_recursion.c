// MLE

static int down(int n) { volatile char frame[128] = {1}; return n < 0 ? 0 : down(n + 1) * frame[0]; }
int main(void) { return down(0); }
