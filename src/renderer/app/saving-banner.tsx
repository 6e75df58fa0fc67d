import { TriangleAlert, X } from 'lucide-react';
import { useState } from 'react';
import type { Edit } from '../../shared/user-data/edits';
import { runCommand } from '../commands/commands';
import { useApp } from '../store/app-store';
import { Button, IconButton } from '../ui/controls';
import { Spinner } from '../ui/spinner';
import { discardUnsaved, useUnsaved } from '../workspace/saving';

const NOTES = 'bookmarks and notes';

/** What matters most comes first. */
const subjects: Record<Edit['method'], string> = {
  addBookmarks: NOTES,
  receiveBookmarks: NOTES,
  editBookmark: NOTES,
  deleteBookmark: NOTES,
  changeNameRules: 'paired names',
  changeView: 'the view',
  changePanelStates: 'settings',
  changeWorkspace: 'settings',
  addRecent: 'settings',
};

const troubles = {
  connected: null,
  lost: 'The connection to the engine is lost. Reconnecting…',
  expired:
    'This page’s address has expired because the server was restarted. Open the new address that the server printed, and use the same port as before.',
};

/** Says when the engine is out of reach, and what is not saved, for as long as that is so. */
export function SavingBanner() {
  const connection = useApp((state) => state.connection);
  const { edits, failure, isOverdue, outlivesPage } = useUnsaved();
  const [dismissed, setDismissed] = useState<string | null>(null);
  const trouble = troubles[connection];
  const isUnsaved = (subject: string) => edits.some(({ method }) => subjects[method] === subject);
  const unsaved = trouble || failure || isOverdue ? [...new Set(Object.values(subjects))].filter(isUnsaved) : [];
  const hasNotes = unsaved.includes(NOTES);
  // A folder that cannot be written need not nag about every zoom.
  const mayDismiss = !trouble && !hasNotes && failure !== null;
  if (!trouble && (unsaved.length === 0 || (mayDismiss && dismissed === failure))) return null;
  const fate = !outlivesPage
    ? 'They are lost if you close this page.'
    : connection === 'expired'
      ? 'The new page will save them.'
      : 'They are kept on this computer, and idlewave keeps trying to save them.';
  return (
    <div className="banner" role="status">
      {connection === 'lost' ? <Spinner /> : <TriangleAlert size={14} />}
      <p className="spacer">
        {trouble} {unsaved.length > 0 && <strong>{`Changes not saved: ${unsaved.join(', ')}.`}</strong>}{' '}
        {unsaved.length > 0 && fate} {!trouble && (failure ?? 'The engine does not answer.')}
      </p>
      {hasNotes && <Button onClick={() => runCommand('save-view')}>Save to a file…</Button>}
      {!trouble && failure && <Button onClick={discardUnsaved}>Discard the changes</Button>}
      {mayDismiss && <IconButton icon={X} label="Dismiss" onClick={() => setDismissed(failure)} />}
    </div>
  );
}
