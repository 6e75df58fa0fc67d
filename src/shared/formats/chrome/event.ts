import { NONE } from '../../trace/definitions';
import { Decimal } from '../bytes/decimal';
import {
  CLOSE_OBJECT,
  COLON,
  COMMA,
  OPEN_OBJECT,
  QUOTE,
  SPACE,
  skipSpace,
  skipString,
  skipValue,
  unescapeString,
} from '../bytes/json';
import { type NameId, Names } from '../bytes/names';

// The first four bytes of a key and its closing quote, as a little-endian word.
const [PH, TS, ID, BP] = [0x226870, 0x227374, 0x226469, 0x227062];
const [PID, TID, DUR, CAT, ID2] = [0x22646970, 0x22646974, 0x22727564, 0x22746163, 0x22326469];
const [NAME, ARGS] = [0x656d616e, 0x73677261];
const LOWER_T = 116;

/** A pid or tid that is text, or has too many digits for a double, is this number minus its name. */
const TEXT_IDS = -(2 ** 40);

/** The fields of the trace event that was read last. Positions are in the window, and NONE if the field is missing. */
export class TraceEvent {
  readonly names = new Names(unescapeString);
  /** Numbered apart, since `names` may be filled on another thread. */
  readonly argumentNames = new Names(unescapeString);
  /** The code of its letter, or 0. */
  phase = 0;
  name: NameId = NONE;
  category: NameId = NONE;
  pid = 0;
  tid = 0;
  readonly time = new Decimal();
  readonly duration = new Decimal();
  argumentsAt = NONE;
  /** Where the values of `id` or `id2`, `bind_id` and `scope` start. */
  idAt = NONE;
  bindIdAt = NONE;
  scopeAt = NONE;
  bindsToEnclosing = false;
  flowsIn = false;
  flowsOut = false;
  /** The code of the letter in `s`. */
  instantScope = 0;
  window!: { bytes: Uint8Array; view: DataView };
  private readonly number = new Decimal();
  private lastId = 0;

  /** Reads the object that opens at `from`. Returns as the scanners of json.ts do. */
  read(from: number): number {
    const { bytes, view } = this.window;
    this.phase = this.pid = this.tid = this.instantScope = 0;
    this.name = this.category = this.argumentsAt = this.idAt = this.bindIdAt = this.scopeAt = NONE;
    this.time.whole = this.duration.whole = Number.NaN;
    this.bindsToEnclosing = this.flowsIn = this.flowsOut = false;
    for (let at = from + 1; ; at++) {
      if (bytes[at] !== QUOTE) {
        at = skipSpace(bytes, at);
        if (bytes[at] !== QUOTE) return bytes[at] === CLOSE_OBJECT ? at + 1 : ~at;
      }
      const keyAt = at + 1;
      let key = view.getInt32(keyAt, true);
      if (key === NAME || key === ARGS) {
        at += 6;
        if (bytes[keyAt + 4] !== QUOTE) key = 0;
      } else if (key === PID || key === TID || key === DUR || key === CAT || key === ID2) at += 5;
      else {
        key &= 0xffffff;
        at += 4;
        if (key !== PH && key !== TS && key !== ID && key !== BP) key = 0;
      }
      if (key === 0) at = skipString(bytes, view, keyAt);
      if (at < 0) return at;
      const keyEnd = at - 1;
      if (bytes[at] !== COLON) at = skipSpace(bytes, at);
      if (bytes[at] !== COLON) return ~at;
      const valueAt = bytes[at + 1] > SPACE ? at + 1 : skipSpace(bytes, at + 1);
      const isText = bytes[valueAt] === QUOTE;

      if (key === TS || key === DUR) {
        const number = key === TS ? this.time : this.duration;
        at = number.read(bytes, view, isText ? valueAt + 1 : valueAt);
        if (isText || at === valueAt) at = skipValue(bytes, view, valueAt);
      } else if (key === PID || key === TID) {
        at = this.readId(valueAt, isText);
        if (key === PID) this.pid = this.lastId;
        else this.tid = this.lastId;
      } else if (key === PH && isText && bytes[valueAt + 2] === QUOTE) {
        this.phase = bytes[valueAt + 1];
        at = valueAt + 3;
      } else if (isText) {
        at = skipString(bytes, view, valueAt + 1);
        if (at < 0) return at;
        if (key === NAME) this.name = this.names.id(view, valueAt + 1, at - 1);
        else if (key === CAT) this.category = this.names.id(view, valueAt + 1, at - 1);
        else this.noteRareField(key, keyAt, keyEnd, valueAt);
      } else {
        at = skipValue(bytes, view, valueAt);
        if (key !== ARGS) this.noteRareField(key, keyAt, keyEnd, valueAt);
        else if (bytes[valueAt] === OPEN_OBJECT) this.argumentsAt = valueAt;
      }
      if (at < 0) return at;
      if (bytes[at] === COMMA) continue;
      at = skipSpace(bytes, at);
      if (bytes[at] !== COMMA) return bytes[at] === CLOSE_OBJECT ? at + 1 : ~at;
    }
  }

  text(name: NameId): string {
    return name === NONE ? '' : this.names.texts[name];
  }

  /** A pid or tid as the file has it. */
  textOfId(id: number): string {
    return id <= TEXT_IDS ? (this.names.texts[TEXT_IDS - id] ?? String(id)) : String(id);
  }

  /** Calls `use` with each argument's name, and where its value starts and ends. */
  forEachArgument(use: (name: NameId, from: number, to: number) => void): void {
    if (this.argumentsAt === NONE) return;
    const { bytes, view } = this.window;
    for (let at = this.argumentsAt; at === this.argumentsAt || bytes[at] === COMMA; ) {
      const keyAt = skipSpace(bytes, at + 1);
      if (bytes[keyAt] !== QUOTE) return;
      const keyEnd = skipString(bytes, view, keyAt + 1);
      const colon = keyEnd < 0 ? keyAt : skipSpace(bytes, keyEnd);
      if (bytes[colon] !== COLON) return;
      const from = skipSpace(bytes, colon + 1);
      const to = skipValue(bytes, view, from);
      if (to < 0) return;
      use(this.argumentNames.id(view, keyAt + 1, keyEnd - 1), from, to);
      at = skipSpace(bytes, to);
    }
  }

  /** The argument with a name of plain letters, or NaN. Faster than visiting them all. */
  numberNamed(name: string): number {
    if (this.argumentsAt === NONE) return Number.NaN;
    const { bytes, view } = this.window;
    for (let at = this.argumentsAt; at === this.argumentsAt || bytes[at] === COMMA; ) {
      const keyAt = skipSpace(bytes, at + 1);
      const keyEnd = bytes[keyAt] === QUOTE ? skipString(bytes, view, keyAt + 1) : NONE;
      if (keyEnd < 0) break;
      const from = skipSpace(bytes, skipSpace(bytes, keyEnd) + 1);
      const to = skipValue(bytes, view, from);
      if (to < 0) break;
      if (spells(bytes, keyAt + 1, keyEnd - 1, name)) return this.numberAt(from, to);
      at = skipSpace(bytes, to);
    }
    return Number.NaN;
  }

  /** NaN unless the value is a number, quoted or not. */
  numberAt(from: number, to: number): number {
    const { bytes, view } = this.window;
    const quote = Number(bytes[from] === QUOTE);
    return this.number.read(bytes, view, from + quote) === to - quote ? this.number.value : Number.NaN;
  }

  textAt(from: number, to: number): string {
    const quote = Number(this.window.bytes[from] === QUOTE);
    return unescapeString(decoder.decode(this.window.bytes.subarray(from + quote, to - quote)));
  }

  /** For the rare events whose arguments are all wanted. */
  argumentsByName(): Map<string, string> {
    const found = new Map<string, string>();
    this.forEachArgument((name, from, to) => found.set(this.argumentNames.texts[name], this.textAt(from, to)));
    return found;
  }

  private readId(from: number, isText: boolean): number {
    const { bytes, view } = this.window;
    let at = from;
    let id = 0;
    for (let digit = bytes[at] - 48; digit >>> 0 < 10; digit = bytes[++at] - 48) id = id * 10 + digit;
    if (at === from || bytes[at] === 46 || id > Number.MAX_SAFE_INTEGER) {
      at = skipValue(bytes, view, from);
      if (at < 0) return at;
      id = this.numberAt(from, at);
      if (Number.isNaN(id) && !isText) id = 0;
      else if (!(id > TEXT_IDS && id <= Number.MAX_SAFE_INTEGER))
        id = TEXT_IDS - this.names.id(view, from + Number(isText), at - Number(isText));
    }
    this.lastId = id;
    return at;
  }

  private noteRareField(key: number, keyAt: number, keyEnd: number, valueAt: number): void {
    const { bytes } = this.window;
    if (key === ID || key === ID2) this.idAt = valueAt;
    else if (key === BP) this.bindsToEnclosing = true;
    if (key !== 0) return;
    const is = (name: string) => spells(bytes, keyAt, keyEnd, name);
    if (is('s')) this.instantScope = bytes[valueAt + 1];
    else if (is('scope')) this.scopeAt = valueAt;
    else if (is('bind_id')) this.bindIdAt = valueAt;
    else if (is('flow_in')) this.flowsIn = bytes[valueAt] === LOWER_T;
    else if (is('flow_out')) this.flowsOut = bytes[valueAt] === LOWER_T;
  }
}

function spells(bytes: Uint8Array, from: number, to: number, name: string): boolean {
  if (to - from !== name.length) return false;
  for (let at = 0; at < name.length; at++) if (bytes[from + at] !== name.charCodeAt(at)) return false;
  return true;
}

const decoder = new TextDecoder();
