import { expect, it } from 'vitest';
import { WaitFlag } from '../../src/shared/analysis/waits/waits';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';
import { neededBy, randomProgram } from '../support/random-program';
import { analyse, listWaits } from './list-waits';

const patterns = {
  barrier: 'waitAtBarrier',
  allreduce: 'waitAtNxN',
  bcast: 'lateBroadcast',
  reduce: 'earlyReduce',
  scan: 'earlyScan',
};

const latest = (causes) => causes.toSorted((a, b) => b.enter - a.enter || a.rank - b.rank)[0];

/** The members that only the times show a call to have waited for, once it was free to go. */
function lateMembersOf({ collective: { members, root }, enter: own, leave }, free) {
  const hadEntered = (member, { enter, leave }) => member.enter < leave + 0.01 * (leave - enter);
  if (members.every((a) => members.every((b) => hadEntered(a, b)))) return members;
  const last = latest(members.filter(({ enter }) => enter <= leave + 0.01 * (leave - own)));
  const roots = members.filter(({ rank, enter }) => rank === root && enter <= leave);
  const lastOfAll = latest(members);
  if (leave - free <= 2 * (lastOfAll.leave - lastOfAll.enter)) return roots;
  return last.enter - free > leave - last.enter && last.enter !== roots[0]?.enter ? [last] : roots;
}

/** The definitions, applied to each call of the program as it was generated. */
function bruteForce(calls) {
  return calls.flat().flatMap((call) => {
    const found = [];
    const waitFor = (pattern, causes) => {
      const cause = latest(causes);
      const start = found.at(-1)?.cause.enter ?? call.enter;
      if (cause?.enter > start) found.push({ call, pattern, start, cause });
    };
    waitFor(
      'lateSender',
      call.received.map(({ send }) => send),
    );
    waitFor(
      'lateReceiver',
      call.sent.map(({ post }) => post).filter(({ enter }) => enter < call.leave),
    );
    if (call.collective) waitFor(patterns[call.collective.operation], neededBy(call));
    if (call.collective) waitFor('lateMember', lateMembersOf(call, found.at(-1)?.cause.enter ?? call.enter));
    if (call.name === 'MPI_Finalize')
      waitFor(
        'waitAtFinalize',
        calls.map((list) => list.at(-1)),
      );
    return found;
  });
}

it('finds the waits of random programs, their causes, and those in the wrong order', () => {
  const { wrongOrderSameSource, wrongOrderOtherSource } = WaitFlag;
  for (let seed = 0; seed < 80; seed++) {
    const { trace, calls } = randomProgram(seed, { steps: 60 });
    const expected = bruteForce(calls);
    expect(listWaits(trace)).toEqual(
      expected.map(
        ({ call, pattern, start, cause }) => `${call.rank}: ${pattern} ${start}-${cause.enter} by ${cause.rank}`,
      ),
    );
    const overtaken = ({ call, pattern, cause }) =>
      pattern === 'lateSender' &&
      calls[call.rank].some(
        (later) => later.enter > call.enter && later.received.some(({ send }) => send.enter < cause.enter),
      );
    const { flags } = analyse(trace).layer(waitsLayer);
    expect([...flags].map((bits) => (bits & (wrongOrderSameSource | wrongOrderOtherSource)) !== 0)).toEqual(
      expected.map(overtaken),
    );
  }
});
