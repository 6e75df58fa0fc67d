import { useEffect, useState } from 'react';
import type { Workspace } from '../../shared/user-data/service';
import { Help } from '../commands/help';
import { Palette } from '../commands/palette';
import { CompareDialog } from '../panels/compare/compare-dialog';
import { Areas } from '../panels/panel';
import { activeSession, attempt, useApp } from '../store/app-store';
import { keyOf } from '../store/session-key';
import { Guard } from '../ui/guard';
import { ConnectDialog, OpenDialog } from '../workspace/open-dialogs';
import { OpenPartDialog } from '../workspace/open-part';
import { openDropped } from '../workspace/opening';
import { Dock } from './dock';
import { Notices } from './notices';
import { areas } from './panels';
import { SavingBanner } from './saving-banner';
import { TitleBar } from './title-bar';
import { Toolbar } from './toolbar';

const dialogs = {
  palette: Palette,
  help: Help,
  open: OpenDialog,
  compare: CompareDialog,
  part: OpenPartDialog,
  connect: ConnectDialog,
};

export function App({ workspace }: { workspace: Workspace }) {
  const isStageHidden = useApp((state) => state.isStageHidden);
  const session = useApp(activeSession);
  const Dialog = useApp(({ dialog }) => dialog && dialogs[dialog]);
  return (
    <Guard>
      <TitleBar />
      <SavingBanner />
      {session && <Toolbar key={keyOf(session)} session={session} />}
      <Areas value={areas}>
        <Dock workspace={workspace} />
      </Areas>
      {Dialog && <Dialog />}
      <DropTarget />
      {isStageHidden && <Notices />}
    </Guard>
  );
}

function DropTarget() {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    const onFiles = (type: 'dragenter' | 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          event.stopPropagation();
          handle(event);
        },
        { signal: controller.signal, capture: true },
      );
    // A drop goes to the element last hovered. The cover is one that stays, whatever the timeline redraws below it.
    onFiles('dragenter', () => setOver(true));
    onFiles('dragover', () => setOver(true));
    onFiles('dragleave', (event) => event.relatedTarget || setOver(false));
    onFiles('drop', (event) => {
      setOver(false);
      attempt(() => openDropped([...(event.dataTransfer?.files ?? [])]));
    });
    return () => controller.abort();
  }, []);
  return (
    isOver && (
      <div className="drop-target" onPointerMove={() => setOver(false)}>
        Drop a trace, its folder, or a saved view
      </div>
    )
  );
}
