import { RecordKind } from '../../../shared/trace/tables';
import { FileName } from '../profile/parts';
import { transferPanel } from './transfer-panel';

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
