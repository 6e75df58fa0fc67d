/** Tracers give every anchor the same name, so its folder says more. */
export function titleOf(path: string): string {
  const [name = path, folder = name] = path.split(/[\\/]/).filter(Boolean).reverse();
  return /^(traces?|eztrace_log)\.otf2$/.test(name) ? folder : name;
}

/** How many items, from the first on, all lists have in common. */
function commonLength(lists: string[][]): number {
  const differing = lists[0].findIndex((item, at) => lists.some((list) => list[at] !== item));
  return differing < 0 ? lists[0].length : differing;
}

/** The folders above the file or folder that a trace is named after. */
function foldersAbove(path: string): string[] {
  const parts = path.split(/[\\/]/).filter(Boolean);
  return parts.slice(0, titleOf(path) === parts.at(-1) ? -1 : -2);
}

/** Gives each trace that has a namesake the folders in which their paths differ: "before/run", "after/…/run". */
export function distinctTitles(traces: { path: string; name: string }[]): string[] {
  return traces.map(({ path, name }) => {
    const namesakes = traces.filter((other) => other.name === name).map((other) => foldersAbove(other.path));
    const start = commonLength(namesakes);
    const end = commonLength(namesakes.map((folders) => folders.slice(start).reverse()));
    const folders = foldersAbove(path);
    const differing = folders.slice(start, folders.length - end);
    return [...differing, ...(differing.length > 0 && end > 0 ? ['…'] : []), name].join('/');
  });
}

/** The whole words at the start of a title that all others have too, if they have its first. Never all of it. */
export function sharedStart(title: string, all: string[]): string {
  const wordsOf = (text: string) => text.split(/(?<=[-_./])/);
  const words = wordsOf(title);
  const family = all
    .filter((other) => other !== title)
    .map(wordsOf)
    .filter(([first]) => first === words[0]);
  return family.length === 0
    ? ''
    : words.slice(0, Math.min(commonLength([words, ...family]), words.length - 1)).join('');
}
