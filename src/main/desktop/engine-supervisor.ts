import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { MessageChannelMain, type UtilityProcess, utilityProcess, type WebContents } from 'electron';
import { ENGINE_PORT } from '../../shared/rpc/desktop-bridge';
import { engineProcessFile } from '../backend/installation';

const STOP_MILLISECONDS = 3000;

/** Keeps an engine process for the window, and starts another when one is asked for after a crash. */
export class EngineSupervisor {
  private process: UtilityProcess | null = null;
  private stopping = false;

  constructor(
    private readonly profileFolder: string | null,
    private readonly onCrash: () => void,
  ) {}

  start(): UtilityProcess {
    this.process ??= utilityProcess
      .fork(engineProcessFile, this.profileFolder ? [this.profileFolder] : [], { serviceName: 'idlewave engine' })
      .once('exit', () => {
        this.process = null;
        if (!this.stopping) this.onCrash();
      });
    return this.process;
  }

  /** Lets the engine start on traces while the window that will show them is still loading. */
  openAhead(paths: string[]): void {
    for (const path of paths) this.start().postMessage({ openAhead: path });
  }

  /** Joins a page to the engine directly, so that no chunk passes through this process. */
  connect(page: WebContents): void {
    const { port1, port2 } = new MessageChannelMain();
    this.start().postMessage('connect', [port1]);
    page.postMessage(ENGINE_PORT, null, [port2]);
  }

  /** Gives the engine a moment to finish saving and to remove an unfinished index. */
  async stop(): Promise<void> {
    this.stopping = true;
    if (!this.process) return;
    this.process.postMessage('stop');
    await Promise.race([once(this.process, 'exit'), setTimeout(STOP_MILLISECONDS)]);
  }
}
