import type { Stored, Workspace } from '../../shared/user-data/service';
import { host, messageOf, notify } from '../store/app-store';

const SAVE_DELAY = 300;
const pending = new Map<() => unknown, number>();
const reported = new Set<string>();

/** Saving is tried again and again, and one notice of each trouble is enough. */
function reportOnce(message: string): void {
  if (!reported.has(message)) notify(message, 'error');
  reported.add(message);
}

export function reportProblem<Value>({ value, problem }: Stored<Value>): Value {
  if (problem) reportOnce(problem);
  return value;
}

/** For saving that the user did not ask for. */
export async function inBackground(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    reportOnce(`Not saved: ${messageOf(error)}`);
  }
}

/** Runs `save` shortly, and once however often it is asked for until then. */
export function saveSoon(save: () => unknown): void {
  if (!pending.has(save)) pending.set(save, window.setTimeout(saveNow, SAVE_DELAY));
}

export function saveNow(): void {
  for (const [save, timer] of pending) {
    clearTimeout(timer);
    pending.delete(save);
    inBackground(save);
  }
}

addEventListener('beforeunload', saveNow);

let unsaved: Partial<Workspace> = {};

function writeWorkspace(): Promise<void> {
  const change = unsaved;
  unsaved = {};
  return host.userData.changeWorkspace(change);
}

export function saveWorkspace(change: Partial<Workspace>): void {
  unsaved = { ...unsaved, ...change };
  saveSoon(writeWorkspace);
}
