import { create } from 'zustand';
import type { Edit } from '../../shared/user-data/edits';
import type { Stored, TraceKey, Workspace } from '../../shared/user-data/service';
import { despiteResets } from '../host/resets';
import { host, messageOf, notify } from '../store/app-store';
import { Outbox } from './outbox';

const SAVE_DELAY = 300;
const RETRY_DELAY = 2000;
/** A tunnel can die without a sign. A busy engine answers sooner than this. */
const OVERDUE_DELAY = 5000;

interface Unsaved {
  edits: Edit[];
  /** Why the engine refused one. */
  failure: string | null;
  isOverdue: boolean;
  /** Whether the browser keeps them when the page is closed. */
  outlivesPage: boolean;
}

export const useUnsaved = create<Unsaved>(() => ({ edits: [], failure: null, isOverdue: false, outlivesPage: true }));

function browserStorage(): Storage | null {
  try {
    return localStorage;
  } catch {
    // The user has forbidden it.
    return null;
  }
}

let oldest: unknown;
let overdueTimer: number | undefined;
let retryTimer: number | undefined;

const outbox: Outbox = new Outbox({
  storage: browserStorage(),
  send: ({ method, parameters }) =>
    despiteResets(host, () => Reflect.apply(host.userData[method], host.userData, parameters)),
  onChange() {
    const { waiting, failure, outlivesPage } = outbox;
    useUnsaved.setState({
      edits: waiting.map(({ edit }) => edit),
      failure: failure === null ? null : messageOf(failure),
      outlivesPage,
    });
    clearTimeout(retryTimer);
    if (waiting.length > 0) retryTimer = window.setTimeout(send, RETRY_DELAY);
    if (waiting[0] === oldest) return;
    oldest = waiting[0];
    clearTimeout(overdueTimer);
    useUnsaved.setState({ isOverdue: false });
    if (oldest) overdueTimer = window.setTimeout(() => useUnsaved.setState({ isOverdue: true }), OVERDUE_DELAY);
  },
});

const send = () => outbox.send();
export const waitingEdits = () => [...outbox.waiting];
export const discardUnsaved = () => outbox.discard();

const pending = new Map<() => unknown, number>();

/** Runs `action` shortly, and once however often it is asked for until then. */
export function saveSoon(action: () => unknown): void {
  if (!pending.has(action)) pending.set(action, window.setTimeout(saveNow, SAVE_DELAY));
}

export function saveNow(): void {
  // What an action asks to save is sent in the same round.
  for (const [action, timer] of pending) {
    clearTimeout(timer);
    pending.delete(action);
    action();
  }
}

/** Every change of the user's data goes through here. It is kept, and tried again, until the engine has it. */
export function save(edit: Edit): void {
  outbox.add(edit);
  saveSoon(send);
}

export function saveWorkspace(change: Partial<Workspace>): void {
  save({ method: 'changeWorkspace', parameters: [change] });
}

let leftoversSent: Promise<unknown> = Promise.resolve();

/** Sends what earlier pages could not, now and whenever the user comes back from another. */
export function startSaving(): void {
  const sendLeftovers = async () => {
    outbox.folderId ??= await despiteResets(host, () => host.userData.folderId());
    outbox.adopt();
    await send();
  };
  const first = sendLeftovers().catch(() => {});
  // Mostly there are none, and the start need not wait.
  if (outbox.hasLeftovers) leftoversSent = first;
  addEventListener('focus', () => sendLeftovers().catch(() => {}));
  addEventListener('beforeunload', (event) => {
    const { isOverdue, failure } = useUnsaved.getState();
    saveNow();
    outbox.sendAllAtOnce();
    if (!host.desktop && !outbox.outlivesPage && (isOverdue || failure)) event.preventDefault();
  });
}

/** Reads user data, once what an earlier page left unsaved is in it, and this page's edits of the trace with `key`. */
export async function readSaved<Result>(read: () => Promise<Result>, key?: TraceKey): Promise<Result> {
  await leftoversSent;
  if (key) await outbox.send(key);
  return despiteResets(host, read);
}

const reported = new Set<string>();

/** A file is read again and again, and one notice of its trouble is enough. */
export function reportProblem<Value>({ value, problem }: Stored<Value>): Value {
  if (problem && !reported.has(problem)) notify(problem, 'error');
  if (problem) reported.add(problem);
  return value;
}
