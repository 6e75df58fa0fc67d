import { describe, expect, it } from 'vitest';
import { communicationLayer } from '../../src/shared/analysis/matching/communication-layer';
import { matchedLayer } from '../../src/shared/analysis/matching/matched-layer';
import { messageCountsLayer } from '../../src/shared/analysis/matching/message-counts';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { NONE } from '../../src/shared/trace/definitions';
import { makeTrace } from '../support/made-trace';
import { randomProgram } from '../support/random-program';
import { analyse, listWaits } from '../waits/list-waits';

const match = (ranks, options) => analyse(makeTrace(ranks, options)).layer(matchedLayer);
const count = (ranks, options) => analyse(makeTrace(ranks, options)).layer(messageCountsLayer);
const withCommunicator = (communicator) => ({
  define: ({ communicators }) => communicators.push({ name: '', kind: 'processes', ...communicator }),
});

describe('messages', () => {
  it('go to receives in the order of posting, not of completion', () => {
    const sender = (r) => {
      r.send(0, 1, 1);
      r.send(1, 2, 1);
    };
    const receiver = (r) => {
      r.irecv(0, 1, 1);
      r.irecv(1, 2, 2);
      r.waitall(2, 3, [2, 0]);
      r.waitall(3, 4, [1, 0]);
    };
    expect([...match([sender, receiver]).sendOfReceive]).toEqual([0, 1]);
  });

  it('keep every tag and size, however wide', () => {
    for (const value of [127, 128, 32_767, 32_768, 2 ** 31 - 1]) {
      const sender = (r) => {
        r.send(0, 1, 1, 0, 0);
        r.send(1, 2, 1, value, value + 1);
      };
      const { sends, receives } = match([sender, (r) => r.receive(0, 3, 0, value)]);
      expect([[...sends.tag], [...sends.bytes], [...receives.tag]]).toEqual([[0, value], [0, value + 1], [value]]);
    }
  });

  it('keep to their communicator and tag', () => {
    const sender = (r) => {
      r.send(0, 1, 1, 5);
      r.call('MPI_Send', 1, 2, () => r.builder.operations.send(1, 1, 6, 8));
      r.send(2, 3, 1, 6);
    };
    const receiver = (r) => {
      r.receive(3, 4, 0, 6);
      r.receive(4, 5, 0, 5);
      r.call('MPI_Recv', 5, 6, () => r.builder.operations.receive(0, 1, 6));
    };
    expect([...match([sender, receiver], withCommunicator({ members: Int32Array.of(0, 1) })).sendOfReceive]).toEqual([
      2, 0, 1,
    ]);
  });

  it('skip cancelled requests, and count those without a partner', () => {
    const sender = (r) => {
      r.isend(0, 1, 9, 1);
      r.call('MPI_Wait', 1, 2, () => r.builder.operations.cancel(9));
      r.send(2, 3, 1);
      r.send(3, 4, 1, 7);
      r.send(4, 5, NONE);
    };
    const receiver = (r) => {
      r.receive(0, 4, 0);
      r.receive(4, 5, 0);
    };
    expect([...match([sender, receiver]).sendOfReceive]).toEqual([1, NONE]);
    expect(count([sender, receiver])).toMatchObject({
      matched: 1,
      cancelled: 1,
      unmatchedSends: 1,
      unmatchedReceives: 1,
    });
  });

  it('are ordered across the threads of a process', () => {
    const senders = [(r) => r.send(5, 6, 1), (r) => r.send(0, 1, 1)];
    const receivers = [(r) => r.receive(7, 8, 0), (r) => r.receive(0, 2, 0)];
    expect([...match([senders, receivers]).sendOfReceive]).toEqual([0, 1]);
    expect([...match([senders, receivers.toReversed()]).sendOfReceive]).toEqual([1, 0]);
  });

  it('may be posted on one thread and completed on another', () => {
    const sender = [(r) => r.isend(6, 7, 3, 1), (r) => r.waitall(7, 8, [3])];
    const receiver = [(r) => r.irecv(0, 1, 4), (r) => r.waitall(2, 9, [4, 0])];
    const { sends, receives, sendOfReceive } = match([sender, receiver]);
    expect([sends.call.get(0), receives.call.get(0), ...sendOfReceive]).toEqual([0, 1, 0, NONE]);
    expect(listWaits(makeTrace([sender, receiver]))).toEqual(['3: lateSender 2-6 by 0']);
    expect(count([sender, receiver])).toMatchObject({ matched: 1, inferred: 0, cancelled: 0, unmatchedReceives: 0 });
  });

  it('of random programs reach the receive that they were made for', () => {
    for (let seed = 0; seed < 50; seed++) {
      const { trace, messages } = randomProgram(seed, { steps: 200 });
      const { sends, receives, receiveOfSend } = analyse(trace).layer(matchedLayer);
      const pairs = Array.from(receiveOfSend, (receive, send) => [
        sends.posted.get(send),
        receives.posted.get(receive),
      ]);
      expect(pairs).toEqual(
        messages.toSorted((a, b) => a.from - b.from).map(({ send, post }) => [send.enter, post.enter]),
      );
    }
  });
});

describe('collectives', () => {
  const barriers = (times) => (r) => {
    for (let time = 0; time < times; time++) r.collective('barrier', time, time + 1);
  };

  it('list their members in communicator order', () => {
    const member = (r) => r.collective('scan', 0, 1, { communicator: 1 });
    const { instances } = match([member, () => {}, member], withCommunicator({ members: Int32Array.of(2, 0) }));
    expect([...instances.membersOf(0)]).toEqual([1, 0]);
  });

  it('are unmatched where the members name different operations, and match again afterwards', () => {
    const other = (r) => [
      r.collective('barrier', 0, 1),
      r.collective('allreduce', 1, 2),
      r.collective('barrier', 2, 3),
    ];
    expect([...match([barriers(3), other]).instanceOfCollective]).toEqual([0, NONE, 1, 0, NONE, 1]);
  });

  it('of random programs have their own members and times, in any number of parts', () => {
    for (let seed = 0; seed < 40; seed++) {
      const { trace, calls } = randomProgram(seed);
      const analysis = new Analysis(trace, { clockCorrection: false }, 1 + (seed % 4));
      const { instances, instanceOfCollective, instanceTimes } = analysis.layer(communicationLayer);
      const rows = calls.flat().filter(({ collective }) => collective);
      for (const [row, { collective }] of rows.entries()) {
        const instance = instanceOfCollective.get(row);
        const { members, root } = collective;
        expect([...instances.membersOf(instance)]).toEqual(members.map((call) => rows.indexOf(call)));
        expect([...instances.ranksOf(instance)]).toEqual(members.map(({ rank }) => rank));
        expect([
          instances.root[instance],
          instanceTimes.lastEntry[instance],
          instanceTimes.firstExit[instance],
        ]).toEqual([
          root,
          Math.max(...members.map(({ enter }) => enter)),
          Math.min(...members.map(({ leave }) => leave)),
        ]);
      }
    }
  });

  it('are unmatched from where one member is cut short', () => {
    expect([...match([barriers(3), barriers(2)]).instanceOfCollective]).toEqual([0, 1, NONE, 0, 1]);
    expect(count([barriers(3), barriers(2)]).unmatchedCollectives).toBe(1);
  });

  it('still match without a rank whose file is missing', () => {
    expect([...match([barriers(1), () => {}, barriers(1)]).instanceOfCollective]).toEqual([0, 0]);
  });

  it('are not shifted by a communicator that only some members create', () => {
    const creator = (r) => {
      r.collective('createHandle', -2, -1);
      barriers(1)(r);
    };
    expect([...match([creator, barriers(1)]).instanceOfCollective]).toEqual([NONE, 0, 0]);
  });

  it('on a self communicator are each their own', () => {
    const own = (from) => (r) => r.collective('barrier', from, 9, { communicator: 1 });
    const options = withCommunicator({ kind: 'self', members: new Int32Array(0) });
    expect([...match([own(0), own(5)], options).instanceOfCollective]).toEqual([0, 1]);
    expect(listWaits(makeTrace([own(0), own(5)], options))).toEqual([]);
  });

  it('on an inter-communicator wait for the other side only', () => {
    const ranks = [0, 7, 3].map((from) => (r) => r.collective('barrier', from, 9, { communicator: 1 }));
    const trace = makeTrace(ranks, withCommunicator({ members: Int32Array.of(0, 1), remoteMembers: Int32Array.of(2) }));
    expect(listWaits(trace)).toEqual(['0: waitAtBarrier 0-3 by 2', '2: waitAtBarrier 3-7 by 1']);
  });
});
