import type { ByteWindow } from '../bytes/byte-window';
import * as json from '../bytes/json';
import { nextByte, readKey, skipLongValue } from '../bytes/json-stream';

/** Reads the value that comes next. False if the file ends within it, or makes no more sense. */
export type Step = () => Promise<boolean>;

const decoder = new TextDecoder();

/** Makes the steps that visit the wanted parts of a JSON file, and skip the others. */
export class Walker {
  constructor(
    private readonly window: ByteWindow,
    private readonly onDamage: () => void,
  ) {}

  object(stepOf: (key: string) => Step | undefined): Step {
    return this.container(json.OPEN_OBJECT, async () => {
      const [key] = (await readKey(this.window)) ?? [];
      return key !== undefined && (stepOf(key)?.() ?? skipLongValue(this.window));
    });
  }

  list(step: Step): Step {
    return this.container(json.OPEN_ARRAY, step);
  }

  /** An object that is small enough to be parsed whole. */
  record<Record>(use: (record: Record) => void): Step {
    const { window } = this;
    return async () => {
      if ((await nextByte(window)) !== json.OPEN_OBJECT) return false;
      for (;;) {
        const end = json.skipValue(window.bytes, window.view, window.at);
        if (end >= 0) return this.parse(end, use);
        if (~end < window.end || !(await window.more())) return false;
      }
    };
  }

  records<Record>(use: (record: Record) => void): Step {
    const { window } = this;
    const first = this.record(use);
    return this.list(async () => {
      if (!(await first())) return false;
      // Those that are in memory need no waiting.
      while (window.bytes[window.at] === json.COMMA && window.bytes[window.at + 1] === json.OPEN_OBJECT) {
        const end = json.skipValue(window.bytes, window.view, ++window.at);
        if (end < 0) break;
        this.parse(end, use);
      }
      return true;
    });
  }

  private parse<Record>(end: number, use: (record: Record) => void): true {
    const { window } = this;
    let record: Record | undefined;
    try {
      record = JSON.parse(decoder.decode(window.bytes.subarray(window.at, end)));
    } catch {
      this.onDamage();
    }
    window.at = end;
    if (record) use(record);
    return true;
  }

  private container(opening: number, step: Step): Step {
    const { window } = this;
    const closing = opening === json.OPEN_OBJECT ? json.CLOSE_OBJECT : json.CLOSE_ARRAY;
    return async () => {
      if ((await nextByte(window)) !== opening) return false;
      window.at++;
      while ((await nextByte(window)) !== closing) if (!(await step())) return false;
      window.at++;
      return true;
    };
  }
}
