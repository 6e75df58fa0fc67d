import { MessageChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import type { BlockSink, Tally } from '../../shared/index/build-block';
import { MOST_ROWS } from '../../shared/index/page-writer';
import { GrowingCallTree } from '../../shared/trace/call-tree';
import type { TimeRange } from '../../shared/trace/definitions';
import { allocateSteps, type Steps } from '../../shared/trace/steps';
import { columnOf } from '../../shared/trace/table';
import { type Rows, schemas, type TableName } from '../../shared/trace/tables';

// One thread builds a block's pages while another writes them. Neither returns to its event loop meanwhile, so they wait
// for each other through two counters. If either fails, the engine stops the other.

const PAGES_AHEAD = 64;
/** Waking a thread for each page would take a tenth as long as making the page. */
const PAGES_PER_WAKING = 16;
const SENT = 0;
const TAKEN = 1;

export interface ChannelEnd {
  port: MessagePort;
  /** In shared memory, like the pages. Message `n` has page `n % PAGES_AHEAD` to itself. */
  counts: Int32Array;
  pages: Steps[];
}

type Content = { steps: number } | { name: TableName; rows: Rows<TableName> } | { range: TimeRange } | { tally: Tally };
/** `paths` has the parent and the region of each path that is new in the call tree. */
type Message = Content & { paths: number[] };

export function openPageChannel(): [sending: ChannelEnd, receiving: ChannelEnd] {
  const { port1, port2 } = new MessageChannel();
  const counts = new Int32Array(new SharedArrayBuffer(8));
  const pages = Array.from({ length: PAGES_AHEAD }, () => allocateSteps(SharedArrayBuffer));
  return [
    { port: port1, counts, pages },
    { port: port2, counts, pages },
  ];
}

function count(counts: Int32Array, counter: number): void {
  if ((Atomics.add(counts, counter, 1) + 1) % PAGES_PER_WAKING === 0) Atomics.notify(counts, counter);
}

export class PageSender implements BlockSink {
  readonly tree = new GrowingCallTree();
  private sent = 0;
  private sentPaths = 1;

  constructor(private readonly end: ChannelEnd) {}

  steps({ length, time, path, partial }: Steps): void {
    const page = this.end.pages[this.sent % PAGES_AHEAD];
    page.time.set(time);
    page.path.set(path);
    page.partial.set(partial);
    this.send({ steps: length });
  }

  rows<Name extends TableName>(name: Name, rows: Rows<Name>): void {
    // A message would copy all of a column's memory, so it gets columns of its own, as long as the writer's pages.
    for (let from = 0; from < rows.length; from += MOST_ROWS) {
      const length = Math.min(MOST_ROWS, rows.length - from);
      const columns = Object.keys(schemas[name]).map((key) => [key, columnOf(rows, key).slice(from, from + length)]);
      this.send({ name, rows: Object.fromEntries([['length', length], ...columns]) });
    }
  }

  endLocation(range: TimeRange): void {
    this.send({ range });
  }

  finish(tally: Tally): void {
    this.send({ tally });
    Atomics.notify(this.end.counts, SENT);
  }

  /** Returns once the next message's page is free. */
  private send(content: Content): void {
    const { port, counts } = this.end;
    const { length, rows } = this.tree.nodes;
    const paths: number[] = [];
    for (; this.sentPaths < length; this.sentPaths++)
      paths.push(rows.parent[this.sentPaths], rows.region[this.sentPaths]);
    port.postMessage({ ...content, paths } satisfies Message);
    count(counts, SENT);
    const takenIfFull = ++this.sent - PAGES_AHEAD;
    while (Atomics.load(counts, TAKEN) === takenIfFull) Atomics.wait(counts, TAKEN, takenIfFull);
  }
}

/** Gives `sink` what the sender was given, in the same order. */
export function receivePages({ port, counts, pages }: ChannelEnd, sink: BlockSink): Tally {
  for (let taken = 0; ; taken++) {
    while (Atomics.load(counts, SENT) === taken) Atomics.wait(counts, SENT, taken);
    const message: Message = receiveMessageOnPort(port)?.message;
    const { paths } = message;
    for (let at = 0; at < paths.length; at += 2) sink.tree.child(paths[at], paths[at + 1]);
    if ('steps' in message) sink.steps(Object.assign(pages[taken % PAGES_AHEAD], { length: message.steps }));
    else if ('rows' in message) sink.rows(message.name, message.rows);
    else if ('range' in message) sink.endLocation(message.range);
    count(counts, TAKEN);
    if ('tally' in message) {
      Atomics.notify(counts, TAKEN);
      port.close();
      return message.tally;
    }
  }
}
