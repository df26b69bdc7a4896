# AC
import os
print(sum(map(int, open(os.path.join(os.path.dirname(os.path.abspath(__file__)), "input.txt")).read().split())))
