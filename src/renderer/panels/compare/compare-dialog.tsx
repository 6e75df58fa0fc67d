import { Command } from 'cmdk';
import { activeSession, attempt, host, showDialog, useApp } from '../../store/app-store';
import { TracePicker } from '../../workspace/open-dialogs';
import { openTab, pathOf } from '../../workspace/tabs';

/** Chooses run B for the active trace. */
export function CompareDialog() {
  const { tabs, recent } = useApp();
  const session = useApp(activeSession);
  if (!session) return null;
  const own = pathOf(session);
  const known = [...tabs.flatMap(({ sessions }) => sessions.map(pathOf)), ...recent].filter((path) => path !== own);
  const browse = (kind: 'file' | 'folder') => {
    showDialog(null);
    attempt(async () => {
      const path = await host.desktop?.pickTrace(kind);
      if (path) openTab([own, path]);
    });
  };
  return (
    <TracePicker
      title="Compare with"
      placeholder="Choose the trace to compare with, or type its path"
      known={known}
      onPick={(path) => openTab([own, path])}
    >
      {host.desktop &&
        (['file', 'folder'] as const).map((kind) => (
          <Command.Item key={kind} className="menu-item" onSelect={() => browse(kind)}>
            Choose a {kind}…
          </Command.Item>
        ))}
    </TracePicker>
  );
}
