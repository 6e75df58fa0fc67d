import { RecordKind } from '../../../shared/trace/tables';
import { transferPanel } from './transfer-panel';

export default transferPanel({
  query: 'oneSidedSummary',
  label: 'One-sided transfers',
  kinds: { [RecordKind.put]: 'Put', [RecordKind.get]: 'Get', [RecordKind.atomic]: 'Atomic' },
  subjectColumn: ({ windows }) => ({
    title: 'Window',
    value: ({ subject }) => windows[subject]?.name || `Window ${subject}`,
  }),
  notRecorded: 'The trace records no one-sided communication, and no copies between a host and a device.',
});
