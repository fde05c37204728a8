// Runs a stack-machine program that adds up the lengths of Collatz sequences.
#include <stdio.h>

enum { LIMIT = 9500 };
enum { PUSH, LOAD, STORE, ADD, MUL, SHR, AND, LESS, JUMP, JUMP_ZERO, HALT };
enum { START, VALUE, STEPS };
static int code[256], length;

// Appends an instruction and returns the position of its operand, for patching jumps.
static int emit(int op, int operand) {
  code[length++] = op;
  code[length] = operand;
  return length++;
}

static void update(int variable, int op, int constant) {
  emit(LOAD, variable);
  emit(PUSH, constant);
  emit(op, 0);
  emit(STORE, variable);
}

static void assemble(void) {
  int outer = length;
  update(START, ADD, 1);
  emit(LOAD, START);
  emit(STORE, VALUE);
  int inner = length;
  emit(PUSH, 1);
  emit(LOAD, VALUE);
  emit(LESS, 0);
  int done = emit(JUMP_ZERO, 0);
  update(STEPS, ADD, 1);
  emit(LOAD, VALUE);
  emit(PUSH, 1);
  emit(AND, 0);
  int even = emit(JUMP_ZERO, 0);
  update(VALUE, MUL, 3);
  update(VALUE, ADD, 1);
  emit(JUMP, inner);
  code[even] = length;
  update(VALUE, SHR, 1);
  emit(JUMP, inner);
  code[done] = length;
  emit(PUSH, LIMIT);
  emit(LOAD, START);
  emit(LESS, 0);
  emit(JUMP_ZERO, outer);
  emit(HALT, 0);
}

static long execute(long* variables) {
  long stack[16] = {0}, executed = 0;
  for (int pc = 0, top = 0;; executed++) {
    int op = code[pc], operand = code[pc + 1];
    pc += 2;
    switch (op) {
      case PUSH:
        stack[++top] = operand;
        break;
      case LOAD:
        stack[++top] = variables[operand];
        break;
      case STORE:
        variables[operand] = stack[top--];
        break;
      case ADD:
        top--;
        stack[top] += stack[top + 1];
        break;
      case MUL:
        top--;
        stack[top] *= stack[top + 1];
        break;
      case SHR:
        top--;
        stack[top] >>= stack[top + 1];
        break;
      case AND:
        top--;
        stack[top] &= stack[top + 1];
        break;
      case LESS:
        top--;
        stack[top] = stack[top] < stack[top + 1];
        break;
      case JUMP:
        pc = operand;
        break;
      case JUMP_ZERO:
        if (stack[top--] == 0) pc = operand;
        break;
      default:
        return executed;
    }
  }
}

int main(void) {
  long variables[3] = {0};
  assemble();
  long executed = execute(variables);
  printf("instructions %ld\nsteps %ld\n", executed, variables[STEPS]);
  return 0;
}
