# RE: exit code 1
print(1 // 0)
