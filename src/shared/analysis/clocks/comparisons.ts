import { NONE, type Rank, type Ticks, type TimeRange } from '../../trace/definitions';
import { GrowingTable, joinTables, type Table } from '../../trace/table';
import { type CollectiveIndex, OperationFlag, type ReceiveIndex } from '../../trace/tables';
import type { Part } from '../parts';
import type { HappenedBefore } from './happened-before';
import { fitLine, type Sample } from './line-fit';

/**
 * How much more `peer`'s clock needs added than `rank`'s: `offset + drift × time`, give or take `error` ticks.
 * Traffic that goes one way gives only a bound: `bound` is 1 for "at least", -1 for "at most", otherwise 0.
 */
const comparisonSchema = { rank: 'i32', peer: 'i32', offset: 'f64', drift: 'f64', error: 'f64', bound: 'i32' } as const;

export type Comparisons = Table<typeof comparisonSchema>;

/** The collectives whose members are taken to have left together. On a crowded machine, not all do. */
export type TrustedExits = 'all' | 'first' | 'last';

/** The run is cut into this many epochs, and each gives one sample, so that no single message decides. */
const EPOCHS = 16;

const observationSchema = { score: 'f64', time: 'f64', detail: 'f64' } as const;

/** For each peer and epoch, the observation with the lowest score. Times are on the observing rank's clock. */
class BestObservations extends GrowingTable<typeof observationSchema> {
  constructor() {
    super(observationSchema);
  }

  /** Adds a slot for each epoch. */
  addPeer(): void {
    for (let epoch = 0; epoch < EPOCHS; epoch++) {
      const slot = this.add();
      this.rows.score[slot] = Infinity;
    }
  }

  /** Those of a peer's slots that hold an observation. */
  slotsFrom(first: number): number[] {
    const slots: number[] = [];
    for (let slot = first; slot < first + EPOCHS; slot++) if (this.rows.score[slot] < Infinity) slots.push(slot);
    return slots;
  }
}

/** Compares each clock with those of the higher ranks that it communicates with. */
class ClockComparer {
  readonly comparisons = new GrowingTable(comparisonSchema);
  /** Scored by apparent latency. The detail is how long the receiver was blocked. */
  private readonly outgoing = new BestObservations();
  private readonly incoming = new BestObservations();
  /** Scored by the length of the collective operation itself. The detail is how much sooner the peer left it. */
  private readonly exits = new BestObservations();
  private readonly peers: Rank[] = [];
  /** By rank: the end of its slots if it is among `peers`, otherwise 0. */
  private readonly endSlot: Int32Array;
  private rank: Rank = 0;

  constructor(
    private readonly relation: HappenedBefore,
    private readonly run: TimeRange,
    private readonly noise: number,
    private readonly trusted: TrustedExits,
  ) {
    this.endSlot = new Int32Array(relation.definitions.processes.length);
  }

  compareWithPeers(rank: Rank): void {
    this.rank = rank;
    const { firstLocation, locationCount } = this.relation.definitions.processes[rank];
    this.observeMessages(firstLocation, firstLocation + locationCount);
    const { first } = this.relation.communication.collectives;
    for (let row = first[firstLocation]; row < first[firstLocation + locationCount]; row++) this.observeCollective(row);
    for (const peer of this.peers) {
      this.compareByMessages(peer);
      this.compareByExits(peer);
      this.endSlot[peer] = 0;
    }
    for (const list of [this.peers, this.outgoing, this.incoming, this.exits]) list.length = 0;
  }

  private observe(into: BestObservations, peer: Rank, time: Ticks, score: number, detail: number): void {
    if (peer === this.rank) return;
    if (this.endSlot[peer] === 0) {
      this.endSlot[peer] = this.peers.push(peer) * EPOCHS;
      for (const observations of [this.outgoing, this.incoming, this.exits]) observations.addPeer();
    }
    const epoch = Math.floor(((time - this.run.from) / (this.run.to - this.run.from + 1)) * EPOCHS);
    const slot = this.endSlot[peer] - EPOCHS + Math.max(0, Math.min(EPOCHS - 1, epoch));
    const { rows } = into;
    if (score >= rows.score[slot]) return;
    rows.score[slot] = score;
    rows.time[slot] = time;
    rows.detail[slot] = detail;
  }

  private observeMessages(firstLocation: number, endLocation: number): void {
    const { sends, receives, calls, receiveOfSend, sendOfReceive } = this.relation.communication;
    const blocked = (row: ReceiveIndex) =>
      receives.call.get(row) === NONE ? 0 : receives.time.get(row) - calls.enter.get(receives.call.get(row));
    for (let send = sends.first[firstLocation]; send < sends.first[endLocation]; send++) {
      const receive = receiveOfSend.get(send);
      if (receive === NONE || sends.peer.get(send) < this.rank) continue;
      const latency = receives.time.get(receive) - sends.time.get(send);
      this.observe(this.outgoing, sends.peer.get(send), sends.time.get(send), latency, blocked(receive));
    }
    for (let receive = receives.first[firstLocation]; receive < receives.first[endLocation]; receive++) {
      const send = sendOfReceive.get(receive);
      if (send === NONE || receives.peer.get(receive) < this.rank) continue;
      const latency = receives.time.get(receive) - sends.time.get(send);
      this.observe(this.incoming, receives.peer.get(receive), receives.time.get(receive), latency, blocked(receive));
    }
  }

  /** One member, the root or else the first, is compared with all others. */
  private observeCollective(row: CollectiveIndex): void {
    const { relation } = this;
    const { collectives, instances, instanceOfCollective } = relation.communication;
    const { posted, time, root } = collectives;
    const instance = instanceOfCollective.get(row);
    const flow = instance !== NONE && relation.flowOf(row, instance);
    if (!flow) return;
    const rooted = flow === 'fromRoot' || flow === 'toRoot';
    if (rooted ? root.get(row) !== this.rank : instances.ranksOf(instance)[0] !== this.rank) return;
    const members = instances.membersOf(instance);
    const shortest = members.reduce<number>(
      (least, other) => Math.min(least, time.get(other) - posted.get(other)),
      Infinity,
    );
    const ranks = instances.ranksOf(instance);
    for (const [member, other] of members.entries()) {
      const peer = ranks[member];
      if (!(flow === 'toRoot' ? relation.data.gives(other) : relation.data.takes(other))) continue;
      if (flow === 'toRoot')
        this.observe(
          this.incoming,
          peer,
          time.get(row),
          time.get(row) - posted.get(other),
          time.get(row) - posted.get(row),
        );
      else if (flow !== 'allToAll')
        this.observe(
          this.outgoing,
          peer,
          posted.get(row),
          time.get(other) - posted.get(row),
          time.get(other) - posted.get(other),
        );
      else if (relation.data.takes(row) && !(collectives.flags.get(row) & OperationFlag.nonBlocking))
        this.observe(this.exits, peer, time.get(row), shortest, time.get(row) - time.get(other));
    }
  }

  private compareByMessages(peer: Rank): void {
    const [outgoing, incoming] = [this.outgoing.rows, this.incoming.rows];
    const [out, back] = [this.outgoing, this.incoming].map((each) => each.slotsFrom(this.endSlot[peer] - EPOCHS));
    if (out.length + back.length === 0) return;
    const lower = out.map((slot): Sample => ({ time: outgoing.time[slot], value: -outgoing.score[slot] }));
    const upper = back.map((slot): Sample => ({ time: incoming.time[slot], value: incoming.score[slot] }));
    if (out.length === 0 || back.length === 0) {
      this.addBound(peer, [...lower, ...upper], out.length > 0 ? 1 : -1);
      return;
    }

    // Epochs with traffic both ways are best. Without any, the quickest message of each direction must do.
    const quickest = (slots: number[], { score }: Table<typeof observationSchema>) =>
      slots.reduce((best, slot) => (score[slot] < score[best] ? slot : best));
    const pairs = out.filter((slot) => back.includes(slot)).map((slot) => [slot, slot]);
    if (pairs.length === 0) pairs.push([quickest(out, outgoing), quickest(back, incoming)]);
    const samples = pairs.map(([there, home]): Sample => {
      // A receiver that was blocked got its message as soon as it could, so the truth lies nearer to that bound.
      const weight = (outgoing.detail[there] + 1) / (outgoing.detail[there] + incoming.detail[home] + 2);
      return {
        time: weight * outgoing.time[there] + (1 - weight) * incoming.time[home],
        value: -weight * outgoing.score[there] + (1 - weight) * incoming.score[home],
      };
    });
    const roundTrip = Math.min(...pairs.map(([there, home]) => Math.abs(outgoing.score[there] + incoming.score[home])));
    const consistent = lower.every(({ value }) => value <= 0) && upper.every(({ value }) => value >= 0);
    if (consistent) this.add(peer, 0, 0, roundTrip, 0);
    else {
      const { offset, drift, scatter } = fitLine(samples, this.noise);
      this.add(peer, offset, drift, roundTrip + scatter, 0);
    }
  }

  private addBound(peer: Rank, samples: Sample[], bound: number): void {
    const violated = samples.filter(({ value }) => value * bound > 0);
    const { drift } = violated.length > 0 ? fitLine(violated, this.noise) : { drift: 0 };
    const offset = bound * Math.max(...samples.map(({ time, value }) => bound * (value - drift * time)));
    this.add(peer, offset, drift, Infinity, bound);
  }

  /** All members leave a barrier at about the same time. */
  private compareByExits(peer: Rank): void {
    const { score, time, detail } = this.exits.rows;
    const all = this.exits.slotsFrom(this.endSlot[peer] - EPOCHS);
    const slots = { all, first: all.slice(0, 1), last: all.slice(-1) }[this.trusted];
    if (slots.length === 0) return;
    const { offset, drift, scatter } = fitLine(
      slots.map((slot) => ({ time: time[slot], value: detail[slot] })),
      this.noise,
    );
    const error = this.noise + scatter + Math.min(...slots.map((slot) => score[slot]));
    this.add(peer, drift === 0 && Math.abs(offset) <= error ? 0 : offset, drift, error, 0);
  }

  private add(peer: Rank, offset: number, drift: number, error: number, bound: number): void {
    const row = this.comparisons.add();
    const { rows } = this.comparisons;
    rows.rank[row] = this.rank;
    rows.peer[row] = peer;
    rows.offset[row] = offset;
    rows.drift[row] = drift;
    rows.error[row] = error;
    rows.bound[row] = bound;
  }
}

/** Differences below `noise` ticks are not taken for signs of an offset or a drift. */
export function compareClocks(
  relation: HappenedBefore,
  part: Part,
  run: TimeRange,
  noise: number,
  trusted: TrustedExits,
): Comparisons {
  const comparer = new ClockComparer(relation, run, noise, trusted);
  for (let rank = part.firstRank; rank < part.endRank; rank++) comparer.compareWithPeers(rank);
  return comparer.comparisons.finish();
}

export const joinComparisons = (parts: Comparisons[]): Comparisons => joinTables(comparisonSchema, parts);
