import { hostname } from 'node:os';
import { hasCode } from './disk-files';

// What a killed process leaves behind is named HOST@PID@TIME-COUNT, so that a later one can tell whose it was.

const TAG = /^(.+)@(\d+)@(\d+)-\d+$/;
/** No write takes this long. */
const DAY = 86_400_000;

let count = 0;

export const newProcessTag = () => `${hostname()}@${process.pid}@${Date.now()}-${count++}`;

/** The tag in a name that consists of `prefix` and a tag, or null. */
export function tagIn(name: string, prefix: string): string | null {
  const tag = name.slice(prefix.length);
  return name.startsWith(prefix) && TAG.test(tag) ? tag : null;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** A cluster's nodes share folders, and only its age tells that another node's process has gone. */
export function hasEnded(tag: string): boolean {
  const [, host, pid, started] = TAG.exec(tag) ?? [];
  return host === hostname() ? !isRunning(Number(pid)) : Date.now() - Number(started) > DAY;
}
