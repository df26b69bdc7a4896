import java.nio.file.*;
import java.util.*;

/** Right: reads input.txt and writes output.txt, and has two source files. */
public class Warehouse {
    public static void main(String[] args) throws Exception {
        List<String> lines = Files.readAllLines(Path.of("input.txt"));
        int pushes = new Search(lines.subList(1, lines.size())).leastPushes();
        Files.writeString(Path.of("output.txt"), (pushes < 0 ? "No solution!" : pushes) + "\n");
    }
}
