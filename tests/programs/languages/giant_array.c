// CE: limit
char giant[1 << 30] = {1};
int main(void) { return giant[1]; }
