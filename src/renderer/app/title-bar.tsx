import { CircleHelp, PanelsTopLeft, Plus } from 'lucide-react';
import { runCommand } from '../commands/commands';
import { menuItems, shownMenus } from '../commands/menus';
import { host, showDialog } from '../store/app-store';
import { IconButton } from '../ui/controls';
import { Keys } from '../ui/keys';
import { DropMenu, MenuBar } from '../ui/menu';
import { layoutTitles, useLayoutChoice } from './layout-choice';
import logo from './logo.svg';
import { TraceTabs } from './trace-tabs';

export function TitleBar() {
  const layout = useLayoutChoice((choice) => choice.layout);
  return (
    <header className="title-bar">
      <img src={logo} width={17} alt="idlewave" />
      {!host.desktop && (
        <MenuBar menus={shownMenus().map((label) => ({ label, items: () => menuItems(label) }))} onPick={runCommand} />
      )}
      <TraceTabs />
      <IconButton icon={Plus} label="Open a trace" onClick={() => runCommand('open')} />
      <span className="spacer" />
      <DropMenu items={() => menuItems('Panels')} onPick={runCommand}>
        <button type="button" className="quiet-button" title="Layouts and panels">
          <PanelsTopLeft size={14} /> {layoutTitles[layout]}
        </button>
      </DropMenu>
      <button type="button" className="quiet-button" onClick={() => showDialog('palette')}>
        Commands <Keys keys="CmdOrCtrl+K" />
      </button>
      <IconButton icon={CircleHelp} label="Keys and gestures" onClick={() => showDialog('help')} />
    </header>
  );
}
