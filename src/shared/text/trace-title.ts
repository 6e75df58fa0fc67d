/** Tracers give every anchor the same name, so its folder says more. */
export function titleOf(path: string): string {
  const [name = path, folder = name] = path.split(/[\\/]/).filter(Boolean).reverse();
  return /^(traces?|eztrace_log)\.otf2$/.test(name) ? folder : name;
}
