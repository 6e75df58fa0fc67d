import { rankNumberIn } from '../trace/rank-numbers';

// What the names of the files in a folder say about them: ranks of one run, or runs of a series.

const RANK_WORD = /^(rank|worker|node|host|gpu|proc|process|task)$/i;
const REPETITION_WORD = /^(run|reps?|repeat|repetition|trial|try|seed)$/i;
const SIZE_WORD = /^([nx]|np|size|ranks|procs|nodes|threads|gpus)$/i;

/** Equal for names that differ only in their numbers. */
export const patternOf = (name: string): string => name.replace(/\.gz$/i, '').replace(/\d+/g, '0');

/** The numbers that differ between names of one pattern, each with the word before it. */
function varyingNumbers(names: string[]): { word: string; isAssigned: boolean; values: number[] }[] {
  if (new Set(names.map(patternOf)).size !== 1) return [];
  const found = names.map((name) => [...name.matchAll(/(?<![a-z])([a-z]*)([=_-]?)(\d+)/gi)]);
  return found[0]
    .map(([, word, sign], at) => ({ word, isAssigned: sign === '=', values: found.map((own) => Number(own[at][3])) }))
    .filter(({ values }) => values.some((value) => value !== values[0]));
}

const rising = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);

/** Ranks count from 0, or at least one by one. The sizes of a series do neither. */
const isCounting = (values: number[]) =>
  values.includes(0) || rising(values).every((value, at, all) => value === all[0] + at);

/** "run1" and "run2", or "n100" and "n200". */
export function nameSeparateRuns(names: string[]): boolean {
  return varyingNumbers(names).some(
    ({ word, isAssigned, values }) =>
      REPETITION_WORD.test(word) ||
      (!RANK_WORD.test(word) && (isAssigned || SIZE_WORD.test(word)) && !isCounting(values)),
  );
}

/** The rank of each file: from "rank5", or else from the only number that varies, if that counts from 0. */
export function ranksInNames(names: string[]): number[] | null {
  const stated = names.map(rankNumberIn);
  if (stated.every((rank) => rank !== null)) return stated;
  const varying = varyingNumbers(names);
  return varying.length === 1 && varying[0].values.includes(0) ? varying[0].values : null;
}

/** "rank0" and "rank1", or "node1" and "node2". */
export function nameRankFolders(names: string[]): boolean {
  return (
    !nameSeparateRuns(names) &&
    varyingNumbers(names).some(({ word, values }) => RANK_WORD.test(word) && isCounting(values))
  );
}
