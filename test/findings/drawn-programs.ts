import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { findingsLayer } from '../../src/shared/findings/diagnosis/findings-layer';
import { indexInMemory } from '../../src/shared/index/memory-index';
import { simulate } from '../simulation/simulated';
import { seededRandom } from '../support/random';
import { mpiFaults } from './mpi-faults';
import { threadFaults } from './thread-faults';

export const faults = { ...mpiFaults, ...threadFaults };

function drawsOf(seed, size) {
  const random = seededRandom(seed);
  const between = (low, high) => low + (high - low) * random();
  const whole = (low, high) => Math.floor(between(low, high + 1));
  return {
    between,
    whole,
    size,
    one: (choices) => choices[whole(0, choices.length - 1)],
    ranks: (low, high) => whole(low * size.ranks, high * size.ranks),
    steps: (low, high) => whole(low * size.steps, high * size.steps),
  };
}

/** The trace of a program with its fault, what a right finding says of it, and the share of the runtime that the fix gains. */
export function drawProgram(fault, seed, { tracer = (run) => run, size = { ranks: 1, steps: 1 } } = {}) {
  const { ranks, skeleton, settings, run, right } = faults[fault](drawsOf(seed, size));
  if (run) {
    const [before, after] = [run(false), run(true)];
    return { trace: before.trace, right, gain: 1 - after.seconds / before.seconds };
  }
  const [before, after] = [false, true].map((isFixed) => simulate(skeleton(isFixed), { ranks, seed, ...settings }));
  const { definitions, source } = tracer(before.toTrace());
  return { trace: indexInMemory(definitions, source), right, gain: 1 - after.report.seconds / before.report.seconds };
}

export function judge({ trace, right, gain }, layer = findingsLayer) {
  const findings = new Analysis(trace).layer(layer).filter(({ section }) => section === 'run');
  const [{ kind, subject, saving }] = findings;
  const isRight =
    new RegExp(`^(${right.kind})$`).test(kind) &&
    (right.region ?? subject.region) === subject.region &&
    String(right.ranks ?? subject.ranks) === String(subject.ranks);
  return { findings, isRight, error: Math.abs((saving?.share ?? 0) - gain) };
}

/** The same run as a tracer records it that sees only MPI. */
export function withOnlyMpi({ definitions, source }) {
  const filtered = (location, sink) => {
    const isOpen = [];
    const passing = Object.create(sink);
    passing.at = (time) => sink.at(time) && passing;
    passing.enter = (region) =>
      isOpen.push(definitions.regions[region].paradigm === 'mpi') && isOpen.at(-1) && sink.enter(region);
    passing.leave = () => isOpen.pop() && sink.leave();
    source(location, passing);
  };
  return { definitions, source: filtered };
}
