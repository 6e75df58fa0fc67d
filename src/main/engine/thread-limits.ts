import { readFileSync } from 'node:fs';
import type { ResourceLimits } from 'node:worker_threads';
import { orElse } from '../disk/housekeeping';

const MIB = 2 ** 20;
/** V8 reserves up to 512 MiB of addresses for each thread's machine code, of which ours fills a few. */
const CODE_MIB = 32;
/** The addresses that a thread takes before it holds any data: its code, stack and heap, and glibc's 64 MiB arena. */
const THREAD_BYTES = 160 * MIB;
/** The rest is for the trace, and for the arenas of Node's own threads. */
const SHARE_FOR_THREADS = 1 / 3;

export interface ThreadLimits {
  /** 0 if all must run on the calling thread. */
  most: number;
  resourceLimits?: ResourceLimits;
}

/** What `ulimit -v` still allows, in bytes. Only Linux enforces it. */
export function freeAddressSpace(): number {
  const numberIn = (file: string, pattern: RegExp) =>
    Number(pattern.exec(orElse('', () => readFileSync(`/proc/self/${file}`, 'utf8')))?.[1]);
  const limit = numberIn('limits', /^Max address space +(\d+)/m);
  return limit ? limit - 1024 * numberIn('status', /^VmSize:\s+(\d+)/m) : Infinity;
}

/** V8 ends the whole process if a new thread finds no room, so the threads must fit from the start. */
export function threadLimits(freeBytes: number): ThreadLimits {
  if (freeBytes === Infinity) return { most: Infinity };
  return {
    most: Math.max(0, Math.floor((freeBytes * SHARE_FOR_THREADS) / THREAD_BYTES)),
    resourceLimits: { codeRangeSizeMb: CODE_MIB },
  };
}
