"""Mistake: takes two sides of the box for linked just when their low-link numbers are equal."""
import sys
from collections import deque

rows, cols, *lines = sys.stdin.read().split()
warehouse = any("P" in line for line in lines)
wall, *pieces = "SMPK" if warehouse else "#SBT"
width = int(cols) + 2
grid = wall * width + "".join(wall + line + wall for line in lines) + wall * width
keeper, box, target = (grid.index(piece) for piece in pieces)
STEPS = (-width, 1, width, -1)

# One depth-first search from the keeper.
order, low, parent = {keeper: 0}, {keeper: 0}, {}
stack = [(keeper, iter(STEPS))]
while stack:
    cell, steps = stack[-1]
    for near in (cell + step for step in steps):
        if near in order:
            low[cell] = min(low[cell], order[near])
        elif grid[near] != wall:
            order[near] = low[near] = len(order)
            parent[near] = cell
            stack.append((near, iter(STEPS)))
            break
    else:
        stack.pop()
        if stack:
            low[parent[cell]] = min(low[parent[cell]], low[cell])

queue, seen = deque([(box, parent[box], 0)] if box in parent else []), set()
while queue and queue[0][0] != target:
    at, stands, pushes = queue.popleft()
    for step in STEPS:
        if at + step in order and at - step in order and (at, step) not in seen:
            if low[stands] == low[at - step]:
                seen.add((at, step))
                queue.append((at + step, at, pushes + 1))
print(queue[0][2] if queue else "No solution!" if warehouse else "no solution")
