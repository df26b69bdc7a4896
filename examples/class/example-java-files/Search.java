import java.util.*;

class Search {
    final String grid;
    final int[] steps, walked;
    int turn;

    Search(List<String> rows) {
        int width = rows.get(0).length() + 1;
        grid = "S".repeat(width + 1) + String.join("S", rows) + "S".repeat(width + 1);
        steps = new int[] {-width, 1, width, -1};
        walked = new int[grid.length()];
    }

    boolean canWalk(int from, int to, int box) {
        Queue<Integer> open = new ArrayDeque<>(List.of(from));
        walked[from] = walked[box] = ++turn;
        while (!open.isEmpty() && walked[to] != turn) {
            int at = open.remove();
            for (int step : steps)
                if (grid.charAt(at + step) != 'S' && walked[at + step] != turn) {
                    walked[at + step] = turn;
                    open.add(at + step);
                }
        }
        return walked[to] == turn;
    }

    int leastPushes() {
        boolean[][] seen = new boolean[grid.length()][4];
        Queue<int[]> open = new ArrayDeque<>();
        open.add(new int[] {grid.indexOf('P'), grid.indexOf('M'), 0});
        while (!open.isEmpty()) {
            int[] node = open.remove();
            int box = node[0];
            if (grid.charAt(box) == 'K') return node[2];
            for (int d = 0; d < 4; d++) {
                int ahead = box + steps[d], behind = box - steps[d];
                if (grid.charAt(ahead) == 'S' || grid.charAt(behind) == 'S' || seen[box][d]) continue;
                if (seen[box][d] = canWalk(node[1], behind, box)) open.add(new int[] {ahead, box, node[2] + 1});
            }
        }
        return -1;
    }
}
