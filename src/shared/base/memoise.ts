/** Keeps the last result for as long as the inputs are the same objects. */
export function memoise<Result>(): (inputs: unknown[], make: () => Result) => Result {
  let last: { inputs: unknown[]; result: Result } | undefined;
  return (inputs, make) => {
    if (!last?.inputs.every((input, at) => input === inputs[at])) last = { inputs, result: make() };
    return last.result;
  };
}
