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
  private storing = Promise.resolve();
  /** The worker answers and posts pictures in order, so one that overtakes an answer is for an earlier request. */
  private unansweredRequests = 0;

  constructor(warn: (message: string) => void) {
    this.thread.onerror = ({ message }) => warn(`The timeline cannot be drawn: ${message}`);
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
    this.isCurrent = false;
    this.unansweredRequests++;
    this.worker.show(changed, changes<View>(request.view, this.request?.view)).then(() => this.unansweredRequests--);
    this.request = request;
  }

  /** Call it when a picture is on the screen. */
  onShown({ isWhole, isFinal }: Picture): void {
    if (isWhole) this.mark('first-picture');
    if (isWhole && isFinal) this.mark('analysed');
  }

  /** One at a time, or two would copy the same chunks and count them twice. */
  storeTrace(wholly: boolean): void {
    this.storing = this.storing.then(() => this.worker.store(wholly)).then(() => this.mark('stored'));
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
