import { InputError } from '../../input-error';
import { checkLimit } from '../../trace/limits';
import { type ByteWindow, NEWLINE, withWindow } from '../bytes/byte-window';
import { baseName, type Files, type Format, HEAD_BYTES, textOf } from '../format';
import { Draft } from '../sorting/draft';
import { finishDraft, type SortedPlan } from '../sorting/finish-draft';
import { sortedReader } from '../sorting/sorted-reader';
import { Header } from './header';
import { type Labels, parseLabels } from './labels';
import { Meanings } from './meanings';
import { type Fault, ParaverRecords } from './records';

const [SPACE, MINUS, ZERO, COLON] = [32, 45, 48, 58];
const MOST_NUMBERS = 1 << 14;

/** The colon-separated numbers of a line. */
class NumberLine {
  readonly numbers = new Float64Array(MOST_NUMBERS);
  /** 0 if the line holds anything else. */
  count = 0;

  /** Returns where the next line starts. */
  read(bytes: Uint8Array, at: number): number {
    const { numbers } = this;
    for (let count = 0; count < MOST_NUMBERS; at++) {
      const isNegative = bytes[at] === MINUS;
      if (isNegative) at++;
      const first = at;
      // Nine digits fit in an integer, which is quicker.
      let small = 0;
      let digit = bytes[at] - ZERO;
      for (; digit >>> 0 < 10 && at - first < 9; digit = bytes[++at] - ZERO) small = (small * 10 + digit) | 0;
      let number = small;
      for (; digit >>> 0 < 10; digit = bytes[++at] - ZERO) number = number * 10 + digit;
      if (at === first) break;
      numbers[count++] = isNegative ? -number : number;
      if (digit === COLON - ZERO) continue;
      while (bytes[at] <= SPACE && bytes[at] !== NEWLINE) at++;
      if (bytes[at] !== NEWLINE) break;
      this.count = count;
      return at + 1;
    }
    this.count = 0;
    return bytes.indexOf(NEWLINE, at) + 1;
  }
}

async function readFile(window: ByteWindow, draft: Draft, labels: Labels, path: string): Promise<void> {
  const line = new NumberLine();
  let opened: { header: Header; records: ParaverRecords } | undefined;
  let lineNumber = 0;

  const readText = (text: string): Fault => {
    if (!opened && text.startsWith('#Paraver')) {
      const header = new Header(text, path, draft, labels);
      opened = { header, records: new ParaverRecords(draft, header, new Meanings(draft, labels)) };
    } else if (/^c:/i.test(text)) opened?.records.defineCommunicator(text.split(':').slice(1).map(Number));
    else if (!/^(#|i:|new format|$)/i.test(text)) return 'damagedRecord';
    return null;
  };
  const where = () => `line ${lineNumber} of ${baseName(path)}`;
  await window.readLines((from, to, isOpen) => {
    const { bytes } = window;
    for (let at = from, next = 0; at < to; at = next) {
      let first = at;
      while (bytes[first] <= SPACE && bytes[first] !== NEWLINE) first++;
      next = line.read(bytes, first);
      lineNumber++;
      // A last line without its end may have lost digits, unless the trace has reached the end that it declared.
      if (isOpen && opened && Math.max(opened.records.latest, line.numbers[5]) < opened.header.end) window.isCut = true;
      else if (line.count === 0 || !opened) {
        const fault = readText(textOf(bytes.subarray(at, next)).trim());
        if (fault) draft.defect(isOpen ? 'truncatedFile' : fault, where());
      } else {
        const fault = opened.records.add(line.numbers, line.count);
        if (fault) draft.defect(isOpen ? 'truncatedFile' : fault, where());
        else draft.events++;
      }
    }
  });
  if (!opened || draft.events === 0)
    throw new InputError(`${path} holds no events; check that the run finished and that the copy is complete.`);
  if (window.isCut || opened.records.latest < opened.header.end) draft.defect('truncatedFile', where());
  opened.records.finish();
}

async function readText(files: Files, path: string | undefined): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const { bytes } of path ? files.stream(path, () => {}) : []) {
    text += decoder.decode(bytes, { stream: true });
    checkLimit('bytes in one compressed block', text.length);
  }
  return text;
}

const isParaver = (head: Uint8Array) => /^\s*(new format\s*)?#Paraver.*\r*(\n|$)/.test(textOf(head.subarray(0, 1024)));

export const paraver: Format<SortedPlan> = {
  name: 'Paraver',

  recognise({ path, entries, head }, files) {
    if (entries) return null;
    const stem = path.replace(/(\.(prv|pcf|row))?(\.gz)?$/i, '');
    const beside = (ending: string) =>
      [`${stem}.${ending}`, `${stem}.${ending}.gz`].find((file) => files.status(file)?.isFolder === false);
    // People also point at one of the two files of labels.
    const trace = isParaver(head) ? path : /\.(pcf|row)(\.gz)?$/i.test(path) ? beside('prv') : undefined;
    if (!trace || (trace !== path && !isParaver(files.head(trace, HEAD_BYTES)))) return null;
    return { path: trace, files: [trace, beside('pcf') ?? [], beside('row') ?? []].flat() };
  },

  async prepare({ path, files: [, ...others] }, preparation) {
    const { files, progress } = preparation;
    const textIn = (ending: RegExp) =>
      readText(
        files,
        others.find((file) => ending.test(file)),
      );
    const labels = parseLabels(await textIn(/\.pcf(\.gz)?$/), await textIn(/\.row(\.gz)?$/));
    const draft = new Draft(paraver.name, preparation);
    await withWindow(files, path, progress, (window) => readFile(window, draft, labels, path));
    return finishDraft(draft, path);
  },

  reader: sortedReader,
};
