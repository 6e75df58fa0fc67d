import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../shared/base/input-error';
import type { BlockInfo, Manifest } from '../../shared/index/manifest';
import type { TraceListener } from '../../shared/rpc/protocol';
import { diskFiles } from '../disk/disk-files';
import { remove } from '../disk/housekeeping';
import { blockPath, encodeManifest, isIndexFile, isIndexFolder, SOURCE_ID, writeManifest } from './index-folder';
import type { Launch } from './launcher';
import { builderOf, type Origin } from './origin';
import { checkIndexTarget } from './write-index';

// Tasks talk only through a folder that they all see. Each block leaves a receipt there, and each task a pulse.
// Task 0 waits for all receipts and moves the folder into place. After a failure it stays, for the next attempt.

const PULSE_MILLISECONDS = 1000;
const POLL_MILLISECONDS = 100;
/** Network file systems may take this long to show a change. */
const SILENCE_MILLISECONDS = 60_000;

const textOf = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : null);
const receiptPath = (staging: string, block: number) => `${blockPath(staging, block)}.done`;
const pulsePath = (staging: string, task: number) => join(staging, `task-${task}`);

export interface Share extends Launch {
  origin: Origin;
  folder: string;
  emit: TraceListener;
  signal: AbortSignal;
  silence?: number;
}

async function collectBlocks(
  staging: string,
  count: number,
  { tasks, signal, silence = SILENCE_MILLISECONDS }: Share,
): Promise<BlockInfo[]> {
  const blocks: BlockInfo[] = [];
  const pulses = new Map<number, { text: string | null; since: number }>();
  for (let block = 0; block < count; ) {
    const receipt = textOf(receiptPath(staging, block));
    if (receipt) {
      blocks[block++] = JSON.parse(receipt);
      continue;
    }
    const task = block % tasks;
    const text = textOf(pulsePath(staging, task));
    const last = pulses.get(task);
    if (last?.text !== text) pulses.set(task, { text, since: Date.now() });
    else if (Date.now() - last.since > silence) {
      throw new InputError(
        `Task ${task} stopped before its share was indexed; run the same command again, which does only what is missing.`,
      );
    }
    await sleep(POLL_MILLISECONDS, null, { signal });
  }
  return blocks;
}

function indexShare(staging: string, { origin, task, tasks, emit, signal }: Share): Promise<Manifest> {
  return builderOf(origin)({
    folder: { path: staging, trusted: true, held: {} },
    mayHold: false,
    // The pulse needs this thread.
    inline: false,
    signal,
    skip: (block) => block % tasks !== task || existsSync(receiptPath(staging, block)),
    emit(event) {
      if (event.type === 'block') {
        const path = receiptPath(staging, event.index);
        writeFileSync(`${path}.part`, JSON.stringify(event.block));
        renameSync(`${path}.part`, path);
      } else if (task === 0) emit(event);
    },
  });
}

/** One task's part in writing an index. Task 0 returns once the whole index is in place. */
export async function writeIndexTogether(share: Share): Promise<void> {
  const target = resolve(share.folder);
  const { id } = share.origin.identity;
  const staging = `${target}.${id.slice(0, 8)}.part`;
  // A task with nothing left to do may start only after the others have finished.
  const isDone = () => isIndexFolder(target) && textOf(join(target, SOURCE_ID)) === id;
  if (isDone()) return;
  checkIndexTarget(target);
  mkdirSync(staging, { recursive: true });
  const pulse = setInterval(
    () => existsSync(staging) && writeFileSync(pulsePath(staging, share.task), String(Date.now())),
    PULSE_MILLISECONDS,
  );
  try {
    const manifest = await indexShare(staging, share);
    if (share.task !== 0) return;
    writeManifest(
      staging,
      encodeManifest({ ...manifest, blocks: await collectBlocks(staging, manifest.plans.length, share) }),
    );
    writeFileSync(join(staging, SOURCE_ID), id);
    checkIndexTarget(target);
    rmSync(target, { recursive: true, force: true });
    renameSync(staging, target);
    for (const name of diskFiles.list(target)) if (!isIndexFile(name)) remove(join(target, name));
  } catch (error) {
    if (!isDone()) throw error;
  } finally {
    clearInterval(pulse);
    if (isDone()) remove(staging);
  }
}
