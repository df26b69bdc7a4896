"""Wrong: it talks to the user, and the prompt becomes part of its output."""
n, m = map(int, input("Enter n and m: ").split())
text = "".join(input() for _ in range(n))
(r1, c1), (r2, c2) = (divmod(text.index(piece), m) for piece in "PK")
print(abs(r1 - r2) + abs(c1 - c2))
