import { NONE } from '../../trace/definitions';
import { readBatches } from '../bytes/batches';
import { PADDING } from '../bytes/byte-window';
import { baseName, type Format, type Preparation, recogniseByHead, type Source, textOf } from '../format';
import { type SortedPlan, sortTrace } from '../sorting/sort-trace';
import { sortedReader } from '../sorting/sorted-reader';
import { type Fault, UnsortedTrace } from '../sorting/unsorted-trace';
import { EventDefinition } from './event-definitions';
import { Events, type Handler } from './events';
import { Line } from './line';
import { scan } from './scan';

const PERCENT = 37;

async function readFile(source: Source, preparation: Preparation, unsorted: UnsortedTrace): Promise<void> {
  const file = baseName(source.path);
  const line = new Line();
  const events = new Events(unsorted, line);
  /** By the name of an event's id. */
  const known: ({ definition: EventDefinition; apply: Handler } | undefined)[] = [];
  let defining: { id: number; definition: EventDefinition } | null = null;

  const define = (): Fault => {
    // The first word may follow the percent sign at once.
    const first = line.dropFirstByte() ? 0 : 1;
    if (line.count === first) return null;
    const word = line.text(first);
    if (word === 'EventDef' && line.count >= first + 3)
      defining = { id: line.name(first + 2), definition: new EventDefinition(line.text(first + 1)) };
    else if (!defining) return 'damagedRecord';
    else if (word !== 'EndEventDef') defining.definition.addField(word);
    else {
      const { id, definition } = defining;
      defining = null;
      if (!definition.isComplete) return 'damagedRecord';
      known[id] = { definition, apply: events.handlerOf(definition.kind) };
    }
    return null;
  };
  const apply = (): Fault => {
    const event = known[line.name(0)];
    if (!event || line.isDamaged || line.count < event.definition.fieldCount) return 'damagedRecord';
    const { definition } = event;
    if (definition.time === NONE) return event.apply(definition, 0);
    const time = events.timeIn(definition.time);
    const fault = Number.isNaN(time) ? 'damagedRecord' : event.apply(definition, time);
    if (!fault) unsorted.events++;
    return fault;
  };
  /** A last line without its end is whole, unless its last word could be the start of another. */
  const mayBeCut = () => {
    const word = line.text(line.count - 1);
    return (
      line.end(line.count - 1) === line.bytes.length - PADDING - 1 &&
      line.names.texts.some((name) => name !== word && name.startsWith(word))
    );
  };

  const where = () => `line ${events.lineNumber} of ${file}`;
  let isCut = false;
  const cutAt = await readBatches(scan, source, preparation, (batch) => {
    const { bytes, rows, note } = batch;
    const { isOpen } = note;
    line.begin(batch);
    for (let row = 0; row < rows.length; ) {
      row = line.moveTo(row);
      events.lineNumber++;
      if (line.count === 0) continue;
      const fault = isOpen && mayBeCut() ? 'damagedRecord' : bytes[line.start(0)] === PERCENT ? define() : apply();
      if (fault && isOpen) isCut = true;
      else if (fault) unsorted.defect(fault, where());
    }
  });
  if (isCut || cutAt !== null) unsorted.defect('truncatedFile', where());
  events.finish(file);
}

const firstStatement = (text: string) => text.split('\n').find((line) => !/^\s*(#|$)/.test(line)) ?? '';

export const paje: Format<SortedPlan> = {
  name: 'Pajé',
  recognise: recogniseByHead((head) => /^\s*%\s*EventDef.*\s*$/.test(firstStatement(textOf(head)))),
  scan,

  async prepare(source, preparation) {
    const { path } = source;
    const { files } = preparation;
    const unsorted = new UnsortedTrace(paje.name, preparation);
    unsorted.definitions.creator = /generated using (SimGrid\S*)/.exec(textOf(files.head(path, 1024)))?.[1] ?? '';
    await readFile(source, preparation, unsorted);
    return sortTrace(unsorted, path);
  },

  reader: sortedReader,
};
