import { pairNames } from '../../analysis/compare/names';
import { areRelated, type FunctionTotals } from '../../analysis/compare/related';
import { formatCount } from '../../text/format';
import type { Region } from '../../trace/definitions';

/** What tells one program from another: its functions, with their totals over all threads. */
export type ProgramOutline = { region: Region; calls: number; seconds: number }[];

function isOneProgram(a: ProgramOutline, b: ProgramOutline): boolean {
  const byName = [a, b].map((outline) => new Map(outline.map((row) => [row.region.name, row])));
  const functions = pairNames([byName[0].keys(), byName[1].keys()], []).map(({ names }): FunctionTotals => {
    const [inA, inB] = names.map((name, side) => (name === null ? undefined : byName[side].get(name)));
    return {
      region: (inA ?? inB)?.region as Region,
      isUsersPair: false,
      calls: [inA?.calls ?? 0, inB?.calls ?? 0],
      seconds: [inA?.seconds ?? 0, inB?.seconds ?? 0],
    };
  });
  return areRelated(functions);
}

/** A warning if the runs of a series are not all of one program. A run need only resemble one before it. */
export function mixedProgramsWarning(runs: { name: string; outline: ProgramOutline }[]): string | null {
  const programs: (typeof runs)[] = [];
  for (const run of runs) {
    const same = programs.find((members) =>
      [members[0], members[members.length - 1]].some(({ outline }) => isOneProgram(outline, run.outline)),
    );
    if (same) same.push(run);
    else programs.push([run]);
  }
  if (programs.length < 2) return null;
  const [one, other] = programs.map(([{ name }]) => name);
  return (
    `The series seems to mix ${formatCount(programs.length, 'program')}: ${one} and ${other} share too few functions ` +
    'and MPI calls. Figures that compare such runs, like speedup and scalability, mean nothing.'
  );
}
