export class Listeners<Values extends unknown[]> {
  private readonly listeners = new Set<(...values: Values) => void>();

  /** Returns a function that unsubscribes. */
  readonly add = (listener: (...values: Values) => void): (() => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  readonly emit = (...values: Values): void => {
    for (const listener of [...this.listeners]) listener(...values);
  };
}

/** Requests to open traces. One that comes before anybody listens is kept for the first who does. */
export class OpenRequests {
  private readonly listeners = new Listeners<[paths: string[]]>();
  private isHeard = false;
  private waiting: string[] = [];

  readonly add = (listener: (paths: string[]) => void): (() => void) => {
    const remove = this.listeners.add(listener);
    this.isHeard = true;
    this.emit(this.waiting.splice(0));
    return remove;
  };

  readonly emit = (paths: string[]): void => {
    if (!this.isHeard) this.waiting = [...paths];
    else if (paths.length > 0) this.listeners.emit(paths);
  };
}
