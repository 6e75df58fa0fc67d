import { type BirpcReturn, createBirpc } from 'birpc';
import { createStore } from 'zustand';
import type { Handle } from '../../shared/rpc/protocol';
import type { Overview } from '../../shared/scene/overview';
import type { SceneRequest } from '../../shared/scene/scene';
import type { View } from '../../shared/view/view';
import type { Channel } from '../host/host';
import type { Drawn, Picture, WindowService, WorkerService } from './worker/service';

function changes<Fields extends object>(now: Fields, before: Fields | undefined): Partial<Fields> {
  const changed = Object.entries(now).filter(([name, value]) => value !== before?.[name as keyof Fields]);
  return Object.fromEntries(changed) as Partial<Fields>;
}

/** The window's end of the worker that stores a trace's chunks and makes its pictures. */
export class Pictures {
  readonly latest = createStore<{ picture: Picture | null; overview: Overview | null }>(() => ({
    picture: null,
    overview: null,
  }));
  readonly worker: BirpcReturn<WorkerService, WindowService>;
  /** The latest picture was painted for the latest request. */
  isCurrent = false;
  private readonly thread = new Worker(new URL('./worker/main.ts', import.meta.url), { type: 'module' });
  private readonly marks = new Set<string>();
  private channel: Channel | undefined;
  private request: SceneRequest | undefined;
  private readonly awaitingSharp = new Set<() => void>();
  private isSharp = false;
  /** Settles if the worker fails. */
  private readonly failure: Promise<undefined>;
  /** The worker answers and posts pictures in order, so one that overtakes an answer is for an earlier request. */
  private unansweredRequests = 0;

  constructor(warn: (message: string) => void) {
    this.failure = new Promise((resolve) => {
      this.thread.onerror = ({ message }) => resolve(void warn(`The timeline cannot be drawn: ${message}`));
    });
    this.worker = createBirpc<WorkerService, WindowService>(
      { warn },
      {
        post: (message) => this.thread.postMessage(message),
        on: (receive) => {
          this.thread.onmessage = ({ data }: MessageEvent<{ drawn?: Drawn }>) =>
            data.drawn ? this.onDrawn(data.drawn) : receive(data);
        },
        timeout: -1,
      },
    );
  }

  connect(channel: Channel, handle: Handle): void {
    this.channel?.close();
    this.channel = channel;
    this.thread.postMessage({ connect: handle }, [channel.port]);
  }

  /** Sends only what changed, since a list of ranks can be long and a gesture asks on every frame. */
  show(request: SceneRequest): void {
    const { view, ...changed } = changes(request, this.request);
    if (!view && Object.keys(changed).length === 0) return;
    this.isCurrent = this.isSharp = false;
    this.unansweredRequests++;
    this.worker.show(changed, changes<View>(request.view, this.request?.view)).then(() => this.unansweredRequests--);
    this.request = request;
  }

  /** Call it when a picture is on the screen. Returns whether it is the last one for the present view. */
  onShown({ isWhole, isFinal, isCoarse }: Picture): boolean {
    if (isWhole) this.mark('first-picture');
    if (isWhole && isFinal) this.mark('analysed');
    this.isSharp = this.isCurrent && isFinal && !isCoarse;
    if (this.isSharp) for (const resume of this.awaitingSharp) resume();
    return this.isSharp;
  }

  /** For work that would slow the timeline down. It resolves once the picture is sharp, or after so long. */
  whenSharp(mostMilliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      if (this.isSharp) return resolve();
      const timer = setTimeout(() => resume(), mostMilliseconds);
      const resume = () => {
        clearTimeout(timer);
        this.awaitingSharp.delete(resume);
        // In a task of its own, so that the frame is not held up.
        setTimeout(resolve);
      };
      this.awaitingSharp.add(resume);
    });
  }

  /** The answer that is stored under a key, or else that of `ask`, which is then stored. */
  async lasting<Answer>(key: string, ask: () => Promise<Answer>): Promise<Answer> {
    const stored = await Promise.race([this.worker.recall(key), this.failure]);
    if (stored !== undefined) return stored as Answer;
    const answer = await ask();
    this.worker.remember(key, answer);
    return answer;
  }

  storeTrace(ahead: boolean): void {
    this.worker.store(ahead).then(() => this.mark('stored'));
  }

  close(): void {
    this.thread.terminate();
    this.channel?.close();
  }

  private onDrawn(drawn: Drawn): void {
    if (drawn.picture) this.isCurrent = this.unansweredRequests === 0;
    this.latest.setState(drawn);
  }

  private mark(name: string): void {
    if (!this.marks.has(name)) performance.mark(`idlewave:${name}`);
    this.marks.add(name);
  }
}
