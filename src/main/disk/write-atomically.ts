import { closeSync, mkdirSync, openSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { open, realpath, rename, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { Output } from '../../shared/convert/output';
import { namesIn, remove, removeIfEmpty } from './housekeeping';
import { hasEnded, newProcessTag, tagIn } from './process-tag';

// FOLDER/.idlewave-TAG/new/   what is being written
//                      old/   what that replaces, once it is whole

const HIDDEN = '.idlewave-';

export function outputTo(folder: string): Output {
  const folders = new Set<string>();
  return (name) => {
    const path = join(folder, name);
    if (!folders.has(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    folders.add(dirname(path));
    const descriptor = openSync(path, 'wx');
    return { append: (bytes) => writeFileSync(descriptor, bytes), close: () => closeSync(descriptor) };
  };
}

/** One that was left in the middle of the exchange stays: it holds the only copy of both versions. */
function discard(hidden: string): void {
  if (['old', 'new'].some((part) => namesIn(join(hidden, part)).length === 0)) remove(hidden);
}

/** Lends an empty folder inside `folder`, and clears away those that killed processes left there. */
async function withStaging(folder: string, use: (staging: string) => Promise<void>): Promise<void> {
  for (const name of namesIn(folder)) {
    const tag = tagIn(name, HIDDEN);
    if (tag && hasEnded(tag)) discard(join(folder, name));
  }
  const hidden = join(folder, HIDDEN + newProcessTag());
  mkdirSync(hidden, { mode: 0o700 });
  try {
    mkdirSync(join(hidden, 'new'));
    await use(join(hidden, 'new'));
  } finally {
    discard(hidden);
  }
}

function moveAllOrNone(moves: [from: string, to: string][]): void {
  let moved = 0;
  try {
    for (; moved < moves.length; moved++) renameSync(...moves[moved]);
  } catch (error) {
    for (const [from, to] of moves.slice(0, moved).reverse()) renameSync(to, from);
    throw error;
  }
}

/**
 * Lets `fill` write into a hidden folder, then moves what it wrote into `folder`, in the order of `names`. What was
 * there under any of those names goes only then, so a failure leaves everything as it was.
 */
export async function writeAtomically(
  given: string,
  names: string[],
  fill: (staging: string) => Promise<void> | void,
): Promise<void> {
  const folder = resolve(given);
  const created = mkdirSync(folder, { recursive: true });
  try {
    await withStaging(folder, async (staging) => {
      await fill(staging);
      const old = join(dirname(staging), 'old');
      mkdirSync(old);
      const moves = (from: string, to: string) => {
        const present = new Set(readdirSync(from));
        return names
          .filter((name) => present.has(name))
          .map((name): [string, string] => [join(from, name), join(to, name)]);
      };
      moveAllOrNone([...moves(folder, old).reverse(), ...moves(staging, folder)]);
    });
  } catch (error) {
    // Others may have put files into the new folders meanwhile.
    for (let made = folder; created && made.length >= created.length; made = dirname(made)) removeIfEmpty(made);
    throw error;
  }
}

/** The file is always there, as it was or with all of the content. It keeps its mode, and a link to it stays a link. */
export async function replaceFile(given: string, content: string | Uint8Array, mode?: number): Promise<void> {
  const path = await realpath(given).catch(() => given);
  const kept = mode ?? (await stat(path).catch(() => null))?.mode;
  try {
    await withStaging(dirname(path), async (staging) => {
      const unfinished = join(staging, basename(path));
      const file = await open(unfinished, 'wx');
      try {
        // A memory stick or a Windows share has no modes.
        if (kept !== undefined) await file.chmod(kept).catch(() => {});
        await file.writeFile(content);
        await file.sync();
      } finally {
        await file.close();
      }
      await rename(unfinished, path);
    });
  } catch (error) {
    throw Object.assign(error as Error, { path: given });
  }
}
