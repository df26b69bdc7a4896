// Wrong: never asks whether the keeper can get behind the box.
const [, ...rows] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split("\n");
const isFree = (r, c) => "wMPK".includes(rows[r]?.[c] ?? "S");
const start = rows.findIndex((row) => row.includes("P"));
const nodes = [[start, rows[start].indexOf("P"), 0]], seen = new Set();
let answer = "No solution!";
for (const [r, c, pushes] of nodes) {
  if (rows[r][c] === "K") { answer = pushes; break; }
  for (const [dr, dc] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
    const key = `${r + dr} ${c + dc}`;
    if (!isFree(r + dr, c + dc) || !isFree(r - dr, c - dc) || seen.has(key)) continue;
    seen.add(key);
    nodes.push([r + dr, c + dc, pushes + 1]);
  }
}
console.log(String(answer));
