import { RecordKind } from '../../../shared/trace/tables';
import { transferPanel } from './transfer-panel';

/** Paths differ at their ends, which is what a narrow column would cut off. */
function FileName({ path }: { path: string }) {
  const start = path.lastIndexOf('/') + 1;
  return (
    <span className="name" title={path}>
      {path.slice(start)} <span className="faint">{path.slice(0, start)}</span>
    </span>
  );
}

export default transferPanel({
  query: 'ioSummary',
  label: 'File transfers',
  kinds: { [RecordKind.read]: 'Read', [RecordKind.write]: 'Write' },
  subjectColumn({ strings }) {
    const value = ({ subject }: { subject: number }) => strings[subject] || 'Unnamed file';
    return { title: 'File', value, render: (row) => <FileName path={value(row)} /> };
  },
  notRecorded: 'The trace records no reads or writes of files. Any time in I/O functions is in the Functions panel.',
});
