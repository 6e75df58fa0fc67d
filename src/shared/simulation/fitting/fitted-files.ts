import { formatCount, formatRoughShare } from '../../text/format';
import { formatMachine } from '../machine-file';
import type { Grid } from '../skeleton/grid';
import { formatSkeleton } from '../skeleton/skeleton-file';
import { bestFit, type CheckedProgram, FIT_ERROR } from './best-fit';
import type { FitInput } from './fit-program';

/** If more of the run lies outside the loop, the user must know that this part does not scale. */
const NOTABLE_OUTSIDE_LOOP = 0.05;

export const FITTED_FILES = { skeleton: 'skeleton.yml', machine: 'machine.yml' };

function describeGrid({ sizes, periodic, ranks }: Grid, hasMessages: boolean): string {
  if (!hasMessages) return `${formatCount(ranks, 'rank')} that meet only in collectives`;
  if (sizes.length === 1) return `a ${periodic[0] ? 'ring' : 'chain'} of ${formatCount(ranks, 'rank')}`;
  const edges = periodic.every(Boolean) ? 'joined' : periodic.some(Boolean) ? 'partly joined' : 'open';
  return `a grid of ${sizes.join(' × ')} ranks with ${edges} edges`;
}

/** What one measured size cannot tell about other sizes. */
function assumptionsOf({ program: { grid, loop }, loopShare, error }: CheckedProgram, hasMessages: boolean): string[] {
  const assumptions = [
    Math.abs(error) > FIT_ERROR.good &&
      'The skeleton misses a part of what the run does, such as work that moves between ranks. Its predictions are rough.',
    'With other numbers of ranks, each rank keeps its work and its message sizes. Set "scaling: strong" if they share one problem.',
    hasMessages &&
      grid.sizes.some((size) => size <= 2) &&
      'One axis has only two ranks, so the run does not show what a rank between two others does. Check the loop before you add ranks.',
    loop.some(({ time = [] }) => time.length > 1) &&
      'The ranks have different amounts of work. With more ranks, their list of times is repeated.',
    loop.some(({ rank }) => rank !== undefined) &&
      'Each measured delay is a line with a rank and an iteration. Delete these lines to see the run without them.',
    1 - loopShare > NOTABLE_OUTSIDE_LOOP &&
      `${formatRoughShare(1 - loopShare)} of the run lies outside the loop. It is taken as a fixed time.`,
  ];
  return assumptions.filter((assumption) => assumption !== false);
}

/** A skeleton file and a machine file for a measured run, and how well they do. */
export function fitFiles(input: FitInput) {
  const { trace, phases } = input;
  const measuredSeconds = trace.seconds(phases.main.to - phases.main.from);
  const fit = bestFit(input, measuredSeconds);
  const { program, machine, machineNotes, seconds, error } = fit;
  const hasMessages = program.loop.some(({ to }) => to);
  const pattern = describeGrid(program.grid, hasMessages);
  const notes = assumptionsOf(fit, hasMessages);
  const heading = `Fitted to a measured run on ${pattern}. Simulate it with: idlewave simulate ${FITTED_FILES.skeleton}`;
  const files = {
    skeleton: {
      name: FITTED_FILES.skeleton,
      text: formatSkeleton({ ...program, machine: FITTED_FILES.machine }, [heading, ...notes]),
    },
    machine: { name: FITTED_FILES.machine, text: formatMachine(machine, machineNotes) },
  };

  return {
    pattern,
    ranks: program.grid.ranks,
    iterations: program.iterations,
    measuredSeconds,
    seconds,
    error,
    notes: [...notes, ...machineNotes],
    files,
  };
}

export type SkeletonFit = ReturnType<typeof fitFiles>;
