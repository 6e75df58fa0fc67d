import { create } from 'zustand';
import { hasDevices, type TraceContent } from '../../shared/query/profile/contents';
import { type Job, jobs, type Panel } from '../panels/panel';
import { activeTab, isIndexed, type Tab, useApp } from '../store/app-store';
import type { Session } from '../store/session';
import { panelStatesOf } from '../workspace/kept-state';

/** `own` is the single layout that release 0.1.0 stored. It serves for every trace until the user resets it. */
export type LayoutName = Job | 'own';
export const layoutTitles: Record<LayoutName, string> = { ...jobs, own: 'Your own' };

type Need = NonNullable<Panel['needs']>;

interface LayoutChoice {
  layout: LayoutName;
  hasOwn: boolean;
  /** What the active trace does not hold. */
  lacking: Need[];
}

export const useLayoutChoice = create<LayoutChoice>(() => ({ layout: 'diagnose', hasOwn: false, lacking: ['pair'] }));

const groupsOfEvents: Panel['group'][] = ['Communication', 'Waiting', 'Waves', 'What if'];

export const needsEvents = ({ group, standalone }: Panel) => !standalone && groupsOfEvents.includes(group);

export function hasData(panel: Panel): boolean {
  const { lacking } = useLayoutChoice.getState();
  return !lacking.some((need) => need === panel.needs || (need === 'events' && needsEvents(panel)));
}

export function layoutNames(): LayoutName[] {
  return (Object.keys(layoutTitles) as LayoutName[]).filter(
    (name) => name !== 'own' || useLayoutChoice.getState().hasOwn,
  );
}

/** A trace is looked at differently alone and in a pair. */
const settingOf = (tab: Tab | null) => ({
  states: panelStatesOf(tab?.sessions[0] ?? null),
  name: tab?.sessions.length === 2 ? 'layout.of pair' : 'layout.of trace',
});

export function chooseLayout(layout: LayoutName): void {
  const { states, name } = settingOf(activeTab());
  states.set(name, layout);
}

/** Null while too little is known of the trace. */
function layoutFor(tab: Tab | null): LayoutName | null {
  const { states, name } = settingOf(tab);
  const chosen = layoutNames().find((layout) => layout === states.store.getState()[name]);
  if (chosen) return chosen;
  if (useLayoutChoice.getState().hasOwn) return 'own';
  if (tab?.sessions.length === 2) return 'compare';
  const definitions = tab?.sessions[0].store.getState().definitions;
  if (!definitions) return tab ? null : 'diagnose';
  return hasDevices(definitions) ? 'gpu' : 'diagnose';
}

/** Null while the engine is being asked. */
const lackingIn = new WeakMap<Session, TraceContent[] | null>();

function askWhatIsLacking(session: Session, then: () => void): void {
  if (lackingIn.has(session) || !isIndexed(session.store.getState())) return;
  lackingIn.set(session, null);
  session
    .query('contents', {})
    .then((contents) => (Object.keys(contents) as TraceContent[]).filter((content) => !contents[content]))
    // Then each panel says for itself what is wrong.
    .catch(() => [])
    .then((lacking) => lackingIn.set(session, lacking) && then());
}

/** Keeps the choice in step with the active tab. What is not known of a new trace yet stays as it was. */
export function followActiveTab(hasOwn: boolean): void {
  const update = () => {
    const tab = activeTab();
    const sessions = tab?.sessions ?? [];
    for (const session of sessions) askWhatIsLacking(session, update);
    const before = useLayoutChoice.getState();
    const [first = [], second = first] = sessions.map((session) => lackingIn.get(session) ?? null);
    // Of a pair, what both lack, so that a click on the other run moves no panel.
    const contents = first && second ? first.filter((content) => second.includes(content)) : before.lacking;
    const lacking = [
      ...contents.filter((need) => need !== 'pair'),
      ...(sessions.length === 2 ? [] : ['pair' as const]),
    ];
    const layout = layoutFor(tab) ?? before.layout;
    if (layout !== before.layout || String(lacking) !== String(before.lacking))
      useLayoutChoice.setState({ layout, lacking });
  };
  let subscriptions: (() => void)[] = [];
  const follow = () => {
    const tab = activeTab();
    for (const unsubscribe of subscriptions) unsubscribe();
    subscriptions = [
      settingOf(tab).states.store.subscribe(update),
      ...(tab?.sessions ?? []).map(({ store }) =>
        store.subscribe(
          (now, before) => (now.status !== before.status || now.definitions !== before.definitions) && update(),
        ),
      ),
    ];
    update();
  };
  useLayoutChoice.setState({ hasOwn });
  useLayoutChoice.subscribe((now, before) => now.hasOwn !== before.hasOwn && update());
  useApp.subscribe((now, before) => activeTab(now) !== activeTab(before) && follow());
  follow();
}
