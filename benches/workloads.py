"""Cases, programs and boards for the benchmarks, all made from fixed seeds."""
import random
from pathlib import Path

SUMS = {
    "c": '#include <stdio.h>\nint main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\\n", a + b); }',
    "cpp": '#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << "\\n"; }',
    "rs": 'fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n'
    'println!("{}", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>()); }',
    "go": 'package main\nimport "fmt"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }',
    "py": "a, b = map(int, input().split())\nprint(a + b)",
    "js": 'const [a, b] = require("fs").readFileSync(0, "utf8").split(" "); console.log(+a + +b);',
    "java": "class Main { public static void main(String[] args) { var in = new java.util.Scanner(System.in);\n"
    "long a = in.nextLong(), b = in.nextLong(); System.out.println(a + b); } }",
}

CHECKER = """#include <stdio.h>
int main(int count, char **files) {
    long got, want;
    return fscanf(fopen(files[2], "r"), "%ld", &got) != 1 || fscanf(fopen(files[3], "r"), "%ld", &want) != 1 || got != want;
}"""
INTERACTOR = '#include <stdio.h>\nint main(void) { long sum; puts("1 2"); fflush(stdout); return scanf("%ld", &sum) != 1 || sum != 3; }'

CPP_BODY = """using namespace std;
int main() {
    vector<long> numbers;
    for (long number; cin >> number;) numbers.push_back(number);
    sort(numbers.begin(), numbers.end());
    cout << numbers[0] + numbers[1] << endl;
}"""
OPTIONAL_HEADERS = ["queue", "map", "set", "string", "cstring", "cmath", "cstdio", "fstream", "stack"]


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def sums(folder, count):
    """Cases of adding two numbers; returns the inputs."""
    for number in range(count):
        write(f"{folder}/{number}.in", f"{number} {number * 7}\n")
        write(f"{folder}/{number}.out", f"{number * 8}\n")
    return [f"{folder}/{number}.in" for number in range(count)]


def students(folder, ending, count, wrong_share=0):
    """No two are alike. In C++ a third include bits/stdc++.h, and the rest their own choice."""
    rng = random.Random(1)
    for number in range(count):
        source = SUMS[ending].replace("a + b", f"a + b + {number}" if rng.random() < wrong_share else "a + b")
        if ending == "cpp":
            headers = ["iostream", "vector", "algorithm", *rng.sample(OPTIONAL_HEADERS, rng.randint(0, 3))]
            headers = ["bits/stdc++.h"] if number % 3 == 0 else rng.sample(headers, len(headers))
            source = "".join(f"#include <{header}>\n" for header in headers) + CPP_BODY
        write(f"{folder}/s{number}.{ending}", f"{'#' if ending == 'py' else '//'} student {number}\n{source}\n")


def numbers(size):
    """Lines of five fractions, `size` bytes in all."""
    rng = random.Random(1)
    block = "".join(" ".join(f"{rng.uniform(0, 1000):.9f}" for _ in range(5)) + "\n" for _ in range(10_000))
    return block * (size // len(block))


def board(side, is_wall, keeper, box, target):
    grid = [["#" if is_wall(r, c) else "." for c in range(side)] for r in range(side)]
    for letter, (r, c) in zip("SBT", [keeper, box, target]):
        grid[r][c] = letter
    return f"{side} {side}\n" + "".join("".join(row) + "\n" for row in grid)


def unreachable(side):
    """The target lies in a large room behind a bend that no box gets round, so all is searched."""
    rng, edge = random.Random(1), side - 40
    is_wall = lambda r, c: (r == edge and c != 50) or (r == edge + 2 and c == 50) or (r == edge + 1 and c == 49) or (r == edge + 2 and c in (51, 52)) or (9 < r < edge - 1 and rng.random() < 0.15)
    return board(side, lambda r, c: is_wall(r, c) or (r == edge + 1 and c > 52), (0, 0), (1, 1), (side - 2, side - 2))


BOARDS = {
    "far keeper": lambda side: board(side, lambda r, c, rng=random.Random(1): 9 < r < side - 9 and rng.random() < 0.2, (side - 1, 0), (2, side - 3), (side - 3, 2)),
    "upright lanes": lambda side: board(side, lambda r, c: c % 4 == 3 and c < side - 4 and (r < side - 3 if c % 8 == 3 else r > 2), (0, 0), (1, 1), (side - 2, side - 2)),
    "pillars": lambda side: board(side, lambda r, c: (r % 2 == c % 2 == 0 and r > 1) or (r == side // 2 and c > 3), (0, 0), (1, side - 3), (side - 3, side - 3)),
    "unreachable": unreachable,
}
