import type { AnalysisOptions } from '../../../shared/analysis/options';
import type { ChunkKey } from '../../../shared/index/chunk-key';
import type { Question } from '../../../shared/query/timeline/question';
import { createPeer, type Peer, remoteService } from '../../../shared/rpc/peer';
import { type Handle, TRACE_CLOSED, type TraceService } from '../../../shared/rpc/protocol';
import type { DrawingWork } from '../../../shared/scene/source';

interface Connection {
  peer: Peer;
  engine: TraceService;
  handle: Handle;
}

/** The worker's own way to the engine, so that tiles never pass through the thread that draws. */
export class EngineChannel {
  private connection: Connection | undefined;
  private waiting: (() => void)[] = [];

  /** The window calls it each time that it has opened the trace. What was under way is asked again. */
  connect(port: MessagePort, handle: Handle): void {
    const previous = this.connection;
    const peer = createPeer({}, (message) => port.postMessage(message));
    port.onmessage = ({ data }) => peer.receive(data);
    this.connection = { peer, handle, engine: remoteService((name, words) => peer.call('engine', name, words)) };
    previous?.peer.close(new Error(TRACE_CLOSED));
    for (const resume of this.waiting.splice(0)) resume();
  }

  chunks(keys: ChunkKey[]): Promise<Uint8Array[]> {
    return this.ask(({ engine, handle }) => engine.chunks(handle, keys));
  }

  answers(name: DrawingWork, questions: Question[], options: AnalysisOptions): Promise<unknown[]> {
    return this.ask(({ engine, handle }) => engine.answersToDraw(handle, name, questions, options));
  }

  private async ask<Result>(call: (connection: Connection) => Promise<Result>): Promise<Result> {
    for (;;) {
      const { connection } = this;
      try {
        if (connection) return await call(connection);
      } catch (error) {
        if ((error as Error).message !== TRACE_CLOSED) throw error;
      }
      if (connection === this.connection) await new Promise<void>((resume) => this.waiting.push(resume));
    }
  }
}
