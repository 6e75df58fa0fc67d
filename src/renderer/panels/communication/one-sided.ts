import { RecordKind } from '../../../shared/trace/tables';
import { distinctNames } from './operation-columns';
import { transferPanel } from './transfer-panel';

export default transferPanel({
  query: 'oneSidedSummary',
  label: 'One-sided transfers',
  kinds: { [RecordKind.put]: 'Put', [RecordKind.get]: 'Get', [RecordKind.atomic]: 'Atomic' },
  subjectColumn({ windows }) {
    const names = distinctNames(windows, 'Window');
    return { title: 'Window', value: ({ subject }) => names[subject] ?? null };
  },
  notRecorded: 'The trace records no one-sided communication, and no copies between a host and a device.',
});
