import { describe, expect, it } from 'vitest';
import { efficiencyLayer } from '../../src/shared/analysis/efficiency/efficiency';
import { phasesLayer } from '../../src/shared/analysis/efficiency/phases';
import { openContent } from '../formats/read';
import { analyse, listWaits, totalsOf } from './list-waits';

const [ISEND, RECV, WAIT, ALLGATHER, ALLGATHERV, INIT] = [3, 2, 5, 17, 18, 31];
const [MPI, COLLECTIVE, OTHER_MPI] = [50000001, 50000002, 50000003];
const [PARALLEL, BARRIER, OUTLINED, TASK] = [60000001, 60000005, 60000018, 60000023];

const ranks = (...lines) =>
  openContent(`#Paraver (01/01/25 at 12:00):100:1(2):1:2(1:1,1:1),1\nc:1:1:2:1:2\n${lines.join('\n')}\n`);
const threads = (...lines) => openContent(`#Paraver (01/01/25 at 12:00):100:1(2):1:1(2:1),0\n${lines.join('\n')}\n`);
const call = (who, type, value, from, to, more = '') =>
  `2:1:1:${who}:${from}:${type}:${value}${more}\n2:1:1:${who}:${to}:${type}:0`;
const running = (who, from, to) => `1:1:1:${who}:${from}:${to}:1`;

describe('in a Paraver trace', () => {
  it('the Wait after an Isend waits for the receiver', async () => {
    const trace = await ranks(
      call('1:1', MPI, ISEND, 10, 11),
      call('1:1', MPI, WAIT, 20, 100),
      call('2:1', MPI, RECV, 90, 100),
      '3:1:1:1:1:10:11:1:1:2:1:90:100:8000000:0',
    );
    expect(listWaits(trace)).toEqual(['0: lateReceiver 20-90 by 1']);
  });

  it.each([
    [ALLGATHER, 'waitAtNxN'],
    [ALLGATHERV, 'lateMember'],
  ])('a collective with MPI_IN_PLACE (%i) waits although it sends no bytes', async (operation, pattern) => {
    const sizes = ':50100001:0:50100002:800:50100004:1';
    const trace = await ranks(
      call('1:1', COLLECTIVE, operation, 10, 100, sizes),
      call('2:1', COLLECTIVE, operation, 90, 100, sizes),
    );
    expect(listWaits(trace)).toEqual([`0: ${pattern} 10-90 by 1`]);
  });

  it.each([98, 100])('threads wait in barriers, and at the join for one that ends at %i', async (end) => {
    const trace = await threads(
      call('1:1', PARALLEL, 3, 10, 100),
      running('1:1', 0, 10),
      ...['1:1', '1:2'].map((who, thread) => call(who, OUTLINED, 1, 11, thread ? end : 60)),
      call('1:1', BARRIER, 1, 40, 41),
      call('1:2', BARRIER, 1, 20, 41),
    );
    expect(listWaits(trace)).toEqual([`0: ompImplicitBarrier 60-${end} by 1`, '1: ompExplicitBarrier 20-40 by 0']);
    expect(totalsOf(trace).seconds).toMatchObject({ idleThreads: 10e-6, ompJoin: 0 });
  });

  it('a task that runs in a barrier is no waiting', async () => {
    const trace = await threads(
      call('1:1', PARALLEL, 3, 0, 100),
      ...['1:1', '1:2'].flatMap((who) => [call(who, OUTLINED, 1, 1, 100), call(who, BARRIER, 1, 10, 90)]),
      call('1:1', TASK, 1, 11, 30),
      call('1:2', TASK, 1, 11, 80),
    );
    expect(listWaits(trace)).toEqual(['0: ompExplicitBarrier 30-80 by 1']);
  });

  it('the time up to the end of MPI_Init is start-up, although efficiencies cover it', async () => {
    const analysis = analyse(
      await ranks(
        call('1:1', OTHER_MPI, INIT, 0, 50),
        call('2:1', OTHER_MPI, INIT, 40, 50),
        running('1:1', 50, 100),
        running('2:1', 50, 100),
      ),
    );
    expect(analysis.layer(phasesLayer).main).toEqual({ from: 50, to: 100 });
    expect(analysis.layer(efficiencyLayer).parallel).toBe(0.5);
  });
});
