import { textOf } from '../format';
import type { ByteWindow } from './byte-window';
import * as json from './json';

// Walking a JSON file that does not fit in memory.

/** Skips white space and commas. 0 at the end of the file. */
export async function nextByte(window: ByteWindow): Promise<number> {
  for (; await window.ensure(1); window.at++) {
    const byte = window.bytes[window.at];
    if (byte > json.SPACE && byte !== json.COMMA) return byte;
  }
  return 0;
}

export async function preview(window: ByteWindow, length: number): Promise<string> {
  await window.ensure(length);
  return textOf(window.bytes.subarray(window.at, Math.min(window.end, window.at + length)));
}

const PREVIEW_BYTES = 1024;

/** Goes past a key and its colon, and gives the key with the start of its value. Null if no key comes next. */
export async function readKey(window: ByteWindow): Promise<[key: string, value: string] | null> {
  const [, key, value] = /^"([^"]*)"\s*:\s*(.*)/s.exec(await preview(window, PREVIEW_BYTES)) ?? [];
  if (key === undefined) return null;
  window.at = window.bytes.indexOf(json.COLON, window.bytes.indexOf(json.QUOTE, window.at + 1)) + 1;
  return [key, value];
}

/** A value of any size, such as a kernel's whole trace in one string. False if the file ends first. */
export async function skipLongValue(window: ByteWindow): Promise<boolean> {
  let [depth, inString, isEscaped] = [0, false, false];
  do {
    for (const { bytes, end } = window; window.at < end; window.at++) {
      const byte = bytes[window.at];
      if (isEscaped) isEscaped = false;
      else if (byte === json.QUOTE) inString = !inString;
      else if (inString) isEscaped = byte === json.BACKSLASH;
      else if (byte === json.OPEN_OBJECT || byte === json.OPEN_ARRAY) depth++;
      else if (byte === json.CLOSE_OBJECT || byte === json.CLOSE_ARRAY) {
        if (depth-- === 0) return true;
      } else if (byte === json.COMMA && depth === 0) return true;
    }
  } while (await window.more());
  return false;
}
