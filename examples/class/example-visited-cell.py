"""Wrong: a cell counts as visited once the box has been there."""
n, m = map(int, input().split())
cells = {complex(r, c): letter for r in range(n) for c, letter in enumerate(input())}
free = {cell for cell in cells if cells[cell] != "S"}
keeper, box, target = (next(c for c in cells if cells[c] == piece) for piece in "MPK")
STEPS = (1, -1, 1j, -1j)


def can_walk(start, goal, box):
    found, edge = {start, box}, {start}
    while edge and goal not in found:
        edge = {cell + step for cell in edge for step in STEPS if cell + step in free} - found
        found |= edge
    return goal in found


def search():
    nodes, seen = [(box, keeper, 0)], {box}
    for at, stands, pushes in nodes:
        if at == target:
            return pushes
        for step in STEPS:
            ahead, behind = at + step, at - step
            if ahead in free and behind in free and ahead not in seen and can_walk(stands, behind, at):
                seen.add(ahead)
                nodes.append((ahead, at, pushes + 1))
    return "No solution!"


print(search())
