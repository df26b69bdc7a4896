// CE: typo.cpp:2
int main() { return nonsense; }
