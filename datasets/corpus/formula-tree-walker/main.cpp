// Interprets random integer programs by walking their syntax trees through virtual calls.
#include <cstdint>
#include <cstdio>
#include <memory>

constexpr int kRuns = 15000, kStatements = 60, kVariables = 8;

static std::uint32_t next_random() {
  static std::uint64_t state = 3325280332u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

// An integer in [0, n).
static int rnd(int n) { return static_cast<int>(next_random() % n); }

struct Node {
  virtual ~Node() = default;
  virtual unsigned eval(unsigned* variables) const = 0;
};
using Tree = std::unique_ptr<Node>;

struct Constant : Node {
  unsigned value = rnd(1000);
  unsigned eval(unsigned*) const override { return value; }
};

struct Variable : Node {
  int slot = rnd(kVariables);
  unsigned eval(unsigned* variables) const override { return variables[slot]; }
};

static Tree grow(int depth);

template <char Op>
struct Binary : Node {
  Tree left, right;
  explicit Binary(int depth) : left(grow(depth)), right(grow(depth)) {}
  unsigned eval(unsigned* variables) const override {
    unsigned a = left->eval(variables), b = right->eval(variables);
    if (Op == '+') return a + b;
    return Op == '*' ? a * (b | 1) : a ^ (b >> 3);
  }
};

struct Choice : Node {
  Tree test, yes, no;
  explicit Choice(int depth) : test(grow(depth)), yes(grow(depth)), no(grow(depth)) {}
  unsigned eval(unsigned* variables) const override {
    return (test->eval(variables) % 16 ? yes : no)->eval(variables);
  }
};

static Tree grow(int depth) {
  int kind = depth == 0 ? rnd(3) : rnd(14);
  if (kind == 0) return std::make_unique<Constant>();
  if (kind < 3) return std::make_unique<Variable>();
  if (kind < 11) return std::make_unique<Binary<'+'>>(depth - 1);
  if (kind == 11) return std::make_unique<Binary<'*'>>(depth - 1);
  if (kind == 12) return std::make_unique<Binary<'^'>>(depth - 1);
  return std::make_unique<Choice>(depth - 1);
}

int main() {
  Tree program[kStatements];
  for (Tree& statement : program) statement = grow(5);
  unsigned variables[kVariables] = {}, digest = 0;
  for (int run = 0; run < kRuns; run++) {
    for (int s = 0; s < kStatements; s++) variables[s % kVariables] += program[s]->eval(variables);
    for (unsigned value : variables) digest = digest * 31 + value;
  }
  std::printf("state %08x\n", digest);
}
