import { useStore } from 'zustand';
import { runCommand } from '../commands/commands';
import type { Session } from '../store/session';
import { Timeline } from '../timeline/Timeline';
import { Button, Name } from '../ui/controls';
import { Failure, Loading } from '../ui/empty';
import { Guard } from '../ui/guard';
import { useTheme } from '../ui/theme';
import { activeTab, type Tab, useApp } from './app-store';
import { BookmarkFlags } from './bookmark-flags';
import { keyOf } from './session-key';
import { closeTab, focusSession, nameOf, reloadTab } from './tabs';
import { Welcome } from './welcome';

/** The middle of the window: the timelines of the active tab. */
export function Stage() {
  const tab = useApp(activeTab);
  if (!tab) return <Welcome />;
  return (
    <main className="stage fill" tabIndex={-1}>
      {tab.sessions.map((session, at) => (
        <div
          key={keyOf(session)}
          className="fill"
          onPointerDownCapture={() => at === tab.focused || focusSession(tab, at)}
        >
          {tab.sessions.length > 1 && <Caption tab={tab} at={at} />}
          <Guard>
            <TraceStage tab={tab} session={session} />
          </Guard>
        </div>
      ))}
    </main>
  );
}

function Caption({ tab, at }: { tab: Tab; at: number }) {
  const session = tab.sessions[at];
  const name = useStore(session.store, () => nameOf(session));
  return (
    <button
      type="button"
      className="stage-caption"
      aria-pressed={at === tab.focused}
      onClick={() => focusSession(tab, at)}
    >
      <Name title={session.path}>{name}</Name>
    </button>
  );
}

function TraceStage({ tab, session }: { tab: Tab; session: Session }) {
  const failure = useStore(session.store, ({ status }) => (status.phase === 'failed' ? status.message : null));
  const hasRows = useStore(session.store, (state) => state.definitions !== null);
  const theme = useTheme();
  if (failure === null)
    return hasRows ? (
      <Timeline session={session} theme={theme}>
        <BookmarkFlags session={session} />
      </Timeline>
    ) : (
      <Loading>Reading {nameOf(session)}…</Loading>
    );
  const actions = (
    <>
      <Button primary onClick={() => runCommand('open')}>
        Open another…
      </Button>
      <Button onClick={() => reloadTab(tab)}>Try again</Button>
      <Button onClick={() => closeTab(tab)}>Close</Button>
    </>
  );
  return (
    <Failure title={`${nameOf(session)} cannot be opened`} action={actions}>
      {failure}
    </Failure>
  );
}
