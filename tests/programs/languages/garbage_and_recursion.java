// AC
class Solver {
    static int down(int n) { return n == 0 ? 3 : down(n - 1); }

    public static void main(String[] args) {
        long[][] kept = new long[100][];
        for (int i = 0; i < 2000; i++) kept[i % 100] = new long[1 << 17];
        System.out.println(down(200000));
    }
}
