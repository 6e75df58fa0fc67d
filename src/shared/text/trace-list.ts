import { containsWords } from './contains-words';

const folderOf = (path: string) => path.replace(/[\\/][^\\/]*$/, '');

/** Tells those paths that only add to another of them: a rank's file in a listed folder, or a profile beside a trace. */
export function partsAmong(paths: string[]): (path: string) => boolean {
  const listed = new Set(paths);
  const foldersOfTraces = new Set(paths.filter((path) => /\.otf2$/i.test(path)).map(folderOf));
  return (path) => listed.has(folderOf(path)) || (/\.cubex$/i.test(path) && foldersOfTraces.has(folderOf(path)));
}

/** Whether it was typed as a path, and not as words to look for. */
export const isPath = (typed: string) => /^(\.{0,2}|[a-z]:)[\\/]/i.test(typed);

/** The paths that hold the typed words, best first: "run-1" means `run-1` before `run-10`, and a run before its parts. */
export function matchingPaths(paths: string[], typed: string): string[] {
  const enclosed = (path: string) => `/${path.toLowerCase()}/`.replace(/[\\/]+/g, '/');
  const isPart = partsAmong(paths);
  return paths
    .filter((path) => containsWords(path, typed))
    .map((path) => ({ path, place: 2 * Number(!enclosed(path).includes(enclosed(typed))) + Number(isPart(path)) }))
    .sort((a, b) => a.place - b.place)
    .map(({ path }) => path);
}
