import { describe, expect, it } from 'vitest';
import { healthLayer } from '../../src/shared/analysis/health/health-layer';
import { matchedLayer } from '../../src/shared/analysis/matching/matched-layer';
import { messageCountsLayer } from '../../src/shared/analysis/matching/message-counts';
import { NONE } from '../../src/shared/trace/definitions';
import { makeTrace } from '../support/made-trace';
import { analyse, listWaits, totalsOf } from '../waits/list-waits';

describe('without records of completions', () => {
  /** Three rounds of a chain of three, 100 apart, with the same request ids in each. */
  const chain = (rank, offset, spare) => (r) => {
    const peers = [rank - 1, rank + 1].filter((peer) => peer >= 0 && peer < 3);
    for (let round = 0; round < 3; round++) {
      let time = offset + 100 * round;
      for (const request of spare ? [0, 1] : peers) r.irecv(time, ++time, request);
      for (const peer of peers) r.isend(time, ++time, 10 + peer, peer, round);
      r.call('MPI_Waitall', time, time + 50);
    }
  };

  it.each([false, true])('messages are found by round, however far the clocks are apart (spare posts: %s)', (spare) => {
    const analysis = analyse(makeTrace([chain(0, 5000, spare), chain(1, 0, spare), chain(2, -170, spare)]));
    const { receives } = analysis.layer(matchedLayer);
    const middle = (column) => [...column.slice(receives.first[1], receives.first[2])];
    expect(middle(receives.tag)).toEqual([0, 0, 1, 1, 2, 2]);
    expect(middle(receives.peer)).toEqual([0, 2, 0, 2, 0, 2]);
    expect(middle(receives.time)).toEqual([54, 54, 154, 154, 254, 254]);
    expect(analysis.layer(messageCountsLayer)).toMatchObject({ matched: 12, inferred: 12 });
  });

  it('a round may have nothing but posts from MPI_PROC_NULL', () => {
    const shift = (rank) => (r) => {
      for (const round of [0, 1, 2, 3]) {
        const time = 10 * round;
        r.irecv(time, time + 1, 1);
        r.send(time + 1, time + 2, round % 2 === rank ? 1 - rank : NONE, round);
        r.call('MPI_Wait', time + 2, time + 5);
      }
    };
    const { receives } = analyse(makeTrace([shift(0), shift(1)])).layer(matchedLayer);
    expect([...receives.tag]).toEqual([NONE, 1, NONE, 3, 0, NONE, 2, NONE]);
  });

  it('each of several waits is charged to the message that was sent during it', () => {
    const receiver = (r) => {
      r.irecv(0, 1, 1);
      r.irecv(1, 2, 2);
      r.call('MPI_Wait', 2, 6);
      r.call('MPI_Wait', 6, 10);
    };
    const trace = makeTrace([receiver, (r) => r.send(9, 10, 0), (r) => r.send(5, 6, 0)]);
    expect(listWaits(trace)).toEqual(['0: lateSender 2-5 by 2', '0: lateSender 6-9 by 1']);
    expect(totalsOf(trace).inferredSeconds).toBe(6);
  });

  it('a test between the receives and the sends does not end the round', () => {
    const rank = (peer, sendAt) => (r) => {
      r.irecv(0, 1, 1);
      r.call('MPI_Test', 1, 2);
      r.isend(sendAt, sendAt + 1, 2, peer);
      r.call('MPI_Waitall', sendAt + 1, 10);
    };
    expect(listWaits(makeTrace([rank(1, 2), rank(0, 8)]))).toEqual(['0: lateSender 3-8 by 1']);
  });

  it('a loop of tests ends its round, and waits', () => {
    const rank = (peer, start, polls) => (r) => {
      for (const round of [0, 100]) {
        r.irecv(round + start, round + start + 1, 1);
        r.isend(round + start + 1, round + start + 2, 2, peer);
        for (let poll = 0; poll < polls; poll++) r.call('MPI_Test', round + start + 2 + poll, round + start + 3 + poll);
      }
    };
    expect(listWaits(makeTrace([rank(1, 0, 20), rank(0, 20, 1)]))).toEqual([
      '0: pollingForSender 2-21 by 1',
      '0: pollingForSender 102-121 by 1',
    ]);
  });

  it.each([
    [true, ['0: waitForNeighbours 2-9 by 1']],
    [false, []],
  ])('a Sendrecv without messages waits if a barrier ties the clocks (%s)', (hasBarrier, expected) => {
    const rank = (enter) => (r) => [hasBarrier && r.collective('barrier', 0, 1), r.call('MPI_Sendrecv', enter, 10)];
    expect(listWaits(makeTrace([rank(2), rank(9)]))).toEqual(expected);
  });

  it('receives that are posted a round ahead are not guessed at', () => {
    const ahead = (peer) => (r) => {
      r.irecv(0, 1, 0);
      for (let round = 0; round < 3; round++) {
        const time = 10 + 10 * round;
        if (round < 2) r.irecv(time, time + 1, round + 1);
        r.isend(time + 1, time + 2, 9, peer);
        r.call('MPI_Waitall', time + 2, time + 5);
      }
    };
    const { seconds, unavailable } = totalsOf(makeTrace([ahead(1), ahead(0)]));
    expect(seconds.lateSender).toBeNull();
    expect(unavailable.lateSender).toMatch(/6 messages have only one end/);
  });

  it('an irregular phase spoils neither the regular ones around it, nor the order on their channel', () => {
    const rank = (peer) => (r) => {
      const exchange = (time) => {
        r.irecv(time, time + 1, 1);
        r.isend(time + 1 + 3 * peer, time + 5, 2, peer);
        r.call('MPI_Waitall', time + 5, time + 8);
      };
      exchange(0);
      r.collective('barrier', 10, 11);
      // Three messages at once, which the peer picks up one by one, with a last receive that it cancels.
      for (const time of [12, 13, 14]) r.isend(time, time + 1, time, peer);
      r.call('MPI_Waitall', 15, 16);
      for (const time of [17, 20, 23, 26]) {
        r.irecv(time, time + 1, 1);
        r.call('MPI_Waitany', time + 1, time + 2);
      }
      r.collective('allreduce', 30, 31);
      exchange(40);
    };
    const analysis = analyse(makeTrace([rank(1), rank(0)]));
    expect(analysis.layer(messageCountsLayer)).toMatchObject({ matched: 4, inferred: 4, unmatchedSends: 6 });
    expect([...analysis.layer(matchedLayer).receiveOfSend]).toEqual([6, NONE, NONE, NONE, 11, 0, NONE, NONE, NONE, 5]);
  });

  it('a message may be under way across a barrier', () => {
    const rank = (peer) => (r) => {
      for (const time of [0, 10, 20]) {
        r.isend(time, time + 1, 2, peer, time);
        r.collective('barrier', time + 1, time + 2);
        r.irecv(time + 2, time + 3, 1);
        r.call('MPI_Waitall', time + 3, time + 4);
      }
    };
    const { receives } = analyse(makeTrace([rank(1), rank(0)])).layer(matchedLayer);
    expect([...receives.tag]).toEqual([0, 10, 20, 0, 10, 20]);
  });

  it.each([
    [41, 1],
    [42, 0],
  ])('a message sent at %i is no match for a receive that ended at 40, however the clocks stood', (sentAt, matched) => {
    const offset = 5000;
    const receiver = (r) => {
      r.collective('barrier', 0, 1);
      r.irecv(2, 3, 1);
      r.call('MPI_Wait', 3, 40);
    };
    const sender = (r) => {
      r.collective('barrier', offset, offset + 1);
      r.send(offset + sentAt, offset + sentAt + 1, 0);
    };
    expect(analyse(makeTrace([receiver, sender])).layer(messageCountsLayer).matched).toBe(matched);
  });

  it('nothing is inferred at the end of a run that was merely killed', () => {
    const killed = (peer) => (r) => {
      for (const time of [0, 10, 20]) {
        r.irecv(time, time + 1, 1);
        r.isend(time + 1, time + 2, 2, peer);
        r.waitall(time + 2, time + 5, ...(time < 20 ? [[1, peer], [2]] : []));
      }
    };
    const counts = analyse(makeTrace([killed(1), killed(0)])).layer(messageCountsLayer);
    expect(counts).toMatchObject({ matched: 4, inferred: 0, unmatchedSends: 2 });
  });
});

describe('a collective that is recorded as a mere call', () => {
  const member = (post) => (r) => {
    r.call('MPI_Iallreduce', post, post + 1);
    r.call('MPI_Wait', post + 2, 20);
  };
  const ranks = [member(0), member(10), member(9)];

  it('is taken to be on the only communicator', () => {
    expect(listWaits(makeTrace(ranks))).toEqual(['0: waitAtNxN 2-10 by 1']);
  });

  it('may be completed by a loop of tests', () => {
    const polling = (post) => (r) => {
      r.call('MPI_Iallreduce', post, post + 1);
      for (let time = post + 1; time < 20; time++) r.call('MPI_Test', time, time + 1);
    };
    expect(listWaits(makeTrace([polling(0), polling(15)]))).toEqual(['0: pollingForCollective 1-15 by 1']);
  });

  it('is named in the health', () => {
    expect(analyse(makeTrace(ranks)).layer(healthLayer).issues).toMatchObject([
      { kind: 'inferredCollective', count: 3 },
    ]);
  });

  it('is not available after a split that the trace does not define', () => {
    const splitting = ranks.map((program) => (r) => [r.call('MPI_Comm_split', 0, 0), program(r)]);
    expect(totalsOf(makeTrace(splitting)).seconds.waitAtNxN).toBeNull();
  });

  it('is not available if it could be on a smaller one', () => {
    const define = ({ communicators }) =>
      communicators.push({ name: '', kind: 'processes', members: Int32Array.of(0, 1) });
    expect(totalsOf(makeTrace(ranks, { define })).seconds.waitAtNxN).toBeNull();
  });
});
