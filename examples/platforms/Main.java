import java.util.stream.IntStream;

// Main N DEPTH: the sum of N items, as in item.h.
public class Main {
  static int item(int x, int depth) {
    for (int step = 0; step < depth; ++step) x = (x & 1) != 0 ? 3 * x + 1 : x >>> 1;
    return x;
  }

  public static void main(String[] arguments) {
    int n = Integer.parseInt(arguments[0]);
    int depth = Integer.parseInt(arguments[1]);
    int sum = IntStream.range(0, n).parallel().map(i -> item(i, depth)).sum();
    System.out.println("sum " + Integer.toUnsignedString(sum));
  }
}
