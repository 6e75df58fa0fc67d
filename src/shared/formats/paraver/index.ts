import { InputError } from '../../base/input-error';
import { decodeText } from '../../text/decode-text';
import { checkLimit } from '../../trace/limits';
import { doublesIn, readBatches } from '../bytes/batches';
import { NEWLINE } from '../bytes/byte-window';
import { baseName, type Files, type Format, HEAD_BYTES, type Preparation, type Source, textOf } from '../format';
import { type SortedPlan, sortTrace } from '../sorting/sort-trace';
import { sortedReader } from '../sorting/sorted-reader';
import { type Fault, UnsortedTrace } from '../sorting/unsorted-trace';
import { Header } from './header';
import { type Labels, parseLabels } from './labels';
import { Meanings } from './meanings';
import { ParaverRecords } from './records';
import { scan } from './scan';

async function readFile(
  source: Source,
  preparation: Preparation,
  unsorted: UnsortedTrace,
  labels: Labels,
): Promise<void> {
  const { path } = source;
  let opened: { header: Header; records: ParaverRecords } | undefined;
  let lineNumber = 0;
  let isCut = false;

  const readTextLine = (text: string): Fault => {
    if (!opened && text.startsWith('#Paraver')) {
      const header = new Header(text, path, unsorted, labels);
      opened = { header, records: new ParaverRecords(unsorted, header, new Meanings(unsorted, labels)) };
    } else if (/^c:/i.test(text)) opened?.records.defineCommunicator(text.split(':').slice(1).map(Number));
    else if (!/^(#|i:|new format|$)/i.test(text)) return 'damagedRecord';
    return null;
  };
  const where = () => `line ${lineNumber} of ${baseName(path)}`;
  const cutAt = await readBatches(scan, source, preparation, ({ bytes, rows, note: { isOpen } }) => {
    const numbers = doublesIn(rows);
    for (let row = 0; row < numbers.length; ) {
      const head = numbers[row++] | 0;
      const count = Math.max(head, 0);
      let fault: Fault = null;
      lineNumber++;
      // A last line without its end may have lost digits, unless the trace has reached the end that it declared.
      if (isOpen && opened && Math.max(opened.records.latest, count > 5 ? numbers[row + 5] : 0) < opened.header.end)
        isCut = true;
      else if (count === 0) fault = readTextLine(textOf(bytes.slice(-head, bytes.indexOf(NEWLINE, -head))).trim());
      else {
        if (opened) opened.records.bytes = bytes;
        fault = opened ? opened.records.add(numbers, row, count) : 'damagedRecord';
        if (!fault) unsorted.events++;
      }
      if (fault) unsorted.defect(isOpen ? 'truncatedFile' : fault, where());
      row += count;
    }
  });
  if (!opened || unsorted.events === 0)
    throw new InputError(`${path} holds no events; check that the run finished and that the copy is complete.`);
  if (isCut || cutAt !== null || opened.records.latest < opened.header.end) unsorted.defect('truncatedFile', where());
  opened.records.finish();
}

async function readText(files: Files, path: string | undefined): Promise<string> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  for await (const { bytes } of path ? files.stream(path, () => {}) : []) {
    length += bytes.length;
    checkLimit('bytes in one compressed block', length);
    pieces.push(new Uint8Array(bytes));
  }
  const whole = new Uint8Array(length);
  for (const piece of pieces.reverse()) {
    length -= piece.length;
    whole.set(piece, length);
  }
  return decodeText(whole);
}

/** The file of a trace that has this ending. Copies from other systems may have changed the case of its name. */
function fileBeside(path: string, ending: string, files: Files): string | undefined {
  const stem = path.replace(/(\.(prv|pcf|row))?(\.gz)?$/i, '');
  const wanted = [`${stem}.${ending}`, `${stem}.${ending}.gz`];
  const isFile = (file: string) => files.status(file)?.isFolder === false;
  const folder = path.slice(0, -baseName(path).length);
  const isWanted = (file: string) => wanted.some((name) => name.toLowerCase() === file.toLowerCase()) && isFile(file);
  return (
    wanted.find(isFile) ??
    files
      .list(folder || '.')
      .map((name) => folder + name)
      .find(isWanted)
  );
}

const isParaver = (head: Uint8Array) => /^\s*(new format\s*)?#Paraver.*\r*(\n|$)/.test(textOf(head.subarray(0, 1024)));

export const paraver: Format<SortedPlan> = {
  name: 'Paraver',

  recognise({ path, entries, head }, files) {
    if (entries) return null;
    const beside = (ending: string) => fileBeside(path, ending, files);
    // People also point at one of the two files of labels.
    const trace = isParaver(head) ? path : /\.(pcf|row)(\.gz)?$/i.test(path) ? beside('prv') : undefined;
    if (!trace || (trace !== path && !isParaver(files.head(trace, HEAD_BYTES)))) return null;
    return { path: trace, files: [trace, beside('pcf') ?? [], beside('row') ?? []].flat() };
  },

  scan,

  async prepare(source, preparation) {
    const { path } = source;
    const others = source.files.slice(1);
    const { files } = preparation;
    const textIn = (ending: RegExp) =>
      readText(
        files,
        others.find((file) => ending.test(file)),
      );
    const labels = parseLabels(await textIn(/\.pcf(\.gz)?$/i), await textIn(/\.row(\.gz)?$/i));
    const unsorted = new UnsortedTrace(paraver.name, preparation);
    if (labels.states.size + labels.types.size === 0) unsorted.defect('missingLabels', baseName(path));
    await readFile(source, preparation, unsorted, labels);
    return sortTrace(unsorted, path);
  },

  reader: sortedReader,
};
