import { CircleAlert, CircleHelp, PanelsTopLeft, Plus, X } from 'lucide-react';
import { useEffect } from 'react';
import { useStore } from 'zustand';
import { runCommand } from '../commands/commands';
import { menuItems, shownMenus } from '../commands/menus';
import { host, showDialog, type Tab, useApp } from '../store/app-store';
import type { Session } from '../store/session';
import { keyOf } from '../store/session-key';
import { IconButton, Name } from '../ui/controls';
import { Keys } from '../ui/keys';
import { DropMenu, MenuBar } from '../ui/menu';
import { closeTab, nameOf } from '../workspace/tabs';
import logo from './logo.svg';

export function TitleBar() {
  const tabs = useApp((state) => state.tabs);
  const activeTab = useApp((state) => state.activeTab);
  useEffect(() => {
    if (activeTab === null) document.title = 'idlewave';
  }, [activeTab]);
  return (
    <header className="title-bar">
      <img src={logo} width={17} alt="idlewave" />
      {!host.desktop && (
        <MenuBar menus={shownMenus().map((label) => ({ label, items: () => menuItems(label) }))} onPick={runCommand} />
      )}
      <nav className="trace-tabs" aria-label="Open traces">
        {tabs.map((tab) => (
          <TraceTab key={tab.id} tab={tab} isActive={tab.id === activeTab} />
        ))}
      </nav>
      <IconButton icon={Plus} label="Open a trace" onClick={() => runCommand('open')} />
      <span className="spacer" />
      {host.desktop && (
        <DropMenu items={() => menuItems('Panels')} onPick={runCommand}>
          <button type="button" className="quiet-button">
            <PanelsTopLeft size={14} /> Panels
          </button>
        </DropMenu>
      )}
      <button type="button" className="quiet-button" onClick={() => showDialog('palette')}>
        Commands <Keys keys="CmdOrCtrl+K" />
      </button>
      <IconButton icon={CircleHelp} label="Keys and gestures" onClick={() => showDialog('help')} />
    </header>
  );
}

function TraceTab({ tab, isActive }: { tab: Tab; isActive: boolean }) {
  return (
    <div className="trace-tab" data-active={isActive}>
      <button
        type="button"
        aria-current={isActive}
        onClick={() => useApp.setState({ activeTab: tab.id })}
        onAuxClick={({ button }) => button === 1 && closeTab(tab)}
      >
        {tab.sessions.map((session, at) => (
          <TraceName key={keyOf(session)} session={session} namesWindow={isActive && at === tab.focused} />
        ))}
      </button>
      <IconButton icon={X} label="Close trace" onClick={() => closeTab(tab)} />
    </div>
  );
}

function TraceName({ session, namesWindow }: { session: Session; namesWindow: boolean }) {
  const name = useStore(session.store, () => nameOf(session));
  const phase = useStore(session.store, (state) => state.status.phase);
  useEffect(() => {
    if (namesWindow) document.title = `${name} – idlewave`;
  }, [name, namesWindow]);
  return (
    <span className="trace-name">
      {phase === 'indexing' && <span className="spinner" />}
      {phase === 'failed' && <CircleAlert className="danger" size={13} />}
      <Name title={session.path}>{name}</Name>
    </span>
  );
}
